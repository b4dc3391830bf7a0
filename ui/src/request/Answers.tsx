import { isGrave, toneOf } from "../action/risk";
import { AllowButton, RefuseButton } from "../arming/AnswerButton";
import type { Arming } from "../arming/useArming";
import type { Answer } from "../generated/Answer";
import type { Card } from "../generated/Card";
import { MoreMenu } from "./MoreMenu";
import { verbsOf } from "./verbs";

interface Props {
  card: Card;
  arming: Arming;
  reply: (answer: Answer) => void;
  onNote: () => void;
}

export function Answers({ card, arming, reply, onNote }: Props) {
  const { allow, redirect } = verbsOf(card);
  const dismisses = redirect === "Dismiss";
  const usual = toneOf(card) === "send" ? "send" : "primary";
  return (
    <div className="buttons">
      {card.offers.length > 0 && (
        <MoreMenu
          offers={card.offers}
          armedAt={arming.armedAt}
          onGrant={(key) => reply({ type: "grant", key })}
        />
      )}
      {card.call && (
        <RefuseButton onPress={dismisses ? () => reply({ type: "deny-and-send", note: "" }) : onNote}>
          {redirect}
        </RefuseButton>
      )}
      {!dismisses && <RefuseButton onPress={() => reply({ type: "deny" })}>Deny</RefuseButton>}
      <AllowButton
        arming={arming}
        look={isGrave(card) ? "danger" : usual}
        onPress={() => reply({ type: "allow-once" })}
      >
        {allow}
      </AllowButton>
    </div>
  );
}
