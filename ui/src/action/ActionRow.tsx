import { ChevronRight } from "lucide-react";
import { memo, useState } from "react";
import { Failure } from "../controls/Empty";
import type { Summary } from "../generated/Summary";
import { go } from "../state/navigation";
import { useCard } from "../state/reads";
import { Text } from "../text/Text";
import { Time } from "../text/Time";
import { Details } from "./Details";
import { describeEnding } from "./ending";
import { RiskIcon } from "./RiskIcon";
import { SettingLink } from "./SettingLink";
import { StatusLabel } from "./StatusLabel";
import { UndoControl } from "./UndoControl";

interface Props {
  action: Summary;
  /** It stands outside its thread, so it names its bot and links back. */
  apart?: boolean;
}

function Expanded({ action, apart }: Props) {
  const { data: card, error, refetch } = useCard(action.id);
  if (error) return <Failure error={error} retry={refetch} />;
  return (
    card && (
      <div className="action-details">
        <Details card={card} />
        {apart && (
          <button type="button" className="link" onClick={() => go({ type: "thread", thread: card.thread })}>
            Open the thread
          </button>
        )}
      </div>
    )
  );
}

function Verdict({ action: { status, asked, kinds, reason } }: Props) {
  if (status === "blocked" && (reason?.type === "rule" || reason?.type === "row"))
    return <StatusLabel status={status}>Blocked by your rules</StatusLabel>;
  if (status !== "allowed" || asked) return <StatusLabel status={status} />;
  return kinds.includes("own-setup") && <StatusLabel status={status}>Changed its own setup</StatusLabel>;
}

/** An action on one line, which opens to its whole card. */
export const ActionRow = memo(function ActionRow({ action, apart }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <div className="action" data-action={action.id} data-open={open} data-asked={action.asked}>
      <div className="action-line">
        <button type="button" className="action-summary" aria-expanded={open} onClick={() => setOpen(!open)}>
          <RiskIcon of={action} />
          {apart && (
            <span className="action-bot clip">
              <Text>{action.bot}</Text>
            </span>
          )}
          <code className="clip">
            <Text>{action.headline}</Text>
          </code>
          <Verdict action={action} />
          {action.asked && action.ending && !apart && (
            <span className="action-ending clip">
              <Text>{`· ${describeEnding(action.ending)}`.replace(/^· Allowed /, "")}</Text>
            </span>
          )}
          <ChevronRight className="chevron" />
        </button>
        {action.status === "blocked" && <SettingLink action={action} />}
        <UndoControl action={action} />
        <Time at={action.at} />
      </div>
      {open && <Expanded action={action} apart={apart} />}
    </div>
  );
});
