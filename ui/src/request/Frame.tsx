import { ChevronsDown, ChevronsUp } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toneOf } from "../action/risk";
import { RiskIcon } from "../action/RiskIcon";
import { Tags } from "../action/Tags";
import { IconButton } from "../controls/Button";
import type { Card } from "../generated/Card";
import { Text } from "../text/Text";

interface Props {
  card: Card;
  label: string;
  byline: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}

export function Frame({ card, label, byline, tools, children }: Props) {
  const [low, setLow] = useState(false);
  const tone = card.status === "pending" ? toneOf(card, "waiting") : "neutral";
  return (
    <section
      className="panel"
      aria-label={label}
      data-request={card.id}
      data-status={card.status}
      data-tone={tone}
      data-low={low}
    >
      <header className="panel-head">
        <RiskIcon of={card} tile />
        <div className="panel-title">
          <h2>
            <Text>{card.question}</Text>
          </h2>
          <p>{byline}</p>
        </div>
        <Tags of={card} edited={card.edited} />
        <div className="panel-tools">
          {tools}
          <IconButton
            icon={low ? ChevronsUp : ChevronsDown}
            label={low ? "Show more of the request" : "Show more of the timeline"}
            onClick={() => setLow(!low)}
          />
        </div>
      </header>
      {children}
    </section>
  );
}

/** The panel's middle scrolls, by keyboard too, so that its question and buttons stay put. */
export function Scroller({ children }: { children: ReactNode }) {
  return (
    <div className="panel-body" role="group" aria-label="Details" tabIndex={0}>
      {children}
    </div>
  );
}
