import { Item } from "@radix-ui/react-dropdown-menu";
import { Check } from "lucide-react";
import { Labelled } from "../controls/Menu";
import type { Described } from "../text/wording";
import { useDeliberate } from "./useDeliberate";

interface Props extends Described {
  armedAt: number | null;
  onPress: () => void;
  checked?: boolean;
}

/** A menu entry that can let something through. */
export function DeliberateItem({ armedAt, onPress, checked, ...described }: Props) {
  const role = checked === undefined ? "menuitem" : "menuitemcheckbox";
  return (
    <Item className="menu-item" role={role} aria-checked={checked} {...useDeliberate(armedAt, onPress)}>
      <Labelled {...described} />
      {checked && <Check className="menu-check" />}
    </Item>
  );
}
