// The tray, Pause all bots, and desktops that lack a part.

import assert from "node:assert/strict";
import { test } from "node:test";
import { terminate, until } from "../support/desktop.js";
import { decision, editor, inTray, open, propose } from "../support/desktop/stage.js";

const [TEAL, AMBER, GREY] = ["#12897f", "#f59e0b", "#64748b"];
const turns = ({ tray }, colour) => until(`a ${colour} icon`, async () => (await tray.colour()) === colour);
const diagnose = async (desktop) =>
  JSON.parse((await desktop.app(["--diagnose"], { env: { DISPLAY: "" } })).stdout);
const testNotification = (page) => page.invoke("desktop", { intent: { type: "test-notification" } });

test("the tray shows what waits, and its menu leads to each request", async (t) => {
  const { desktop } = await inTray(t);
  await desktop.tray.entry("Nothing is waiting");
  await turns(desktop, TEAL);

  const first = await propose(desktop, "rm notes.txt");
  const second = await propose(desktop, "rm plans.txt", { session_id: "another" });
  await desktop.tray.entry("2 requests are waiting");
  assert.deepEqual(
    (await desktop.tray.menu()).map(({ label }) => label),
    [
      "2 requests are waiting",
      "Claude Code: Delete a file?  rm notes.txt",
      "Claude Code: Delete a file?  rm plans.txt",
      "Open Sayso",
      "Pause all bots",
      "Quit Sayso",
    ],
  );
  await turns(desktop, AMBER);

  await desktop.tray.choose("plans.txt");
  const page = await desktop.page();
  await page.atRequest(second.id);
  await desktop.closeWindow();
  await desktop.tray.activate();
  await page.atRequest(first.id);

  for (const { hook } of [first, second]) await terminate(hook);
  await turns(desktop, TEAL);
});

for (const [how, pause] of Object.entries({
  "the tray": (desktop) => desktop.tray.choose("Pause all bots"),
  "--pause": (desktop) => desktop.app(["--pause"]),
  async "the shortcut, pressed twice in another program"(desktop) {
    await editor(desktop);
    await desktop.xdotool("key", "ctrl+alt+shift+p", "ctrl+alt+shift+p");
  },
})) {
  test(`Pause all bots from ${how} cancels what waits, and holds even a read`, async (t) => {
    const { desktop } = await inTray(t);
    const request = await propose(desktop, "rm notes.txt");
    await pause(desktop);
    assert.equal(await decision(request), "deny");
    await turns(desktop, GREY);
    assert.ok((await desktop.tray.entry("Pause all bots")).on);

    const read = { name: "Read", input: { file_path: desktop.path("notes.txt") } };
    const held = await propose(desktop, read, { session_id: "another" });
    await terminate(held.hook);
    await desktop.tray.entry("All bots are paused");
    await desktop.tray.choose("Pause all bots");
    await turns(desktop, TEAL);
    const hook = desktop.sayso(["hook", "claude-code"], {
      input: desktop.hookInput(read, { session_id: "third" }),
    });
    assert.equal(await decision({ hook }), "allow");
  });
}

test("a full desktop has no problem, and gets the test notification", async (t) => {
  const { desktop } = await inTray(t);
  assert.deepEqual(await diagnose(desktop), { tray_problem: null, notification_problem: null });
  await desktop.tray.choose("Open Sayso");
  const page = await desktop.page();
  await page.click("Settings");
  await page.click("Send a test notification");
  await desktop.notifications.titled("Sayso: Notifications work");
});

test("with no tray it says so, and notifications still lead to the card", async (t) => {
  const { desktop } = await inTray(t, { tray: false });
  const { tray_problem, notification_problem } = await diagnose(desktop);
  assert.equal(notification_problem, null);

  const page = await open(desktop, await propose(desktop, "rm notes.txt"));
  await page.click("Settings");
  await page.shows(tray_problem);
});

test("with no notification service it says so, and the tray still leads to the card", async (t) => {
  const { desktop } = await inTray(t, { notifications: false });
  const { tray_problem, notification_problem } = await diagnose(desktop);
  assert.equal(tray_problem, null);

  const request = await propose(desktop, "rm notes.txt");
  await desktop.tray.entry(request.title);
  assert.deepEqual(await desktop.windows(), []);
  await desktop.tray.choose(request.title);
  const page = await desktop.page();
  await page.atRequest(request.id);
  assert.equal((await testNotification(page)).failure.message, notification_problem);
  await page.click("Settings");
  await page.shows(notification_problem);
});

test("with no session bus at all, the window itself shows a request", async (t) => {
  const { desktop, app } = await inTray(t);
  await terminate(app);
  desktop.app(["--background"], { env: { DBUS_SESSION_BUS_ADDRESS: `unix:path=${desktop.path("no-bus")}` } });
  await until("the gate", async () => (await desktop.sayso(["pending"])).code === 0);

  const request = await propose(desktop, "rm notes.txt");
  const page = await desktop.page();
  await page.atRequest(request.id);
  await page.click("Allow once");
  assert.equal(await decision(request), "allow");
});
