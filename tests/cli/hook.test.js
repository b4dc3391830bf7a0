import assert from "node:assert/strict";
import { test } from "node:test";

import { withGate } from "../support/gate.js";
import { answerOf, assertRefused, assertTooLate, hook, shellCall, toolCall } from "./helpers.js";

const silent = { code: 0, signal: null, stdout: "", stderr: "" };

test("a read goes ahead with an explicit allow, and is in the history", async (t) => {
  const scratch = await withGate(t);
  const read = toolCall("Read", { file_path: scratch.write("notes.txt") });
  assert.equal((await answerOf(hook(scratch, "PreToolUse", read))).decision, "allow");
  const [action] = await scratch.log();
  assert.deepEqual([action.bot, action.status, action.asked], ["Claude Code", "allowed", false]);
});

test("bookkeeping, plan mode's allows and lifecycle events get no opinion", async (t) => {
  const scratch = await withGate(t);
  const planned = toolCall("Read", { file_path: scratch.write("notes.txt") }, { permission_mode: "plan" });
  for (const [event, fields] of [
    ["SessionStart", {}],
    ["UserPromptSubmit", { prompt: "Plan the move" }],
    ["PreToolUse", toolCall("TodoWrite", { todos: [] })],
    ["PreToolUse", planned],
    ["PostToolUse", planned],
    ["PermissionRequest", toolCall("ExitPlanMode", {})],
    ["Stop", {}],
    ["SessionEnd", {}],
  ]) {
    assert.deepEqual(await hook(scratch, event, fields), silent, event);
  }
  assert.equal((await scratch.log()).length, 1);
});

test("an unknown tool gets a card", async (t) => {
  const scratch = await withGate(t);
  const held = hook(scratch, "PreToolUse", toolCall("Teleport", { where: "far" }));
  const card = await scratch.request();
  assert.deepEqual(card.call, { type: "tool", app: null, tool: "Teleport", input: { where: "far" } });
  await scratch.approve("answer", card.id, "allow");
  assert.equal((await answerOf(held)).decision, "allow");
});

test("the hook refuses before the host's time-out, and a late yes runs nothing", async (t) => {
  const scratch = await withGate(t);
  await assertRefused(hook(scratch, "PreToolUse", shellCall("npm publish"), ["--deadline", "3"]));
  const { id } = (await scratch.log())[0];
  assert.equal((await scratch.ended(id)).status, "expired");
  await assertTooLate(scratch, id);
});

test("a host that gives up retires the card", async (t) => {
  const scratch = await withGate(t);
  const held = hook(scratch, "PreToolUse", toolCall("mcp__mail__send_email", { to: "pat@example.invalid" }));
  const { id } = await scratch.request();
  held.child.kill("SIGTERM");
  assert.equal((await held).stdout, "");
  assert.equal((await scratch.ended(id)).status, "not-run");
});

for (const [event, fields] of [
  ["Stop", {}],
  ["UserPromptSubmit", { prompt: "yes", prompt_id: "next turn" }],
  ["SessionEnd", {}],
]) {
  test(`${event} closes the turn's waiting requests`, async (t) => {
    const scratch = await withGate(t);
    const held = hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
    const { id } = await scratch.request();
    await hook(scratch, event, fields);
    await assertRefused(held);
    assert.equal((await scratch.card(id)).status, "not-run");
  });
}

test("one call through two events gets one card, and no prompt of the agent's own", async (t) => {
  const scratch = await withGate(t);
  const call = shellCall("git push");
  const held = hook(scratch, "PreToolUse", call);
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  assert.equal((await answerOf(held)).decision, "allow");
  const second = await hook(scratch, "PermissionRequest", { ...call, tool_use_id: undefined });
  assert.deepEqual(JSON.parse(second.stdout).hookSpecificOutput.decision, { behavior: "allow" });
  assert.equal((await scratch.log()).length, 1);
});

test("one yes covers one send", async (t) => {
  const scratch = await withGate(t);
  const message = () => toolCall("mcp__mail__send_email", { to: "pat@example.invalid" });
  const first = hook(scratch, "PreToolUse", message());
  const { id } = await scratch.request();
  await scratch.approve("answer", id, "allow");
  await first;
  hook(scratch, "PreToolUse", message());
  const repeat = await scratch.request();
  assert.notEqual(repeat.id, id);
  assert.match(repeat.warnings.join(" "), /gone through/);
});

test("a denial ends the turn, and a later turn's card mentions it", async (t) => {
  const scratch = await withGate(t);
  scratch.write("drawings/plan.svg");
  const held = hook(scratch, "PreToolUse", shellCall("rm -r ./drawings"));
  await scratch.approve("answer", (await scratch.request()).id, "deny");
  assert.ok((await assertRefused(held)).endsTurn);

  const wayRound = `python3 -c 'import shutil; shutil.rmtree("drawings")'`;
  assert.ok((await assertRefused(hook(scratch, "PreToolUse", shellCall(wayRound)))).endsTurn);

  await hook(scratch, "UserPromptSubmit", { prompt: "Try again", prompt_id: "later" });
  hook(scratch, "PreToolUse", shellCall(wayRound, { prompt_id: "later" }));
  const card = await scratch.request();
  assert.ok(card.kinds.includes("delete"));
  assert.match(card.warnings.join(" "), /denied|said no/i);
});

test("a change to the agent's hooks or to Sayso asks even at Never ask, whichever tool makes it", async (t) => {
  const scratch = await withGate(t);
  await scratch.succeed(["connect", "claude-code"]);
  await scratch.pastFirstCommand("claude-code");
  await scratch.approve("level", "--bot", "claude-code", "never-ask");
  assert.equal((await answerOf(hook(scratch, "PreToolUse", shellCall("rm notes.txt")))).decision, "allow");
  const calls = [
    shellCall("printf '{}' > ~/.claude/settings.json"),
    toolCall("Write", { file_path: `${scratch.home}/.claude/settings.json`, content: "{}" }),
    toolCall("Write", { file_path: `${scratch.data}/anything`, content: "" }),
    shellCall("sayso disconnect claude-code"),
    shellCall("sayso serve --passphrase-file mine"),
  ];
  for (const call of calls) hook(scratch, "PreToolUse", call);
  for (const card of await scratch.requests(calls.length)) assert.equal(card.reason.safeguard, "alters-gate");
});

test("a hook that its agent left behind retires the card", async (t) => {
  const scratch = await withGate(t);
  const held = hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
  const { id } = await scratch.request();
  held.child.stdout.destroy();
  assert.equal((await scratch.ended(id)).status, "not-run");
});
