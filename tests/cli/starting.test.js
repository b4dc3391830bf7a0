import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { SAYSO, Scratch, withGate } from "../support/gate.js";
import { answerOf, assertFails, hook, payload, quote, toolCall } from "./helpers.js";

const read = () => toolCall("Read", { file_path: "notes.txt" });

test("several first actions at once start one gate, which outlives them", async (t) => {
  const scratch = new Scratch(t);
  const answers = await Promise.all(
    Array.from({ length: 6 }, () => answerOf(hook(scratch, "PreToolUse", read()))),
  );
  for (const { decision, reason } of answers) assert.equal(decision, "allow", reason);
  await scratch.succeed(["pending"]);
  assert.equal((await scratch.log()).length, 6);
});

test("the gate keeps none of the agent's pipes, and survives the end of its process group", async (t) => {
  const scratch = new Scratch(t);
  const line = `${quote(SAYSO)} hook claude-code 3>&1 9>&2; kill -KILL 0`;
  const { stdout } = await scratch.spawn("sh", ["-c", line], {
    input: payload(scratch, "PreToolUse", read()),
  });
  assert.match(stdout, /"allow"/);
  await scratch.succeed(["pending"]);
});

test("a gate that an action started steps down for serve, and serve for nobody", async (t) => {
  const scratch = new Scratch(t);
  await hook(scratch, "PreToolUse", read());
  await scratch.serve();
  assert.equal((await scratch.log()).length, 1);
  await assertFails(scratch.sayso(["serve"]), /already running/);
});

test("gates with different data folders don't meet", async (t) => {
  const [one, other] = [await withGate(t), await withGate(t)];
  await hook(one, "PreToolUse", read());
  assert.deepEqual([(await one.log()).length, (await other.log()).length], [1, 0]);
});

test("asking what waits starts no gate", async (t) => {
  const scratch = new Scratch(t);
  await assertFails(scratch.sayso(["pending"]), /isn't running/);
  assert.ok(!fs.existsSync(scratch.data));
});

for (const display of ["unused", ""]) {
  test(`the app is ${display ? "tried first, and its failure is no loss" : "left alone with no display"}`, async (t) => {
    const scratch = new Scratch(t, { DISPLAY: display });
    fs.copyFileSync(SAYSO, scratch.write("bin/sayso"));
    const app = `#!/bin/sh\necho "$@" > ${quote(scratch.path("tried"))}\nexit 1\n`;
    fs.chmodSync(scratch.write("bin/sayso-desktop", app), 0o755);
    const input = payload(scratch, "PreToolUse", read());
    const answer = await answerOf(
      scratch.spawn(scratch.path("bin/sayso"), ["hook", "claude-code"], { input }),
    );
    assert.equal(answer.decision, "allow");
    assert.equal(scratch.exists("tried") && scratch.read("tried"), display ? "--background\n" : false);
  });
}
