import { Item, Root } from "@radix-ui/react-toggle-group";
import type { Ruling } from "../generated/Ruling";
import { plain } from "../text/reveal";
import { keysOf, RULINGS } from "../text/wording";

interface Props {
  label: string;
  /** Absent on Default. */
  value?: Ruling;
  onChange: (ruling: Ruling | null) => unknown;
}

/** Arrow keys only move between the segments, so that going from Ask to Block never saves Allow on the way. */
export function RulingSegments({ label, value, onChange }: Props) {
  return (
    <Root type="single" className="segments" aria-label={plain(label)} value={value ?? "default"}>
      {[null, ...keysOf(RULINGS)].map((ruling) => (
        <Item key={ruling} value={ruling ?? "default"} data-value={ruling} onClick={() => onChange(ruling)}>
          {ruling ? RULINGS[ruling].label : "Default"}
        </Item>
      ))}
    </Root>
  );
}
