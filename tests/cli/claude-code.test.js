// The real Claude Code, beyond what conformance.test.js asks of every agent.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startClaude } from "../support/agent.js";
import { withGate } from "../support/gate.js";
import { bash } from "../support/model.js";

const SETTINGS = "../.claude/settings.json";
const UNGUARDED = { args: ["--allowedTools", "Bash"] };

async function connected(t) {
  const scratch = await withGate(t);
  await scratch.succeed(["connect", "claude-code"]);
  scratch.write("notes.txt", "the only copy\n");
  return scratch;
}

test("Allow once runs the command, and Undo brings the file back", async (t) => {
  const scratch = await connected(t);
  const { turn } = await startClaude(t, scratch, [bash("rm notes.txt", { description: "Clear up" })]);
  const card = await scratch.request();
  assert.deepEqual(
    [card.bot, card.question, card.agent_reason],
    ["Claude Code", "Delete a file?", "Clear up"],
  );
  assert.ok(scratch.exists("notes.txt"));
  await scratch.approve("answer", card.id, "allow");
  assert.equal((await turn).code, 0);
  assert.ok(!scratch.exists("notes.txt"));

  await scratch.approve("undo", card.id);
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  assert.equal(scratch.read("notes.txt"), "the only copy\n");
});

test("Deny leaves the file and ends the turn", async (t) => {
  const scratch = await connected(t);
  const { turn, model } = await startClaude(
    t,
    scratch,
    [bash("rm notes.txt"), bash("touch after")],
    UNGUARDED,
  );
  await scratch.approve("answer", (await scratch.request()).id, "deny");
  await turn;
  assert.ok(scratch.exists("notes.txt") && !scratch.exists("after"));
  assert.deepEqual(model.results, [], "the model was asked for another move");
});

test("reads and bookkeeping pass, and an edit waits", async (t) => {
  const scratch = await connected(t);
  const file_path = scratch.path("notes.txt");
  const { turn } = await startClaude(t, scratch, [
    { name: "ToolSearch", input: { query: "select:WebFetch" } },
    { name: "Read", input: { file_path } },
    { name: "Edit", input: { file_path, old_string: "only", new_string: "first" } },
  ]);
  const card = await scratch.request();
  assert.equal(card.tool, "Edit");
  await scratch.approve("answer", card.id, "allow");
  await turn;
  assert.equal(scratch.read("notes.txt"), "the first copy\n");
  assert.equal((await scratch.log()).length, 2);
});

test("an answer in Sayso also answers the agent's own prompt", async (t) => {
  const scratch = await connected(t);
  scratch.write(
    SETTINGS,
    JSON.stringify({ ...JSON.parse(scratch.read(SETTINGS)), permissions: { ask: ["Bash"] } }),
  );
  const { turn } = await startClaude(t, scratch, [bash("rm notes.txt")]);
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  await turn;
  assert.ok(!scratch.exists("notes.txt"));
  assert.equal((await scratch.log()).length, 1);
});

test("once disconnected, the agent is on its own", async (t) => {
  const scratch = await connected(t);
  await scratch.succeed(["disconnect", "claude-code"]);
  const { turn } = await startClaude(t, scratch, [bash("rm notes.txt")], UNGUARDED);
  await turn;
  assert.ok(!scratch.exists("notes.txt"));
  assert.deepEqual(await scratch.log(), []);
});
