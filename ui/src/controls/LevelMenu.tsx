import { Label } from "@radix-ui/react-dropdown-menu";
import { Lock, ShieldAlert, ShieldCheck } from "lucide-react";
import type { Level } from "../generated/Level";
import { LEVELS } from "../text/wording";
import { Choice, type ChoiceProps } from "./Choice";

export function LevelMenu(props: Omit<ChoiceProps<Level>, "label" | "options" | "icon" | "heading">) {
  const Shield = props.value === "never-ask" ? ShieldAlert : ShieldCheck;
  const heading = (
    <>
      <Label className="menu-label">How should actions be approved?</Label>
      {props.locked && (
        <Label className="menu-note">
          <Lock />
          Locked during a turn. Until it ends, only a card’s More menu can change the level.
        </Label>
      )}
    </>
  );
  return (
    <Choice
      label="Approval level"
      options={LEVELS}
      icon={props.locked ? <Lock /> : <Shield />}
      heading={heading}
      {...props}
    />
  );
}
