// Notifications are never missing, stale or doubled.

import assert from "node:assert/strict";
import { test } from "node:test";
import { terminate } from "../support/desktop.js";
import {
  DELETE,
  decision,
  editor,
  inTray,
  open,
  propose,
  reply,
  stillWaits,
} from "../support/desktop/stage.js";

const remove = (desktop, bot, file) => desktop.sayso(["run", "--bot", bot, "--", "rm", file]);
const titles = (notifications) => notifications.map(({ title }) => title);

test("closing one bot's card holds it, and another bot still gets its own notification and card", async (t) => {
  const { desktop } = await inTray(t);
  const first = await propose(desktop, "rm notes.txt");
  const page = await open(desktop, first);
  await desktop.closeWindow();

  remove(desktop, "Scout", "plans.txt");
  const [, second] = await desktop.requests(2);
  await desktop.notifications.click("Scout: Delete a file?");
  await desktop.window();
  await page.atRequest(second.id);
  await stillWaits(desktop, first, second);

  await desktop.tray.choose(DELETE);
  await page.atRequest(first.id);
});

test("dismissing a notification answers nothing, and the next request raises another", async (t) => {
  const { desktop } = await inTray(t);
  const first = await propose(desktop, "rm notes.txt");
  await desktop.notifications.dismiss(DELETE);
  await stillWaits(desktop, first);
  assert.deepEqual(await desktop.notifications.onScreen(), []);
  assert.deepEqual(await desktop.windows(), []);

  await propose(desktop, "rm plans.txt");
  assert.match((await desktop.notifications.titled(DELETE)).body, /plans\.txt/);
});

test("a burst is one notification, which shrinks and goes as its requests end", async (t) => {
  const { desktop } = await inTray(t);
  const runs = [1, 2, 3, 4, 5].map((n) => remove(desktop, "Scout", `${n}.txt`));
  assert.match((await desktop.notifications.titled("Scout: 5 requests are waiting")).body, /and 2 more$/);

  for (const run of runs.slice(1)) await terminate(run);
  assert.equal((await desktop.notifications.titled("Scout: Delete a file?")).body, "rm 1.txt");
  await terminate(runs[0]);
  await desktop.notifications.none();
  assert.equal(desktop.notifications.raised().length, 1);
});

test("a crowd of bots shares one notification, which opens the oldest request", async (t) => {
  const { desktop } = await inTray(t);
  for (const bot of ["Ant", "Bee", "Cat", "Dog", "Eel"]) remove(desktop, bot, "notes.txt");
  const [oldest] = await desktop.requests(5);
  const title = "Sayso: 5 requests are waiting";
  await desktop.notifications.titled(title);
  assert.deepEqual(titles(await desktop.notifications.onScreen()), [title]);
  await open(desktop, { id: oldest.id, title });
});

test("one call that arrives twice, and then at the agent's own prompt, has one card and one notification", async (t) => {
  const { desktop } = await inTray(t);
  const again = (fields) => ({
    hook: desktop.sayso(["hook", "claude-code"], { input: desktop.hookInput("rm notes.txt", fields) }),
  });
  const request = await propose(desktop, "rm notes.txt", { tool_use_id: "the call" });
  const twin = again({ tool_use_id: "the call" });
  await stillWaits(desktop, request);

  await (await open(desktop, request)).click("Allow once");
  assert.deepEqual([await decision(request), await decision(twin)], ["allow", "allow"]);
  const prompt = await reply(again({ hook_event_name: "PermissionRequest", tool_use_id: undefined }));
  assert.equal(prompt.decision.behavior, "allow");
  assert.deepEqual(titles(desktop.notifications.raised()), [DELETE]);
});

test("there is none while the thread is in front, and one as soon as it isn't", async (t) => {
  const { desktop } = await inTray(t);
  const first = await propose(desktop, "rm notes.txt");
  const page = await open(desktop, first);
  await page.control("Allow once");
  await stillWaits(desktop, first, await propose(desktop, "rm plans.txt"));
  assert.equal(desktop.notifications.raised().length, 1);

  await editor(desktop);
  await propose(desktop, "rm third.txt");
  assert.match((await desktop.notifications.titled(DELETE)).body, /third\.txt/);
  await desktop.xdotool("windowactivate", await desktop.window());
  await desktop.notifications.none();
});

test("a bot whose switch is off raises none, but still shows in the tray", async (t) => {
  const { desktop } = await inTray(t);
  const first = await propose(desktop, "rm notes.txt");
  const page = await open(desktop, first);
  await page.invoke("command", { command: { type: "set-notifications", bot: first.bot_id, on: false } });
  await desktop.closeWindow();

  await stillWaits(desktop, first, await propose(desktop, "rm plans.txt"));
  await desktop.tray.entry("plans.txt");
  assert.equal(desktop.notifications.raised().length, 1);
});
