// Whatever breaks, the hook answers with a refusal that the agent obeys.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";

import { Scratch, withGate } from "../support/gate.js";
import {
  answerOf,
  assertFails,
  assertRefused,
  assertTooLate,
  hook,
  payload,
  shellCall,
  toolCall,
} from "./helpers.js";

const feed = (scratch, input, args = []) => scratch.sayso(["hook", "claude-code", ...args], { input });
const OVERSIZED = "x".repeat(33 << 20);

test("input that can't be read is refused, with the cause", async (t) => {
  const scratch = new Scratch(t);
  const whole = payload(scratch, "PreToolUse", shellCall("ls"));
  for (const [input, cause] of [
    ["", /No request/],
    [whole.slice(0, -20), /cut off/],
    [whole + whole, /malformed/],
    ["null", /malformed/],
    [Buffer.from(whole, "utf16le"), /malformed/],
    [whole.replace('"ls"', "[".repeat(100_000)), /malformed/],
    [whole.replace('"command"', '"cmd"'), /without `command`/],
    [whole.replace('"hook_event_name"', '"event"'), /hook_event_name/],
    [payload(scratch, "PreToolUse", shellCall(OVERSIZED)), /larger than 32 MiB/],
  ]) {
    await assertRefused(feed(scratch, input), cause);
  }
  await assertRefused(feed(scratch, whole, ["--deadline", "soon"]), /deadline/);
  await assertFails(scratch.sayso(["hook", "clippy"], { input: whole }), /claude-code/, 2);
});

test("a lifecycle hook stays silent whatever goes wrong", async (t) => {
  const scratch = new Scratch(t, { SAYSO_HOME: "/dev/null/data" });
  const prompt = (text) => payload(scratch, "UserPromptSubmit", { prompt: text });
  for (const input of [
    prompt("hello"),
    prompt("hello").slice(0, -5),
    prompt(OVERSIZED),
    payload(scratch, "Stop"),
  ]) {
    assert.deepEqual(await feed(scratch, input), { code: 0, signal: null, stdout: "", stderr: "" });
  }
});

test("standard input that never closes doesn't hold the hook", async (t) => {
  const scratch = await withGate(t);
  const whole = payload(scratch, "PreToolUse", toolCall("Read", { file_path: "notes.txt" }));
  const [complete, cut] = [whole, whole.slice(0, -9)].map((input) => {
    const running = feed(scratch, null);
    running.child.stdin.write(input);
    return running;
  });
  assert.equal((await answerOf(complete)).decision, "allow");
  await assertRefused(cut, /cut off/);
});

test("a gate that can't start is a refusal that says why", async (t) => {
  const scratch = new Scratch(t);
  fs.mkdirSync(scratch.data);
  fs.writeFileSync(path.join(scratch.data, "sayso.db"), "not a database, and long enough to be sure of that");
  await assertRefused(hook(scratch, "PreToolUse", shellCall("ls")), /could not be started.*database/);
  assert.match((await scratch.sayso(["doctor"])).stdout, /✗ Store/);
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`after ${signal} to the gate and a restart, nothing that waited is allowed`, async (t) => {
    const scratch = await withGate(t);
    await scratch.approve("rule", "add", "block", "--site", "example.invalid");
    const held = hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
    const { id } = await scratch.request();
    scratch.gate.child.kill(signal);
    await assertRefused(held);
    await scratch.gate;
    await scratch.serve([]);
    assert.equal((await scratch.card(id)).status, "not-run");
    assert.deepEqual(await scratch.pending(), []);
    await assertTooLate(scratch, id);
    assert.match(await scratch.succeed(["rule", "list"]), /example\.invalid/);
  });
}

test("a gate that hangs is given up on before the host's time-out", async (t) => {
  const scratch = await withGate(t);
  scratch.gate.child.kill("SIGSTOP");
  await assertRefused(hook(scratch, "PreToolUse", shellCall("ls"), ["--deadline", "1"]), /in time/);
});

test("a garbled reply is a refusal", async (t) => {
  const scratch = new Scratch(t);
  let reply;
  const impostor = net.createServer((socket) => socket.once("data", () => socket.end(reply)));
  fs.mkdirSync(path.join(scratch.data, "run"), { recursive: true });
  await once(impostor.listen(path.join(scratch.data, "run/agents.sock")), "listening");
  t.after(() => impostor.close());
  for (reply of ["", "allow\n", '"noted"\n', '{"outcome":{"type":"allow"', '{"waiting":{"id":1}}\n{}\n']) {
    await assertRefused(hook(scratch, "PreToolUse", shellCall("rm notes.txt")));
  }
});
