// Each agent's hook on `git status`, with no saved rules and with 10,000.

import { SAYSO } from "../tests/support/gate.js";
import { ordinaryDay, race } from "./race.js";
import { heading } from "./report.js";

const tool_input = { command: "git status" };
const PAYLOADS = {
  "claude-code": (cwd) => ({
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd,
    permission_mode: "default",
    tool_name: "Bash",
    tool_input,
    tool_use_id: "{run}",
  }),
  codex: (cwd) => ({ ...PAYLOADS["claude-code"](cwd), turn_id: "t" }),
  gemini: (cwd) => ({
    hook_event_name: "BeforeTool",
    session_id: "s",
    cwd,
    tool_name: "run_shell_command",
    tool_input,
  }),
  copilot: (cwd) => ({ sessionId: "s", cwd, toolName: "bash", toolArgs: tool_input }),
  cursor: (cwd) => ({
    hook_event_name: "preToolUse",
    conversation_id: "s",
    workspace_roots: [cwd],
    cwd,
    tool_name: "Shell",
    tool_input,
    tool_use_id: "{run}",
  }),
  opencode: (cwd) => ({
    hook_event_name: "tool.execute.before",
    session_id: "s",
    cwd,
    tool_name: "bash",
    tool_input,
    tool_use_id: "{run}",
  }),
};

async function everyDialect(desktop, rules) {
  await ordinaryDay(desktop, Object.keys(PAYLOADS), { rules });
  heading(`Every hook dialect, with ${rules.toLocaleString("en")} saved rules`);
  for (const [agent, payload] of Object.entries(PAYLOADS)) {
    // Some dialects allow by saying nothing, so the history alone shows the outcome.
    const runner = { words: [SAYSO, "hook", agent], prints: "" };
    await race(desktop, agent, runner, {
      input: JSON.stringify(payload(desktop.project)),
      goal: 2,
      runs: 500,
    });
  }
}

export const dialects = (desktop) => everyDialect(desktop, 0);
export const rules = (desktop) => everyDialect(desktop, 10_000);
