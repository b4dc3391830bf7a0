import { ArrowDown, ArrowRight } from "lucide-react";
import type { Summary } from "../generated/Summary";
import { openRequest } from "../state/navigation";
import { Text } from "../text/Text";
import { RiskIcon } from "./RiskIcon";

interface Props {
  request: Summary;
  /** The title of its thread, when it is listed outside it. */
  where?: string;
  current?: boolean;
}

/** A waiting request in a list. Pressing it only brings it into the panel. */
export function RequestCard({ request, where, current }: Props) {
  return (
    <button
      type="button"
      className="request-card"
      aria-current={current}
      onClick={() => void openRequest(request.id)}
    >
      <RiskIcon of={request} tile />
      <span className="request-card-text">
        <strong className="clip">
          <Text>{`${request.bot} ${request.intent}`}</Text>
        </strong>
        <code className="clip">
          <Text>{request.headline}</Text>
        </code>
      </span>
      <span className="request-card-hint" data-waiting={where === undefined}>
        <span className="clip">
          <Text>{where ?? "Waiting for your answer below"}</Text>
        </span>
        {where === undefined ? <ArrowDown /> : <ArrowRight />}
      </span>
    </button>
  );
}
