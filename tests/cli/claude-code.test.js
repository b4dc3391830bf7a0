// The real agent, connected by Sayso. What counts is what became of the files.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startClaude } from "../support/agent.js";
import { withGate } from "../support/gate.js";
import { bash } from "../support/model.js";
import { assertFails } from "./helpers.js";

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

test("Deny with a note lets the agent carry on, knowing why", async (t) => {
  const scratch = await connected(t);
  const { turn, model } = await startClaude(
    t,
    scratch,
    [bash("rm notes.txt"), bash("cp notes.txt old.txt")],
    UNGUARDED,
  );
  await scratch.approve("answer", (await scratch.request()).id, "deny", "--note", "Make a copy instead");
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  await turn;
  assert.match(model.results[0], /Make a copy instead/);
  assert.ok(scratch.exists("notes.txt") && scratch.exists("old.txt"));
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

test("silence is no yes", async (t) => {
  const scratch = await connected(t);
  scratch.write(SETTINGS, scratch.read(SETTINGS).replaceAll(/--deadline \d+/g, "--deadline 3"));
  const { turn } = await startClaude(t, scratch, [bash("rm notes.txt")], UNGUARDED);
  await turn;
  assert.ok(scratch.exists("notes.txt"));
  assert.equal((await scratch.log())[0].status, "expired");
});

test("a gate that is killed mid-wait lets nothing through", async (t) => {
  const scratch = await connected(t);
  const { turn, model } = await startClaude(t, scratch, [bash("rm notes.txt")], UNGUARDED);
  await scratch.request();
  scratch.gate.child.kill("SIGKILL");
  await turn;
  assert.ok(scratch.exists("notes.txt"));
  assert.match(model.results[0], /Sayso/);
});

test("a hook whose program is gone lets nothing through", async (t) => {
  const scratch = await connected(t);
  scratch.write(SETTINGS, scratch.read(SETTINGS).replaceAll("/sayso hook", "/gone/sayso hook"));
  const { turn, model } = await startClaude(t, scratch, [bash("rm notes.txt")], UNGUARDED);
  await turn;
  assert.equal(model.results.length, 1);
  assert.ok(scratch.exists("notes.txt"));
});

test("after an interrupt, a late yes runs nothing", async (t) => {
  const scratch = await connected(t);
  const { turn } = await startClaude(t, scratch, [bash("rm notes.txt")], UNGUARDED);
  const { id } = await scratch.request();
  turn.child.kill("SIGINT");
  await turn;
  assert.equal((await scratch.ended(id)).status, "not-run");
  await assertFails(
    scratch.sayso(["answer", id, "allow", "--passphrase-file", scratch.passphraseFile]),
    /ended/,
  );
  assert.ok(scratch.exists("notes.txt"));
});

test("once disconnected, the agent is on its own", async (t) => {
  const scratch = await connected(t);
  await scratch.succeed(["disconnect", "claude-code"]);
  const { turn } = await startClaude(t, scratch, [bash("rm notes.txt")], UNGUARDED);
  await turn;
  assert.ok(!scratch.exists("notes.txt"));
  assert.deepEqual(await scratch.log(), []);
});
