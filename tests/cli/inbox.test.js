import assert from "node:assert/strict";
import { test } from "node:test";

import { PASSPHRASE, withGate } from "../support/gate.js";
import { answerOf, assertFails, assertRefused, hook, inTerminal, shellCall, toolCall } from "./helpers.js";

const PROMPT = "Your answer:";

async function openInbox(scratch) {
  const inbox = inTerminal(scratch, ["inbox"]);
  await inbox.reply("Passphrase:", PASSPHRASE);
  await inbox.shows("Nothing is waiting");
  return inbox;
}

test("a request appears with its details, and is allowed", async (t) => {
  const scratch = await withGate(t);
  scratch.write("papers/lease-draft.txt", "terms");
  const inbox = await openInbox(scratch);
  const held = hook(scratch, "PreToolUse", shellCall("rm papers/*draft*"));
  await inbox.shows("Claude Code is asking · Pending approval");
  await inbox.shows("exists nowhere else");
  await inbox.reply(PROMPT, "y");
  assert.equal((await answerOf(held)).decision, "allow");
  await inbox.reply("Nothing is waiting", "q");
  assert.equal((await inbox.ended).code, 0);
});

test("what was typed ahead answers nothing", async (t) => {
  const scratch = await withGate(t);
  const message = (to) => hook(scratch, "PreToolUse", toolCall("mcp__mail__send_email", { to }));
  const first = message("first@example.invalid");
  await scratch.request();
  const second = message("second@example.invalid");
  await scratch.requests(2);
  const inbox = inTerminal(scratch, ["inbox", "--passphrase-file", scratch.passphraseFile]);
  await inbox.shows("1 of 2");
  await inbox.shows(PROMPT);
  inbox.type("y\ny\ny");
  assert.equal((await answerOf(first)).decision, "allow");
  await inbox.shows("second@example.invalid");
  await inbox.reply(PROMPT, "");
  await inbox.reply("none of the answers", "n Wrong address");
  assert.ok(!(await assertRefused(second, /Wrong address/)).endsTurn);
});

test("a request that was answered elsewhere gives way", async (t) => {
  const scratch = await withGate(t);
  const inbox = await openInbox(scratch);
  hook(scratch, "PreToolUse", shellCall("git push"));
  await inbox.shows(PROMPT);
  await scratch.approve("answer", (await scratch.request()).id, "deny");
  await inbox.shows("Denied");
  await inbox.shows("Nothing is waiting");
});

test("skipping and quitting leave a request waiting", async (t) => {
  const scratch = await withGate(t);
  const inbox = await openInbox(scratch);
  hook(scratch, "PreToolUse", shellCall("git push"));
  await inbox.reply(PROMPT, "s");
  await inbox.reply("1 skipped", "q");
  await inbox.ended;
  assert.equal((await scratch.pending()).length, 1);
});

test("it needs a terminal, and the right passphrase", async (t) => {
  const scratch = await withGate(t);
  await assertFails(scratch.sayso(["inbox"], { input: "y\n" }), /needs a terminal/);
  const inbox = inTerminal(scratch, ["inbox"]);
  await inbox.reply("Passphrase:", "a wrong guess");
  assert.equal((await inbox.ended).code, 1);
});

test("an agent's text can't steer the terminal", async (t) => {
  const scratch = await withGate(t);
  const hidden = ["\x1b", "\r", "\x9b", "\u202e", "\u200b"];
  const text = `a${hidden.join("")}[2K\nAllowed`;
  const command = `rm '${text}'`;
  scratch.sayso(["ask"], {
    input: JSON.stringify({ bot: `Scout${hidden.join("")}`, command, reason: text }),
  });
  assert.equal((await scratch.request()).call.command, command);
  for (const args of [["pending"], ["pending", "--json"], ["log"], ["level"], ["check", "--", command]]) {
    const output = await scratch.succeed(args, { env: { CLICOLOR_FORCE: "1" } });
    const unstyled = output.split("\x1b").map((part) => part.replace(/^\[[\d;]*m/, "✓"));
    assert.ok(
      unstyled.slice(1).every((part) => part.startsWith("✓")),
      args.join(" "),
    );
    for (const character of hidden.slice(1)) assert.ok(!output.includes(character), args.join(" "));
    assert.doesNotMatch(output, /^Allowed/m);
  }
});
