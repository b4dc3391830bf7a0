// Cursor can't be run here, so these are the payloads and answers that its documents describe.

import assert from "node:assert/strict";
import { test } from "node:test";

import { withGate } from "../support/gate.js";
import { assertTooLate, edit } from "./helpers.js";

const shell = (command) => ({ tool_name: "Shell", tool_input: { command }, agent_message: "Tidying up" });

async function connected(t) {
  const scratch = await withGate(t);
  await scratch.succeed(["connect", "cursor"]);
  const { hooks } = JSON.parse(scratch.read("../.cursor/hooks.json"));
  const fire = async (event, fields) => {
    const common = { conversation_id: "talk", generation_id: "turn", workspace_roots: [scratch.project] };
    const input = JSON.stringify({ ...common, hook_event_name: event, ...fields });
    const options = { input, cwd: scratch.path("../.cursor"), env: { SAYSO_HOME: undefined } };
    const { code, stdout } = await scratch.spawn("sh", ["-c", hooks[event][0].command], options);
    assert.equal(code, 0);
    return JSON.parse(stdout);
  };
  return { scratch, fire };
}

test("a command is judged in the workspace, and may be edited", async (t) => {
  const { scratch, fire } = await connected(t);
  const held = fire("preToolUse", shell("rm notes.txt"));
  const card = await scratch.request();
  assert.deepEqual([card.bot, card.folder, card.agent_reason], ["Cursor", scratch.project, "Tidying up"]);
  await edit(scratch, card, { command: "rm old.txt" });
  await scratch.approve("answer", card.id, "allow");
  assert.deepEqual(await held, { permission: "allow", updated_input: { command: "rm old.txt" } });
});

test("a note reaches the agent, and a Deny refuses the rest of the turn", async (t) => {
  const { scratch, fire } = await connected(t);
  const first = fire("preToolUse", shell("rm notes.txt"));
  await scratch.approve("answer", (await scratch.request()).id, "deny", "--note", "Keep it");
  assert.match((await first).agent_message, /Keep it/);
  const second = fire("preToolUse", shell("rm notes.txt"));
  await scratch.approve("answer", (await scratch.request()).id, "deny");
  assert.equal((await second).permission, "deny");
  const read = { tool_name: "Read", tool_input: { file_path: "notes.txt" } };
  assert.equal((await fire("preToolUse", read)).permission, "deny");
  assert.equal((await fire("preToolUse", { ...read, generation_id: "next" })).permission, "allow");
});

test("an app's tool comes by two events and gets one card, which a stop retires", async (t) => {
  const { scratch, fire } = await connected(t);
  const input = { to: "pat@example.invalid" };
  assert.deepEqual(await fire("preToolUse", { tool_name: "MCP:send_email", tool_input: input }), {});
  const held = fire("beforeMCPExecution", {
    tool_name: "send_email",
    tool_input: JSON.stringify(input),
    command: "mail",
  });
  const { id, call } = await scratch.request();
  assert.deepEqual(call, { type: "tool", app: "mail", tool: "send_email", input });
  assert.deepEqual(await fire("stop", { status: "aborted" }), {});
  assert.equal((await held).permission, "deny");
  await assertTooLate(scratch, id);
});

test("Claude Code's hook, which Cursor also loads, stays out of it", async (t) => {
  const scratch = await withGate(t);
  const input = JSON.stringify({
    cursor_version: "2.0",
    hook_event_name: "preToolUse",
    ...shell("rm notes.txt"),
  });
  assert.equal(await scratch.succeed(["hook", "claude-code"], { input }), "");
  assert.deepEqual(await scratch.log(), []);
});
