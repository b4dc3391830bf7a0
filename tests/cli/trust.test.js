// An agent shares the person's user id. Only the passphrase tells them apart.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { PASSPHRASE, Scratch, withGate } from "../support/gate.js";
import { assertFails, assertRefused, hook, inTerminal, send, shellCall } from "./helpers.js";

test("answers and settings need the passphrase", async (t) => {
  const scratch = await withGate(t);
  hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
  const { id } = await scratch.request();
  const wrong = scratch.write("guess", "a wrong guess");
  for (const args of [
    ["answer", id, "allow"],
    ["level", "--bot", "claude-code", "never-ask"],
    ["rule", "add", "allow", "--tool", "Bash"],
    ["rule", "row", "--bot", "claude-code", "delete", "allow"],
    ["undo", id],
    ["resume"],
  ]) {
    await assertFails(scratch.sayso(args, { input: `${PASSPHRASE}\n` }), /needs your passphrase/);
    await assertFails(scratch.sayso([...args, "--passphrase-file", wrong]), /isn't the passphrase/);
  }
  assert.equal((await scratch.card(id)).status, "pending");
  assert.equal(await scratch.succeed(["rule", "list", "--json"]), "");
});

test("the agents' socket can't answer, even with the passphrase", async (t) => {
  const scratch = await withGate(t);
  hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
  const { id, revision } = await scratch.request();
  const command = { type: "answer", request: { id, revision }, answer: { type: "allow-once" } };
  const message = { command: { command, passphrase: PASSPHRASE } };
  await send(scratch, "agents.sock", message);
  assert.equal((await scratch.card(id)).status, "pending");
  await send(scratch, "control.sock", message);
  assert.equal((await scratch.card(id)).status, "allowed");
});

test("a request is answered once, and only as it was shown", async (t) => {
  const scratch = await withGate(t);
  hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
  const { id, revision } = await scratch.request();
  const answer = (...args) => scratch.sayso(["answer", ...args, "--passphrase-file", scratch.passphraseFile]);
  assert.equal((await answer(id, "allow", "--revision", revision + 1)).code, 1);
  assert.equal((await answer(id + 100, "allow")).code, 1);
  const race = await Promise.all([answer(id, "allow"), answer(id, "deny"), answer(id, "allow")]);
  assert.deepEqual(race.map(({ code }) => code).toSorted(), [0, 1, 1]);
});

test("a passphrase that is set can't be replaced from a terminal", async (t) => {
  const scratch = await withGate(t);
  scratch.gate.child.kill("SIGTERM");
  assert.equal((await scratch.gate).code, 0);
  const other = scratch.write("other", "the agent's own choice");
  await scratch.serve(["--passphrase-file", other]);
  await assertFails(scratch.sayso(["pause", "--passphrase-file", other]), /isn't the passphrase/);
  await scratch.approve("pause");
});

test("a gate that nobody could answer refuses, and says how to set it up", async (t) => {
  const scratch = new Scratch(t);
  await assertRefused(hook(scratch, "PreToolUse", shellCall("rm notes.txt")), /sayso (connect|serve)/);
  assert.match((await scratch.sayso(["doctor"])).stdout, /✗ Passphrase/);
});

test("in a terminal, serve sets the first passphrase and answer asks for it", async (t) => {
  const scratch = new Scratch(t);
  const serve = inTerminal(scratch, ["serve"]);
  await serve.reply("New passphrase", PASSPHRASE);
  await serve.reply("Once more", PASSPHRASE);
  await serve.shows("sayso inbox");
  const held = hook(scratch, "PreToolUse", shellCall("git push"));
  const answer = inTerminal(scratch, ["answer", String((await scratch.request()).id), "deny"]);
  await answer.shows("git push");
  await answer.reply("Passphrase:", PASSPHRASE);
  await assertRefused(held);
  serve.type("\x03");
  assert.equal((await serve.ended).code, 0);
});

test("a passphrase file reads the same however it was saved", async (t) => {
  const scratch = await withGate(t);
  const resume = (content) => scratch.sayso(["resume", "--passphrase-file", scratch.write("saved", content)]);
  for (const content of [PASSPHRASE, `${PASSPHRASE}\r\n`, `\ufeff${PASSPHRASE}\n\n`]) {
    assert.equal((await resume(content)).code, 0);
  }
  await assertFails(resume("\n"), /is empty/);
  await assertFails(resume(`${PASSPHRASE}\nand more`), /more than one line/);
  await assertFails(resume(Buffer.from(PASSPHRASE, "utf16le")), /UTF-8/);
});

test("the data is for its owner alone, and holds no passphrase", async (t) => {
  const scratch = await withGate(t);
  const running = scratch.sayso(["run", "--", "rm", scratch.write("notes.txt", "private")]);
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  await running;
  for (const name of ["", ...fs.readdirSync(scratch.data, { recursive: true })]) {
    const file = path.join(scratch.data, name);
    const facts = fs.statSync(file);
    if (!facts.isSocket()) assert.equal(facts.mode & 0o077, 0, file);
    if (facts.isFile()) assert.ok(!fs.readFileSync(file).includes(PASSPHRASE), file);
  }
});
