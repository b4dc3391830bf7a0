import { Item, Root } from "@radix-ui/react-toggle-group";
import { keysOf, type Described } from "../text/wording";

interface Props<V extends string> {
  label: string;
  value: V;
  options: Record<V, Described>;
  onChange: (value: V) => void;
}

/** Arrow keys only move between the segments, so that going from Ask to Block never saves Allow on the way. */
export function Segments<V extends string>({ label, value, options, onChange }: Props<V>) {
  return (
    <Root type="single" className="segments" aria-label={label} value={value}>
      {keysOf(options).map((key) => (
        <Item key={key} value={key} data-value={key} onClick={() => onChange(key)}>
          {options[key].label}
        </Item>
      ))}
    </Root>
  );
}
