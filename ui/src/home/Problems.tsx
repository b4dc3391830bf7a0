import { Button } from "../controls/Button";
import { Callout } from "../controls/Callout";
import { go } from "../state/navigation";
import { useDesktop } from "../state/reads";

/** Whatever leaves an agent unguarded or a request unannounced. */
export function Problems() {
  const { data } = useDesktop();
  if (!data) return null;
  const { agents, notification_problem } = data;
  const unconnected = agents.some(({ installed }) => installed) && !agents.some(({ connected }) => connected);
  const problems = [
    {
      spot: "agents",
      text:
        unconnected && "None of the agents on this computer is connected, so Sayso doesn’t guard them yet.",
    },
    ...agents.map(({ name, problem }) => ({ spot: "agents", text: problem && `${name}: ${problem}` })),
    { spot: "desktop", text: notification_problem },
  ];
  return problems.map(
    ({ spot, text }) =>
      text && (
        <Callout
          key={text}
          tone="waiting"
          action={
            <Button small onClick={() => go({ type: "settings", spot })}>
              Open Settings
            </Button>
          }
        >
          {text}
        </Callout>
      ),
  );
}
