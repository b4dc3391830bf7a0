import { useState } from "react";
import type { Card } from "../generated/Card";
import type { Shown } from "../generated/Shown";
import type { Summary } from "../generated/Summary";

/** What Allow all would cover: this card, and the waiting ones that stayed on screen long enough to arm. */
export function useAllowAll(card: Card, armed: boolean, queue: Summary[]): Shown[] {
  const [seen, setSeen] = useState<ReadonlyMap<number, number>>(new Map());
  const { id, revision, allow_all } = card;
  if (armed && allow_all && seen.get(id) !== revision) setSeen(new Map(seen).set(id, revision));
  if (!allow_all) return [];
  return queue.flatMap((request) => {
    const shown = request.id === id ? revision : seen.get(request.id);
    return shown === undefined ? [] : [{ id: request.id, revision: shown }];
  });
}
