import assert from "node:assert/strict";
import { test } from "node:test";

import { jsonLines, SAYSO, withGate } from "../support/gate.js";
import { answerOf, assertFails, assertRefused, hook, shellCall, toolCall } from "./helpers.js";

const rules = async (scratch) => jsonLines(await scratch.succeed(["rule", "list", "--json"]));
const verdict = async (scratch, line, bot = "Scout") =>
  JSON.parse(await scratch.succeed(["check", "--json", "--bot", bot, "--", line])).verdict;

test("a level applies to new threads, and an old thread keeps its own", async (t) => {
  const scratch = await withGate(t);
  const write = (session_id) =>
    hook(scratch, "PreToolUse", toolCall("Write", { file_path: "a", content: "" }, { session_id }));
  await scratch.approve("level", "--bot", "claude-code", "approve-for-me");
  assert.equal((await answerOf(write("old"))).decision, "allow");
  await scratch.approve("level", "--bot", "Claude Code", "ask-to-change");
  assert.equal((await answerOf(write("old"))).decision, "allow");
  write("new");
  await scratch.request();
  assert.equal(await scratch.succeed(["level"]), "ask-to-change     Claude Code (claude-code)\n");
});

test("a rule is added, switched and removed", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("rule", "add", "allow", "--bot", "Scout", "--command", "make 'all docs'");
  const [{ id, target }] = await rules(scratch);
  assert.deepEqual(target.words, ["make", "all docs"]);
  for (const [change, expected] of [
    ["disable", "ask"],
    ["enable", "allow"],
    ["remove", "ask"],
  ]) {
    await scratch.approve("rule", change, id);
    assert.equal(await verdict(scratch, "make 'all docs'"), expected, change);
  }
  assert.deepEqual(await rules(scratch), []);
});

test("rules for folders and sites match what a line resolves to", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("level", "--bot", "Scout", "never-ask");
  scratch.write("contracts/lease.txt");
  await scratch.approve("rule", "add", "block", "--folder", "../project/contracts/");
  await scratch.approve("rule", "add", "ask", "--site", "Example.invalid");
  assert.equal(await verdict(scratch, "cd contracts && touch lease.txt"), "block");
  assert.equal(await verdict(scratch, "curl https://www.example.invalid/"), "ask");
  assert.equal(await verdict(scratch, "touch contracts.txt"), "allow");
});

test("an allow covers a send only when it says so", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("rule", "add", "allow", "--bot", "Scout", "--command", "git");
  assert.equal(await verdict(scratch, "git push"), "ask");
  await scratch.approve(
    "rule",
    "add",
    "allow",
    "--bot",
    "Scout",
    "--command",
    "git push",
    "--covers",
    "send",
  );
  assert.equal(await verdict(scratch, "git push"), "allow");
});

test("a rule that could not mean what it says is refused", async (t) => {
  const scratch = await withGate(t);
  const add = (...args) =>
    scratch.sayso(["rule", "add", ...args, "--passphrase-file", scratch.passphraseFile]);
  await assertFails(add("allow", "--command", "ls && rm a"), /one step/);
  await assertFails(add("allow", "--command", "ls", "--site", "a.invalid"), /one command/);
  await assertFails(add("allow", "--command", ""), /./);
  assert.deepEqual(await rules(scratch), []);
});

test("a row on Block refuses with no card, until it is back on Default", async (t) => {
  const scratch = await withGate(t);
  assert.match(
    await scratch.approve("rule", "row", "--bot", "claude-code", "delete", "block"),
    /^delete +block/m,
  );
  await assertRefused(hook(scratch, "PreToolUse", shellCall("rm notes.txt")), /block/i);
  assert.equal((await scratch.log())[0].status, "blocked");
  await scratch.approve("rule", "row", "--bot", "claude-code", "delete", "default");
  const rows = await scratch.succeed(["rule", "rows", "--bot", "claude-code"]);
  assert.equal(rows.match(/ default /g).length, 8);
});

test("a grant from a card becomes a rule", async (t) => {
  const scratch = await withGate(t);
  const write = (file_path) => hook(scratch, "PreToolUse", toolCall("Write", { file_path, content: "" }));
  write("a.txt");
  const { id, offers } = await scratch.request();
  const { key } = offers.find((offer) => offer.label === "Allow edits in this folder");
  await scratch.approve("answer", id, "allow", "--grant", key);
  assert.equal((await answerOf(write("b.txt"))).decision, "allow");
  assert.equal((await rules(scratch)).length, 1);
});

