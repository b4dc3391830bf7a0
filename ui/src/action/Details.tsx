import { memo } from "react";
import { Callout } from "../controls/Callout";
import { Disclosure } from "../controls/Disclosure";
import type { Card } from "../generated/Card";
import { Text } from "../text/Text";
import { CallDetails } from "./CallDetails";
import { Facts } from "./Facts";
import { isGrave, toneOf } from "./risk";
import { RiskIcon } from "./RiskIcon";
import { PreviewSection } from "./sections/PreviewSection";

const LEAD = "If you allow it,";

function Sentence({ children }: { children: string }) {
  const lead = children.startsWith(LEAD) ? LEAD : "";
  return (
    <p className="sentence">
      <span>{lead}</span>
      <Text>{children.slice(lead.length)}</Text>
    </p>
  );
}

function Steps({ card: { steps } }: { card: Card }) {
  if (steps.length < 2) return null;
  return (
    <ol className="steps" aria-label="Steps">
      {steps.map((step, index) => (
        <li key={index} data-decisive={step.decisive}>
          <RiskIcon of={step} />
          <span>
            <Text>{step.does}</Text>
          </span>
        </li>
      ))}
    </ol>
  );
}

/** Everything that is known about an action, with nothing cut off. */
export const Details = memo(function Details({ card }: { card: Card }) {
  const { preview } = card;
  const sections = preview?.sections ?? [];
  const cautions = sections.filter((section) => section.type === "caution").map(({ text }) => text);
  const effects = sections.filter((section) => section.type !== "caution");
  // A diff or a list of fields says the same as the call, and better.
  const restated =
    card.call?.type !== "shell" &&
    !preview?.partial &&
    effects.some(({ type }) => type === "diff" || type === "fields");

  return (
    <div className="details" data-tone={toneOf(card, "waiting")}>
      {card.status === "pending" && <Sentence>{preview?.sentence ?? card.sentence}</Sentence>}
      <Callout tone={isGrave(card) ? "danger" : "waiting"}>{card.warnings}</Callout>
      {!restated && <CallDetails card={card} />}
      <Callout tone="waiting">{cautions}</Callout>
      {preview?.partial && (
        <Callout tone="neutral">
          This preview is partial: it was too much to look through, so there may be more.
        </Callout>
      )}
      {effects.map((section, index) => (
        <PreviewSection key={index} section={section} />
      ))}
      <Steps card={card} />
      <Facts card={card} />
      {restated && card.call && (
        <Disclosure label="The exact call">
          <CallDetails card={card} />
        </Disclosure>
      )}
    </div>
  );
});
