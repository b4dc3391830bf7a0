import type { Bot } from "../generated/Bot";
import { Choice } from "./Choice";

interface Props {
  bots: Bot[];
  /** Absent for all bots. */
  value: number | null;
  onChange: (bot: number | null) => void;
}

const keyOf = (bot: number | null) => `bot-${bot ?? "all"}`;

export function BotChoice({ bots, value, onChange }: Props) {
  const all = [{ id: null, name: "All bots" }, ...bots];
  return (
    <Choice
      label="Bot"
      value={keyOf(value)}
      options={Object.fromEntries(all.map(({ id, name }) => [keyOf(id), { label: name }]))}
      onChange={(key) => onChange(all.find(({ id }) => keyOf(id) === key)?.id ?? null)}
    />
  );
}
