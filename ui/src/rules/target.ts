import type { Target } from "../generated/Target";

export const TARGETS = {
  command: { label: "Command", example: "git push" },
  folder: { label: "Folder", example: "~/Documents" },
  site: { label: "Site", example: "example.com" },
  tool: { label: "Tool", example: "WebFetch, or app/tool" },
  app: { label: "App", example: "gmail" },
};

export type TargetType = keyof typeof TARGETS;

const words = (line: string) =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));

/** Turns what was typed in the rule form into a target. The gate checks it. */
export function targetOf(type: TargetType, typed: string): Target {
  const text = typed.trim();
  switch (type) {
    case "command":
      return { type, words: words(text) };
    case "folder":
      return { type, path: text };
    case "site":
      return { type, host: text };
    case "app":
      return { type, app: text };
    case "tool": {
      const slash = text.indexOf("/");
      return { type, app: slash < 0 ? null : text.slice(0, slash), tool: text.slice(slash + 1) };
    }
  }
}
