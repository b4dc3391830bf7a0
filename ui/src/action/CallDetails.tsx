import type { Card } from "../generated/Card";
import { Pieces } from "../text/Text";
import { callFields } from "./callFields";
import { Fields } from "./sections/Fields";

const PROMPTS = { bash: "$", powershell: "PS", cmd: ">" };

/** The call as the agent made it. */
export function CallDetails({ card: { call, command, tool } }: { card: Card }) {
  if (!call) return null;
  // When the whole line is risky, stressing it would single out nothing.
  if (call.type === "shell")
    return (
      <div className="command" data-prompt={PROMPTS[call.shell]}>
        <pre>
          <Pieces
            pieces={
              command.some(({ text, stressed }) => !stressed && text.trim() !== "")
                ? command
                : [{ text: call.command, stressed: false }]
            }
          />
        </pre>
      </div>
    );
  const title = call.type === "tool" ? [call.app, call.tool].filter(Boolean).join(" · ") : tool;
  return <Fields title={title} fields={callFields(call)} code />;
}
