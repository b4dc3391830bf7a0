import { ArrowRight } from "lucide-react";
import { RiskIcon } from "../action/RiskIcon";
import { Button } from "../controls/Button";
import { Tag } from "../controls/Tag";
import type { Replay } from "../generated/Replay";
import type { RuleChange } from "../generated/RuleChange";
import { count, number } from "../text/format";
import { Text } from "../text/Text";
import { Time } from "../text/Time";
import { RULING_TONES, RULINGS } from "../text/wording";
import { useReplay } from "./replay";

function describe({ replayed, would_allow, would_ask, would_block }: Replay) {
  const changes = [
    would_allow > 0 && `${number(would_allow)} would have gone ahead`,
    would_ask > 0 && `${number(would_ask)} would have asked`,
    would_block > 0 && `${number(would_block)} would have been blocked`,
  ].filter(Boolean);
  if (replayed === 0) return "there is no history to replay yet.";
  return `of ${count(replayed, "past action")}, ${changes.length > 0 ? `${changes.join(" and ")} instead` : "none would have gone differently"}.`;
}

const suppose = (change: RuleChange) =>
  change.type === "add" || change.enabled ? "With this rule" : "Without this rule";

export function PreviewChange({ change, onClose }: { change: RuleChange; onClose: () => void }) {
  const { replay, problem } = useReplay(change);
  const running = !problem && replay?.next !== null;
  return (
    <div className="replay">
      <div className="replay-head">
        <p role="status" aria-busy={running}>
          <Text>
            {problem ?? (replay ? `${suppose(change)}: ${describe(replay)}` : "Replaying your history…")}
          </Text>
        </p>
        {running && <progress aria-label="Replayed so far" value={replay?.progress ?? 0} />}
        <Button small onClick={onClose}>
          {running ? "Stop" : "Close"}
        </Button>
      </div>
      <ul>
        {replay?.examples.map(({ action, now, then }) => (
          <li key={action.id}>
            <RiskIcon of={action} />
            <code className="clip">
              <Text>{action.headline}</Text>
            </code>
            <span className="aside">{RULINGS[now].label}</span>
            <ArrowRight className="chevron" role="img" aria-label="becomes" />
            <Tag tone={RULING_TONES[then]}>{RULINGS[then].label}</Tag>
            <Time at={action.at} dated />
          </li>
        ))}
      </ul>
    </div>
  );
}
