import { Label } from "@radix-ui/react-dropdown-menu";
import { DeliberateItem } from "../arming/DeliberateItem";
import type { AppTool } from "../generated/AppTool";
import type { Correction } from "../generated/Correction";
import { send } from "../state/intents";
import { keysOf } from "../text/wording";
import { TOOL_KINDS } from "./toolKinds";

interface Props {
  app: string | null;
  tool: Pick<AppTool, "name" | "kind" | "correction">;
  /** On a card this is the card's: a milder kind can let the tool's calls through. */
  armedAt?: number | null;
}

/** The menu entries that correct what Sayso takes a tool to do. */
export function KindItems({ app, tool: { name, kind, correction }, armedAt = 0 }: Props) {
  const irreversible = correction?.irreversible ?? false;
  const correct = (correction: Correction | null) => () =>
    void send({ type: "correct-tool", app, tool: name, correction });
  return (
    <>
      <Label className="menu-label">What does this tool do?</Label>
      {keysOf(TOOL_KINDS).map((other) => (
        <DeliberateItem
          key={other}
          armedAt={armedAt}
          label={TOOL_KINDS[other].label}
          checked={other === kind}
          onPress={correct({ kind: other, irreversible })}
        />
      ))}
      <hr />
      <DeliberateItem
        armedAt={armedAt}
        label="Irreversible"
        hint="Nothing can bring back what it does."
        checked={irreversible}
        onPress={correct({ kind, irreversible: !irreversible })}
      />
      {correction && (
        <DeliberateItem armedAt={armedAt} label="Let Sayso judge it again" onPress={correct(null)} />
      )}
    </>
  );
}
