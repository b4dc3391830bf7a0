import { useQuery } from "@tanstack/react-query";
import { Callout } from "../controls/Callout";
import type { DesktopIntent } from "../generated/DesktopIntent";
import { Text } from "../text/Text";
import { asGateError, preview } from "../transport";

const changeOf = (line: string) =>
  /^\+(?!\+\+ )/.test(line) ? "added" : /^-(?!-- )/.test(line) ? "removed" : "same";

/** What an intent would write to an agent's settings. */
export function SettingsDiff({ intent }: { intent: DesktopIntent }) {
  const { data, error } = useQuery({
    queryKey: ["desktop", intent],
    queryFn: () => preview(intent),
    gcTime: 0,
  });
  if (error) return <Callout tone="waiting">{asGateError(error).message}</Callout>;
  if (data === undefined) return null;
  if (data === "") return <p className="aside">Nothing would change.</p>;
  return (
    <div className="box settings-diff code" role="group" aria-label="The change" tabIndex={0}>
      {data
        .trimEnd()
        .split(/\r?\n/)
        .map((line, index) => (
          <div key={index} data-change={changeOf(line)}>
            <Text block>{line}</Text>
          </div>
        ))}
    </div>
  );
}
