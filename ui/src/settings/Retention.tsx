import { Choice } from "../controls/Choice";
import { send } from "../state/intents";
import { count } from "../text/format";
import { Row } from "../controls/Group";

const SPANS = [7, 30, 90, 365];
const describe = (days: number | null) => (days === null ? "For ever" : count(days, "day"));

export function Retention({ days }: { days: number | null }) {
  // A span set from the terminal may be none of ours.
  const spans = new Map([...SPANS, days, null].map((span) => [describe(span), span]));
  return (
    <Row label="Keep history" hint="Anything older is removed for good.">
      <Choice
        label="Keep history"
        value={describe(days)}
        options={Object.fromEntries([...spans.keys()].map((label) => [label, { label }]))}
        onChange={(label) => void send({ type: "set-retention", days: spans.get(label) ?? null })}
      />
    </Row>
  );
}
