import { useEffect, useMemo, useState } from "react";
import type { Card } from "../generated/Card";
import { usePresence } from "../state/presence";
import { armingDelay } from "./press";

export interface Arming {
  /** When the allowing controls became usable, on the clock of events. */
  armedAt: number | null;
  /** The wait under way, if any. It is a new object whenever the wait starts over. */
  wait: { ms: number } | null;
}

/** Any change to the card makes a new object of it, and so starts the wait again. */
export function useArming(card: Card, active: boolean): Arming {
  const { shown, appearances } = usePresence();
  const wait = useMemo(
    () => (shown && active ? { ms: armingDelay(card.marks.includes("irreversible")), appearances } : null),
    [card, shown, active, appearances],
  );
  const [finished, setFinished] = useState<{ wait: object; at: number } | null>(null);

  useEffect(() => {
    if (!wait) return;
    let timer: number | undefined;
    // Counting from a frame, rather than from the render, means that a slow paint can't use up the wait.
    const frame = requestAnimationFrame(() => {
      timer = window.setTimeout(() => setFinished({ wait, at: performance.now() }), wait.ms);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [wait]);

  return { armedAt: finished?.wait === wait ? finished.at : null, wait };
}
