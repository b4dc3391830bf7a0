import { useState } from "react";
import { Button } from "../controls/Button";
import { Disclosure } from "../controls/Disclosure";
import type { AgentState } from "../generated/AgentState";
import { send } from "../state/intents";
import { useRules } from "../state/reads";
import { count } from "../text/format";
import { Text } from "../text/Text";

/** Offers the entries of an agent's own allow list that its bot has no rule for yet. */
export function AllowList({ list, bot }: { list: AgentState["allow_list"]; bot: number }) {
  const [left, setLeft] = useState<string[]>([]);
  const own = useRules().data?.filter(({ scope }) => scope.type === "bot" && scope.bot === bot);
  const ruled = new Set(own?.map(({ target }) => JSON.stringify(target)));
  const offered = list.filter(({ target }) => !ruled.has(JSON.stringify(target)));
  const chosen = offered.filter(({ entry }) => !left.includes(entry));
  if (!own || offered.length === 0) return null;

  async function importChosen() {
    for (const { target } of chosen) {
      const rule = { ruling: "allow" as const, target, scope: { type: "bot" as const, bot }, covers: [] };
      if (!(await send({ type: "add-rule", rule }))) return;
    }
  }

  return (
    <Disclosure label={`Import its own allow list (${offered.length})`}>
      <div className="allow-list">
        <p className="aside">
          Each becomes an Allow rule for this bot. None of them lets a send or a delete through.
        </p>
        {offered.map(({ entry }, index) => (
          <label key={index}>
            <input
              type="checkbox"
              checked={!left.includes(entry)}
              onChange={({ target }) =>
                setLeft(target.checked ? left.filter((other) => other !== entry) : [...left, entry])
              }
            />
            <code>
              <Text>{entry}</Text>
            </code>
          </label>
        ))}
        <Button small disabled={chosen.length === 0} onClick={() => void importChosen()}>
          Import {count(chosen.length, "rule")}
        </Button>
      </div>
    </Disclosure>
  );
}
