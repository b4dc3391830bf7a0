import type { Risks } from "../action/risk";
import type { App } from "../generated/App";
import type { ToolKind } from "../generated/ToolKind";
import type { Described } from "../text/wording";

export const TOOL_KINDS: Record<ToolKind, Described & Risks> = {
  read: { label: "Only reads", kinds: [], marks: ["read-only"] },
  change: { label: "Changes something", kinds: ["change-files"], marks: [] },
  send: { label: "Sends or posts", kinds: ["send"], marks: [] },
  delete: { label: "Deletes", kinds: ["delete"], marks: [] },
  unknown: { label: "Effect unknown", kinds: [], marks: ["opaque"] },
};

export const appTitle = (name: App["name"]) => name ?? "Agents’ own tools";

/** The gate ignores the case of apps' and tools' names. */
export const sameName = (a: string | null, b: string | null) => a?.toLowerCase() === b?.toLowerCase();
