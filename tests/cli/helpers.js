import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import net from "node:net";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";

import { PASSPHRASE, SAYSO, until } from "../support/gate.js";

/** What Claude Code gives its hook. */
export const payload = (scratch, event, fields = {}) =>
  JSON.stringify({
    session_id: "session",
    cwd: scratch.project,
    prompt_id: "turn",
    permission_mode: "default",
    hook_event_name: event,
    ...fields,
  });

export const toolCall = (tool_name, tool_input, more = {}) => ({
  tool_name,
  tool_input,
  tool_use_id: randomUUID(),
  ...more,
});

export const shellCall = (command, more) => toolCall("Bash", { command }, more);

export const hook = (scratch, event, fields, args = []) =>
  scratch.sayso(["hook", "claude-code", ...args], { input: payload(scratch, event, fields) });

/** A pre-tool hook's answer, which must be in the form that Claude Code obeys. */
export async function answerOf(running) {
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stderr);
  const { hookSpecificOutput: output, ...rest } = JSON.parse(stdout);
  assert.equal(output.hookEventName, "PreToolUse");
  return {
    decision: output.permissionDecision,
    reason: output.permissionDecisionReason,
    endsTurn: rest.continue === false,
  };
}

export async function assertRefused(running, reason = /./) {
  const answer = await answerOf(running);
  assert.equal(answer.decision, "deny");
  assert.match(answer.reason, reason);
  return answer;
}

export async function assertFails(running, message, status = 1) {
  const { code, stderr } = await running;
  assert.match(stderr, message);
  assert.equal(code, status);
}

export const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Runs `sayso` in a terminal of its own. */
export function inTerminal(scratch, args) {
  const line = `exec ${[SAYSO, ...args].map(quote).join(" ")}`;
  const running = scratch.spawn("script", ["-qfec", line, "/dev/null"], {
    input: null,
    env: { NO_COLOR: "1" },
  });
  let seen = 0;
  const terminal = {
    ended: running,
    screen: () => running.output.stdout,
    type: (text) => running.child.stdin.write(text),
    /** Waits for `text` to appear after all that was waited for before. */
    async shows(text) {
      await until(`"${text}"`, () => running.over || terminal.screen().includes(text, seen));
      assert.ok(terminal.screen().includes(text, seen), `No "${text}" in:\n${terminal.screen()}`);
      seen = terminal.screen().indexOf(text, seen) + text.length;
    },
    async reply(prompt, text) {
      await terminal.shows(prompt);
      terminal.type(`${text}\n`);
    },
  };
  return terminal;
}

/** Sends one message to a socket of the scratch gate, and returns the reply. */
export function send(scratch, socketName, message) {
  const socket = net.connect(path.join(scratch.data, "run", socketName));
  socket.write(`${JSON.stringify(message)}\n`);
  return readAll(socket);
}

/** Edits a waiting request as the window does. */
export async function edit(scratch, { id, revision, call }, changes) {
  const command = { type: "edit", request: { id, revision }, call: { ...call, ...changes } };
  assert.match(
    await send(scratch, "control.sock", { command: { command, passphrase: PASSPHRASE } }),
    /"done"/,
  );
}

export const assertTooLate = (scratch, id) =>
  assertFails(scratch.sayso(["answer", id, "allow", "--passphrase-file", scratch.passphraseFile]), /ended/);