test("pause cancels what waits and holds what comes, until resume", async (t) => {
  const scratch = await withGate(t);
  const waiting = hook(scratch, "PreToolUse", shellCall("rm notes.txt"));
  await scratch.request();
  await scratch.approve("pause");
  await assertRefused(waiting);
  const read = () => toolCall("Read", { file_path: "notes.txt" }, { session_id: "other" });
  await assertRefused(hook(scratch, "PreToolUse", read(), ["--deadline", "1"]));
  await scratch.approve("resume");
  assert.equal(
    (await answerOf(hook(scratch, "PreToolUse", { ...read(), prompt_id: "next" }))).decision,
    "allow",
  );
});

test("the log is searched, filtered and paged", async (t) => {
  const scratch = await withGate(t);
  const reads = (bot, count) =>
    Array.from({ length: count }, (_, n) => ({ bot, type: "read", path: `${bot}${n}.txt` }));
  for (const batch of [reads("Scout", 100), reads("Pilot", 30)]) {
    assert.equal((await scratch.spawn(SAYSO, ["ask"], { input: JSON.stringify(batch) })).code, 0);
  }
  const ids = (await scratch.log()).map((action) => action.id);
  assert.deepEqual(
    ids,
    [...new Set(ids)].toSorted((a, b) => b - a),
  );
  assert.equal(ids.length, 130);
  assert.equal((await scratch.log("--limit", "105")).length, 105);
  assert.equal((await scratch.log("--bot", "pilot")).length, 30);
  assert.equal((await scratch.log("Scout99")).length, 1);
  assert.deepEqual(await scratch.log("--status", "denied"), []);
  assert.match(await scratch.succeed(["log", "-n", "1"]), /^ *\d+ .* Allowed +Pilot .*Pilot29\.txt\n$/);
});

test("a preview replays the history, and saves nothing", async (t) => {
  const scratch = await withGate(t);
  const reads = ["contracts/lease.txt", "notes.txt"].map((path) => ({ type: "read", path }));
  await scratch.succeed(["ask"], { input: JSON.stringify(reads) });
  const rule = ["rule", "add", "block", "--folder", "contracts"];
  assert.match(
    await scratch.succeed([...rule, "--preview"]),
    /Of 2 .* 1 blocked\.\n.*allow → block.*lease\.txt/,
  );
  assert.deepEqual(await rules(scratch), []);
  await scratch.approve(...rule);
  const [{ id }] = await rules(scratch);
  assert.match(await scratch.succeed(["rule", "remove", id, "--preview"]), /block → allow/);
  assert.equal((await rules(scratch)).length, 1);
});

test("a space has its own level and rules, until it is reset", async (t) => {
  const scratch = await withGate(t);
  const write = (file_path, session_id) =>
    hook(scratch, "PreToolUse", toolCall("Write", { file_path, content: "" }, { session_id }));
  const rule = ["rule", "add", "block", "--tool", "WebSearch", "--space", "."];
  await assertFails(
    scratch.sayso([...rule, "--passphrase-file", scratch.passphraseFile]),
    /Customize it first/,
  );
  await scratch.approve("level", "--space", ".", "approve-for-me");
  await scratch.approve(...rule);
  assert.equal((await answerOf(write("a.txt", "inside"))).decision, "allow");
  await assertRefused(hook(scratch, "PreToolUse", toolCall("WebSearch", { query: "rents" })));
  await scratch.approve("level", "--space", ".", "--reset");
  assert.deepEqual(await rules(scratch), []);
  write("a.txt", "later");
  await scratch.request();
});

test("an agent's own allow list is imported once, and covers no send", async (t) => {
  const scratch = await withGate(t);
  const allow = ["Bash(make docs:*)", "Bash(git *)"];
  scratch.write("../.claude/settings.json", JSON.stringify({ permissions: { allow } }));
  await scratch.approve("connect", "claude-code", "--import");
  await scratch.approve("connect", "claude-code", "--import");
  assert.equal((await rules(scratch)).length, 2);
  assert.equal(await verdict(scratch, "git add notes.txt", "claude-code"), "allow");
  assert.equal(await verdict(scratch, "git push", "claude-code"), "ask");
});

test("an agent can be set up by its name before it has acted", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("rule", "row", "--bot", "claude code", "change-files", "block");
  await assertRefused(
    hook(scratch, "PreToolUse", toolCall("Write", { file_path: "a", content: "" })),
    /block/i,
  );
  const typo = ["level", "--bot", "claude-cdoe", "never-ask", "--passphrase-file", scratch.passphraseFile];
  assert.match((await scratch.sayso(typo)).stderr, /made one/);
});

test("a tilde that no shell expanded is still the home folder", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("rule", "add", "block", "--folder=~/docs");
  assert.equal((await rules(scratch))[0].target.path, `${scratch.home}/docs`);
});
