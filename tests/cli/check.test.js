import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { jsonLines, SAYSO, Scratch, withGate } from "../support/gate.js";
import { assertFails, quote } from "./helpers.js";

const verdict = async (scratch, ...args) =>
  JSON.parse(await scratch.succeed(["check", "--json", ...args])).verdict;

test("it explains what a line would touch, runs nothing and needs no gate", async (t) => {
  const scratch = new Scratch(t);
  scratch.write("papers/lease-draft.txt");
  const text = await scratch.succeed(["check", "--", "ls && rm papers/*draft*"]);
  assert.match(text, /^Ask: Delete.*\nAsked because[^]*lease-draft\.txt/);
  assert.ok(scratch.exists("papers/lease-draft.txt"));
  assert.ok(!fs.existsSync(scratch.data));
});

test("the level decides", async (t) => {
  const scratch = new Scratch(t);
  assert.equal(await verdict(scratch, "--", "git log | head"), "allow");
  assert.equal(await verdict(scratch, "--", "touch a"), "ask");
  assert.equal(await verdict(scratch, "--level", "approve-for-me", "--", "touch a"), "allow");
  assert.equal(await verdict(scratch, "--level", "approve-for-me", "--", "rm", "-r", "a b"), "ask");
});

test("a bot's level and rules apply", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("level", "--bot", "Scout", "approve-for-me");
  await scratch.approve("rule", "add", "block", "--bot", "Scout", "--command", "git push");
  assert.equal(await verdict(scratch, "--bot", "Scout", "--", "touch a"), "allow");
  assert.equal(await verdict(scratch, "--bot", "Scout", "--", "git push"), "block");
  assert.equal(await verdict(scratch, "--", "git push"), "ask");
});

test("--jsonl gives one verdict a line, and asks about what it can't read", async (t) => {
  const scratch = new Scratch(t);
  const lines = [
    ['\ufeff{"command": "ls", "id": 1}', "allow", /Allowed because/],
    ['{"command": "Remove-Item a", "shell": "PowerShell"}', "ask", /Asked because/],
    ['{"command": "ls', "ask", /line 3/],
    ["", "ask", /empty/],
    ['{"cmd": "ls"}', "ask", /`command`/],
    ['{"command": "ls", "shell": "fish"}', "ask", /`fish`/],
    ['["ls", null]', "ask", /not a JSON object/],
    ['{"command": "pwd", "shell": null}', "allow", /Allowed because/],
  ];
  const file = scratch.write("lines.jsonl", lines.map(([line]) => line).join("\r\n"));
  const verdicts = jsonLines(await scratch.succeed(["check", "--level", "approve-for-me", "--jsonl", file]));
  assert.equal(verdicts.length, lines.length);
  lines.forEach(([line, expected, reason], number) => {
    assert.equal(verdicts[number].verdict, expected, line);
    assert.match(verdicts[number].reason, reason);
  });
  assert.ok(verdicts[1].kinds.includes("delete"));
});

test("a file that is missing or in UTF-16 is an error", async (t) => {
  const scratch = new Scratch(t);
  await assertFails(scratch.sayso(["check", "--jsonl", "absent"]), /absent can't be read/);
  const file = scratch.write("wide.jsonl", Buffer.from('\ufeff{"command": "ls"}\n', "utf16le"));
  await assertFails(scratch.sayso(["check", "--jsonl", file]), /UTF-16/);
});

test("a closed pipe ends it quietly", async (t) => {
  const scratch = new Scratch(t);
  const line = `yes '{"command": "ls"}' | ${quote(SAYSO)} check --jsonl - | head -1`;
  const { stdout, stderr } = await scratch.spawn("sh", ["-c", line]);
  assert.deepEqual([jsonLines(stdout).length, stderr], [1, ""]);
});
