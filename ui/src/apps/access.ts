import type { Limit } from "../generated/Limit";
import type { Ruling } from "../generated/Ruling";
import type { SavedRule } from "../generated/SavedRule";
import type { Scope } from "../generated/Scope";
import type { Target } from "../generated/Target";
import { send } from "../state/intents";
import { sameName } from "./toolKinds";

/** The rule and the limit for one of an app's tools or, without `tool`, for the app. */
export type AccessTo = ReturnType<typeof accessTo>;

/** What is set for an app, for one bot or for all, and how to change it. */
export function accessTo(app: string | null, bot: number | null, allRules: SavedRule[], limits: Limit[]) {
  const scope: Scope = bot === null ? { type: "everywhere" } : { type: "bot", bot };
  const rules = allRules.filter(
    ({ enabled, target }) => enabled && "app" in target && sameName(target.app, app),
  );

  return (tool: string | null) => {
    const target: Target = tool === null ? { type: "app", app: app ?? "" } : { type: "tool", app, tool };
    const rulingFor = (bot: number | null) =>
      rules.find(
        ({ target, scope }) =>
          sameName(target.type === "tool" ? target.tool : null, tool) &&
          (bot === null ? scope.type === "everywhere" : scope.type === "bot" && scope.bot === bot),
      )?.ruling;
    const limitedFor = (bot: number | null) =>
      limits.some((limit) => limit.bot === bot && sameName(limit.app, app) && sameName(limit.tool, tool));

    return {
      ruling: rulingFor(bot),
      limited: limitedFor(bot),
      /** What holds for all bots, while one bot's overrides are shown. */
      forAll: bot === null ? null : { ruling: rulingFor(null), limited: limitedFor(null) },
      setRuling: (ruling: Ruling | null) => send({ type: "set-ruling", target, scope, ruling }),
      setLimited: (on: boolean) => void send({ type: "set-limit", limit: { bot, app: app ?? "", tool }, on }),
    };
  };
}
