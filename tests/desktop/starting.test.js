// Starting the app: for the first time, again, by a link, and where it can't run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Desktop, until } from "../support/desktop.js";
import { decision, inTray, open, propose, stillWaits } from "../support/desktop/stage.js";

test("first start finds Claude Code, connects it with a click, and Try it deletes a real file", async (t) => {
  const desktop = await Desktop.start({ t });
  const settings = desktop.write("../.claude/settings.json", '{ "theme": "dark" }\n');
  await desktop.startApp();
  const page = await desktop.page();
  await page.shows("Claude Code");

  await page.click("Connect");
  await until("the hook in the agent's settings", () => desktop.read(settings).includes("hook claude-code"));
  assert.equal(JSON.parse(desktop.read(settings)).theme, "dark");

  await page.click("Try it");
  const { id, folder } = await desktop.request();
  await page.atRequest(id);
  const file = join(folder, "scratch-note.txt");
  assert.ok(desktop.exists(file));
  await page.click("Allow once");
  await until("the scratch file to go", () => !desktop.exists(file));
});

test("a link shows its request in the one running app, and never answers it", async (t) => {
  const { desktop, app } = await inTray(t);
  const first = await propose(desktop, "rm notes.txt");
  const second = await propose(desktop, "rm plans.txt");

  const refused = await desktop.app([`sayso://request/${second.id}?answer=allow`]);
  assert.match(refused.stderr, /a link looks like/);
  assert.equal((await desktop.app(["--background"])).code, 0);
  assert.deepEqual(await desktop.windows(), []);

  const handler = () => desktop.run("xdg-mime", ["query", "default", "x-scheme-handler/sayso"]);
  await until("the link handler", handler);
  await desktop.run("gio", ["open", `sayso://request/${second.id}`]);
  await (await desktop.page()).atRequest(second.id);
  await stillWaits(desktop, first, second);
  assert.deepEqual(await desktop.apps(), [app.child.pid]);
});

test("apps with different data folders run side by side", async (t) => {
  const { desktop } = await inTray(t, { driven: false });
  const elsewhere = { env: { SAYSO_HOME: join(desktop.root, "other-data") } };
  await desktop.startApp(["--background"], elsewhere);
  await propose(desktop, "rm notes.txt");
  assert.equal((await desktop.apps()).length, 2);
  assert.equal(await desktop.succeed(["pending", "--json"], elsewhere), "");
});

test("closing the window leaves the app running; it lets the window go, and makes another", async (t) => {
  const { desktop, app } = await inTray(t, { driven: false, env: { SAYSO_QUIET_MS: "300" } });
  const hasPage = async () =>
    (await desktop.spawn("pgrep", ["-P", `${app.child.pid}`, "WebKitWeb"])).code === 0;
  assert.ok(!(await hasPage()), "the tray alone needs no web view");
  await desktop.app();
  await until("a web view", hasPage);
  await desktop.closeWindow();
  await until("the web view to go", async () => !(await hasPage()));

  const request = await propose(desktop, "rm notes.txt");
  await until("a web view, ready for the click", hasPage);
  await stillWaits(desktop, request);
  assert.ok(await hasPage());
  assert.deepEqual(await desktop.windows(), []);
  await desktop.notifications.click(request.title);
  await desktop.window();
});

test("the app takes over from a gate that an action started with no display", async (t) => {
  const desktop = await Desktop.start({ t });
  const read = desktop.hookInput({ name: "Read", input: { file_path: desktop.write("notes.txt") } });
  const hook = desktop.sayso(["hook", "claude-code"], { input: read, env: { DISPLAY: undefined } });
  assert.equal(await decision({ hook }), "allow");

  await desktop.tray.shows((await desktop.startApp(["--background"])).app);
  await open(desktop, await propose(desktop, "rm notes.txt"));
});

test("start at login is switched on and off in Settings", async (t) => {
  const { desktop } = await inTray(t);
  const entry = join(desktop.home, ".config/autostart/Sayso.desktop");
  await desktop.app();
  const page = await desktop.page();
  await page.click("Settings");

  await page.click("Start at login");
  await until(
    "the login entry",
    () => desktop.exists(entry) && /sayso-desktop --background/.test(readFileSync(entry)),
  );
  await until(
    "the switch",
    async () => (await page.evaluate((s) => s.ariaChecked, await page.control("Start at login"))) === "true",
  );
  await page.click("Start at login");
  await until("the login entry to go", () => !desktop.exists(entry));
});

test("it says why when there is no display, or `sayso serve` holds the folder", async (t) => {
  const desktop = await Desktop.start({ t });
  const blind = await desktop.app([], { env: { DISPLAY: undefined } });
  assert.equal(blind.code, 1);
  assert.match(blind.stderr, /no display.*sayso serve/);

  await desktop.serve();
  const second = await desktop.app();
  assert.equal(second.code, 1);
  assert.match(second.stderr, /`sayso serve` is already running/);
});
