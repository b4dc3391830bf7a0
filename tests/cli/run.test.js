import assert from "node:assert/strict";
import { test } from "node:test";

import { until, withGate } from "../support/gate.js";
import { assertFails } from "./helpers.js";

const run = (scratch, command, options) =>
  scratch.sayso(["run", "--bot", "Scout", "--", ...command], options);

async function allowed(scratch, command, options) {
  const running = run(scratch, command, options);
  const card = await scratch.request();
  await scratch.approve("answer", card.id, "allow");
  return { running, card };
}

test("exactly the words that were shown run, with no shell between", async (t) => {
  const scratch = await withGate(t);
  const words = ["$HOME; touch made", "*", "it's", ""];
  const { running, card } = await allowed(scratch, ["printf", "[%s]", ...words]);
  const expected = words.map((word) => `[${word}]`).join("");
  assert.equal((await running).stdout, expected);
  assert.equal((await scratch.spawn("sh", ["-c", card.call.command])).stdout, expected);
  assert.ok(!scratch.exists("made"));
});

test("the command gets standard input, and its exit status is passed on", async (t) => {
  const scratch = await withGate(t);
  const { running } = await allowed(scratch, ["sh", "-c", "cat; exit 3"], { input: "hello" });
  assert.deepEqual(await running, { code: 3, signal: null, stdout: "hello", stderr: "" });
  await assertFails((await allowed(scratch, ["no-such-program"])).running, /could not be run/, 127);
});

test("a signal reaches the command, and a death by signal is passed on", async (t) => {
  const scratch = await withGate(t);
  const script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.1; done";
  const { running } = await allowed(scratch, ["sh", "-c", script]);
  await until("the command", () => running.output.stdout);
  running.child.kill("SIGTERM");
  assert.equal((await running).code, 9);
  assert.equal((await (await allowed(scratch, ["sh", "-c", "kill -INT $$"])).running).signal, "SIGINT");
});

test("a refusal exits 77, and nothing runs", async (t) => {
  const scratch = await withGate(t);
  scratch.write("notes.txt");
  const running = run(scratch, ["rm", "notes.txt"]);
  await scratch.approve("answer", (await scratch.request()).id, "deny", "--note", "Keep it");
  await assertFails(running, /Keep it/, 77);
  await assertFails(scratch.sayso(["run", "--deadline", "1", "--", "rm", "notes.txt"]), /sayso: /, 77);
  assert.ok(scratch.exists("notes.txt"));
});

test("after a Deny with no turns, the next change asks whatever the level", async (t) => {
  const scratch = await withGate(t);
  await scratch.pastFirstCommand("Scout");
  await scratch.approve("level", "--bot", "Scout", "approve-for-me");
  scratch.write("notes.txt");
  const denied = run(scratch, ["rm", "notes.txt"]);
  await scratch.approve("answer", (await scratch.request()).id, "deny");
  await denied;
  run(scratch, ["touch", "other.txt"]);
  assert.equal((await scratch.request()).reason.safeguard, "after-denial");
});

test("undo is a request of its own, and restores the bytes", async (t) => {
  const scratch = await withGate(t);
  scratch.write("papers/lease.txt", "signed");
  const { running, card } = await allowed(scratch, ["rm", "-r", "papers"]);
  await running;
  assert.match(await scratch.approve("undo", card.id), /lease\.txt|papers/);
  assert.ok(!scratch.exists("papers"));
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  assert.equal(scratch.read("papers/lease.txt"), "signed");
});
