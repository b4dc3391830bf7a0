import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { trustHooks } from "../support/agent.js";
import { PASSPHRASE, SAYSO, Scratch, withGate } from "../support/gate.js";
import { answerOf, assertFails, inTerminal, payload, toolCall } from "./helpers.js";

const SETTINGS = "../.claude/settings.json";
const THEIRS = `{
  "custom": { "keep": [1,2] },
  "hooks": {
    "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "audit" }] }]
  }
}
`;

const commands = (text) =>
  JSON.parse(text).hooks.PreToolUse.flatMap((group) => group.hooks.map((one) => one.command));

test("two connects add one hook, and disconnect restores the file", async (t) => {
  const scratch = new Scratch(t);
  scratch.write(SETTINGS, THEIRS);
  assert.match(await scratch.succeed(["connect", "--dry-run"]), /^\+.*hook claude-code/m);
  assert.equal(scratch.read(SETTINGS), THEIRS);

  await scratch.succeed(["connect"]);
  assert.match(await scratch.succeed(["connect", "claude-code"]), /already connected/);
  assert.equal(scratch.read(`${SETTINGS}.before-sayso`), THEIRS);
  const [theirs, ours, ...others] = commands(scratch.read(SETTINGS));
  assert.deepEqual([theirs, others], ["audit", []]);
  assert.match(ours, /hook claude-code --deadline 86340$/);
  assert.ok(!fs.existsSync(scratch.data), "connecting without a terminal needs no gate");

  await scratch.succeed(["disconnect", "claude-code"]);
  assert.equal(scratch.read(SETTINGS), THEIRS);
  assert.match(await scratch.succeed(["disconnect", "claude-code"]), /was not connected/);
});

test("the hook works from odd paths, and under CLAUDE_CONFIG_DIR", async (t) => {
  const scratch = new Scratch(t);
  scratch.env.SAYSO_HOME = scratch.data = path.join(scratch.root, "my $data");
  await scratch.serve();
  const program = scratch.write("pat's tools/sayso");
  fs.copyFileSync(SAYSO, program);
  await scratch.spawn(program, ["connect", "claude-code"], {
    env: { CLAUDE_CONFIG_DIR: scratch.path("config") },
  });
  assert.ok(!scratch.exists(SETTINGS));

  const [command] = commands(scratch.read("config/settings.json"));
  const input = payload(scratch, "PreToolUse", toolCall("Read", { file_path: scratch.write("a.txt") }));
  const answer = await answerOf(
    scratch.spawn("sh", ["-c", command], { input, env: { SAYSO_HOME: undefined } }),
  );
  assert.equal(answer.decision, "allow");
  assert.equal((await scratch.log()).length, 1);
});

test("a broken settings file is left alone, and the cause is named", async (t) => {
  const scratch = new Scratch(t);
  const broken = '{\n  "model": "opus",\n}\n';
  scratch.write(SETTINGS, broken);
  await assertFails(scratch.sayso(["connect", "claude-code"]), /Trailing commas.*line 2/);
  assert.equal(scratch.read(SETTINGS), broken);
});

test("an unknown agent is named with those that are known", async (t) => {
  await assertFails(new Scratch(t).sayso(["connect", "clippy"]), /claude-code/, 2);
});

test("in a terminal it asks, sets the first passphrase and picks the level", async (t) => {
  const scratch = new Scratch(t);
  const terminal = inTerminal(scratch, ["connect", "claude-code"]);
  await terminal.shows("PreToolUse");
  await terminal.reply("Connect Claude Code?", "y");
  await terminal.reply("New passphrase", PASSPHRASE);
  await terminal.reply("Once more", PASSPHRASE);
  await terminal.reply("Level [Ask to change]", "4");
  assert.equal((await terminal.ended).code, 0);
  assert.match(await scratch.succeed(["level"]), /approve-for-me +Claude Code/);
  await scratch.approve("pause");
});

test("in a terminal, no changes nothing", async (t) => {
  const scratch = new Scratch(t);
  const terminal = inTerminal(scratch, ["connect", "claude-code"]);
  await terminal.reply("Connect Claude Code?", "n");
  await terminal.ended;
  assert.ok(!scratch.exists(SETTINGS));
});

test("doctor says what is wrong, and how to mend it", async (t) => {
  const scratch = await withGate(t);
  const complaint = async () => {
    const { code, stdout } = await scratch.sayso(["doctor"]);
    assert.equal(code, 1);
    return stdout;
  };
  scratch.write(SETTINGS, "{}");
  assert.match(await complaint(), /✗ Claude Code .*sayso connect claude-code/);
  await scratch.succeed(["connect"]);
  assert.match(await scratch.succeed(["doctor"]), /✓ Claude Code[^]*✓ Store[^]*✓ Gate[^]*✓ Passphrase/);
  scratch.write(".claude/settings.json", '{"disableAllHooks": true}');
  assert.match(await complaint(), /disableAllHooks.*project\/\.claude\/settings\.json/);
});

test("doctor passes on what the desktop program finds", async (t) => {
  const scratch = new Scratch(t, { DISPLAY: "unused" });
  fs.copyFileSync(SAYSO, scratch.write("bin/sayso"));
  const found = JSON.stringify({ tray_problem: "This desktop has no tray.", notification_problem: null });
  fs.chmodSync(scratch.write("bin/sayso-desktop", `#!/bin/sh\necho '${found}'\n`), 0o755);
  const { stdout } = await scratch.spawn(scratch.path("bin/sayso"), ["doctor"]);
  assert.match(stdout, /✗ Tray +This desktop has no tray\.\n✓ Notifications/);
});

test("Codex is not called guarded until the person has trusted its hooks", async (t) => {
  const scratch = await withGate(t);
  assert.match(await scratch.succeed(["connect", "codex"]), /until you trust it/);
  assert.match((await scratch.sayso(["doctor"])).stdout, /✗ Codex .*\/hooks/);
  assert.ok(!scratch.exists("../.codex/config.toml"));
  await trustHooks(scratch);
  assert.match(await scratch.succeed(["doctor"]), /✓ Codex .*\n.*type into a program/);
  scratch.write("../.codex/config.toml", `${scratch.read("../.codex/config.toml")}enabled = false\n`);
  assert.match((await scratch.sayso(["doctor"])).stdout, /✗ Codex .* 1 of/);
});

test("one agent's broken file doesn't keep the others from being connected", async (t) => {
  const scratch = new Scratch(t);
  scratch.write(SETTINGS, "{");
  scratch.write("../.gemini/settings.json", "{}");
  await assertFails(scratch.sayso(["connect"]), /\.claude.settings\.json/);
  assert.match(scratch.read("../.gemini/settings.json"), /hook gemini/);
});
