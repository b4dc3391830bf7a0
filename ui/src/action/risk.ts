import {
  Eye,
  FilePenLine,
  Globe,
  Monitor,
  Puzzle,
  Send,
  SquareTerminal,
  Trash2,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import type { Kind } from "../generated/Kind";
import type { Summary } from "../generated/Summary";
import { KINDS, keysOf } from "../text/wording";

export type Tone = "danger" | "send" | "waiting" | "good" | "neutral";
export type Risks = Pick<Summary, "kinds" | "marks"> & Partial<Pick<Summary, "hazards">>;

const KIND_ICONS: Record<Kind, LucideIcon> = {
  send: Send,
  delete: Trash2,
  "change-files": FilePenLine,
  "own-setup": Wrench,
  "open-web": Globe,
  "run-commands": SquareTerminal,
  "everything-else": Puzzle,
  "this-pc": Monitor,
};

export const isGrave = ({ marks, hazards = [] }: Risks) =>
  marks.includes("irreversible") || hazards.includes("wipes") || hazards.includes("alters-gate");

export function toneOf(risks: Risks, otherwise: Tone = "neutral"): Tone {
  if (isGrave(risks) || risks.kinds.includes("delete")) return "danger";
  return risks.kinds.includes("send") ? "send" : otherwise;
}

export function lookOf(risks: Risks, otherwise?: Tone) {
  const kind = keysOf(KINDS).find((kind) => risks.kinds.includes(kind)) ?? "everything-else";
  const reads = kind === "everything-else" && risks.marks.includes("read-only");
  return { Icon: reads ? Eye : KIND_ICONS[kind], tone: toneOf(risks, otherwise) };
}
