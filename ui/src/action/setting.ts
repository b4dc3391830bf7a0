import type { Summary } from "../generated/Summary";
import { cache } from "../state/cache";
import { go, setMenu, type ThreadMenu } from "../state/navigation";
import { complain, warn } from "../state/notice";
import { rulesRead } from "../state/reads";

async function openRule(id: number, bot: number) {
  const rule = (await cache.query(rulesRead)).find((rule) => rule.id === id);
  const spot = `rule-${id}`;
  if (!rule) warn("That rule has since been removed.");
  else go(rule.scope.type === "everywhere" ? { type: "settings", spot } : { type: "bot", bot, spot });
}

/** The link from a decision to the setting behind it. */
export function settingOf({ reason, bot_id: bot, thread }: Summary) {
  const inBot = (label: string, spot: string) => ({ label, open: () => go({ type: "bot", bot, spot }) });
  const inThread = (label: string, menu: ThreadMenu) => ({
    label,
    open: () => {
      go({ type: "thread", thread });
      setMenu(menu);
    },
  });

  switch (reason?.type) {
    case undefined:
      return null;
    case "rule":
      return { label: "See the rule", open: () => void openRule(reason.id, bot).catch(complain) };
    case "row":
      return inBot("See the setting", `row-${reason.kind}`);
    case "disabled-tool":
    case "read-only-app":
      return inBot("See its access", "access");
    case "marked":
    case "new-site":
    case "level-asks":
    case "level-allows":
      return inThread("See the level", "level");
    default: {
      const safeguard = reason?.type === "safeguard" && reason.safeguard;
      if (safeguard === "paused") return null;
      return safeguard === "ask-before-each-action"
        ? inThread("See the setting", "folder")
        : inBot("See the safeguards", "safeguards");
    }
  }
}
