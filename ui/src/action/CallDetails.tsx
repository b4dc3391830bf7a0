import type { Card } from "../generated/Card";
import { count } from "../text/format";
import { Pieces } from "../text/Text";
import { callFields } from "./callFields";
import { Fields } from "./sections/Fields";

const PROMPTS = { bash: "$", powershell: "PS", cmd: ">" };

/** Says up front that a command goes on, in case blank lines push its end out of sight. */
function LineCount({ command }: { command: string }) {
  const lines = command.trimEnd().split("\n").length;
  return lines > 3 && <span className="box-summary">{count(lines, "line")}</span>;
}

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
        <LineCount command={call.command} />
      </div>
    );
  const title = call.type === "tool" ? [call.app, call.tool].filter(Boolean).join(" · ") : tool;
  return <Fields title={title} fields={callFields(call)} code />;
}
