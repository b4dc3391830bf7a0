// The whole job, with the real Claude Code, a scripted model, a real notification and the real window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startClaude } from "../support/agent.js";
import { Desktop, until } from "../support/desktop.js";
import { DELETE, inTray, open } from "../support/desktop/stage.js";
import { bash } from "../support/model.js";

const ends = (turn) => until("the turn to end", () => turn.over);

/** The agent tries `rm notes.txt`, and the person follows the notification to its card. */
async function upToTheCard(t, desktop, ...then) {
  await desktop.succeed(["connect", "claude-code"]);
  const claude = await startClaude(t, desktop, [bash("rm notes.txt"), ...then]);
  const notification = await desktop.notifications.titled(DELETE);
  assert.match(notification.body, /rm notes\.txt/);
  assert.deepEqual(await desktop.windows(), [], "a request opens no window by itself");

  const { id } = await desktop.request();
  const page = await open(desktop, { id, title: DELETE });
  const panel = await page.shows("If you allow it,", "[data-request]");
  for (const words of ["Delete a file?", "Claude Code is asking", "Pending approval", "rm notes.txt"]) {
    assert.ok(panel.includes(words), `"${words}" is missing from:\n${panel}`);
  }
  assert.ok(desktop.exists("notes.txt") && !claude.turn.over, "a click approves nothing");
  return { ...claude, page, id };
}

test("Allow once lets the agent's command run, and Undo brings the file back", async (t) => {
  const { desktop } = await inTray(t);
  const content = desktop.read("notes.txt");
  const { page, turn, id } = await upToTheCard(t, desktop);

  await page.click("Allow once");
  await ends(turn);
  assert.ok(!desktop.exists("notes.txt"));
  const { status, ending } = await desktop.ended(id);
  assert.deepEqual([status, ending.by], ["allowed", "window"]);
  await page.shows("Allowed");
  assert.equal(desktop.notifications.raised().length, 1, "one call, one notification");

  await page.click("Undo");
  await page.atRequest((await desktop.request()).id);
  assert.ok(!desktop.exists("notes.txt"), "the reversal is a request of its own");
  await page.click("Allow once");
  await until("the file to come back", () => desktop.exists("notes.txt"));
  assert.equal(desktop.read("notes.txt"), content);
});

test("Deny leaves the file and ends the turn", async (t) => {
  const { desktop } = await inTray(t);
  const { page, turn } = await upToTheCard(t, desktop, bash("find . -name notes.txt -delete"));

  await page.click("Deny");
  await ends(turn);
  assert.ok(desktop.exists("notes.txt"));
  await page.shows("You said no, so Claude Code stopped here");
  const actions = await desktop.log();
  assert.deepEqual(
    actions.map(({ status }) => status),
    ["denied"],
    "the agent made no second try",
  );
});

test("the agent's first action starts the app in the tray", async (t) => {
  const desktop = await Desktop.start({ t });
  desktop.write("notes.txt", "Milk\n");
  const { page, turn } = await upToTheCard(t, desktop);
  assert.equal((await desktop.apps()).length, 1);

  await page.click("Allow once");
  await ends(turn);
  assert.ok(!desktop.exists("notes.txt"));
  await desktop.tray.entry("Nothing is waiting");
});
