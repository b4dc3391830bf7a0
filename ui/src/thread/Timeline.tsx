import { MessageSquare } from "lucide-react";
import { Fragment } from "react";
import { ActionRow } from "../action/ActionRow";
import { RequestCard } from "../action/RequestCard";
import { Button } from "../controls/Button";
import { Empty } from "../controls/Empty";
import type { Entry } from "../generated/Entry";
import { useNavigation } from "../state/navigation";
import { byDay, day } from "../text/format";
import { Text } from "../text/Text";
import { Message } from "./Message";
import { useFollow } from "./useFollow";

function Line({ entry, bot }: { entry: Entry; bot: string }) {
  const current = useNavigation((state) => state.held?.id === entry.id);
  switch (entry.type) {
    case "prompt":
      return <Message text={entry.text} at={entry.at} />;
    case "reply":
      return <Message text={entry.text} at={entry.at} bot={bot} />;
    case "note":
      return (
        <p className="divider">
          <Text>{entry.text}</Text>
        </p>
      );
    case "action":
      return entry.status === "pending" ? (
        <RequestCard request={entry} current={current} />
      ) : (
        <ActionRow action={entry} />
      );
  }
}

interface Props {
  bot: string;
  /** Absent while they are being read. */
  entries?: Entry[];
  onEarlier?: () => void;
}

export function Timeline({ bot, entries, onEarlier }: Props) {
  const log = useFollow(entries?.[0]?.id, entries?.at(-1)?.id);
  return (
    <div ref={log} className="scroll timeline" role="region" aria-label="Timeline" tabIndex={0}>
      <div className="column">
        {onEarlier && (
          <Button small className="load-more" onClick={onEarlier}>
            Show earlier
          </Button>
        )}
        {entries?.length === 0 && (
          <Empty icon={MessageSquare} title="Nothing has happened yet">
            {`Prompts, replies and everything that ${bot} does will appear here.`}
          </Empty>
        )}
        {byDay(entries ?? []).map(({ at, items }) => (
          <Fragment key={day(at)}>
            <p className="divider">{day(at)}</p>
            {items.map((entry) => (
              <Line key={entry.id} entry={entry} bot={bot} />
            ))}
          </Fragment>
        ))}
      </div>
    </div>
  );
}
