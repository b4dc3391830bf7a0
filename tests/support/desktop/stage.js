// What most desktop tests start from.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Desktop, until } from "../desktop.js";

export const DELETE = "Claude Code: Delete a file?";

/** A desktop with the app in its tray, and two files to lose. */
export async function inTray(t, options) {
  const desktop = await Desktop.start({ t, ...options });
  for (const name of ["notes.txt", "plans.txt"]) desktop.write(name, `The only copy of ${name}\n`);
  return { desktop, ...(await desktop.startApp(["--background"])) };
}

/** Proposes a call as Claude Code does, and waits for its card. `hook` is the waiting process. */
export async function propose(desktop, call, { args = [], ...fields } = {}) {
  const before = (await desktop.pending()).map(({ id }) => id);
  const hook = desktop.sayso(["hook", "claude-code", ...args], { input: desktop.hookInput(call, fields) });
  const card = await until("the request", async () => {
    assert.ok(!hook.over, `The hook didn't wait: ${JSON.stringify(hook.output)}`);
    return (await desktop.pending()).find(({ id }) => !before.includes(id));
  });
  return { hook, ...card, title: `${card.bot}: ${card.question}` };
}

/** Clicks a request's notification, and returns the page once it shows that request. */
export async function open(desktop, request) {
  await desktop.notifications.click(request.title);
  const page = await desktop.page();
  await page.atRequest(request.id);
  return page;
}

/** What the hook told the agent. */
export async function reply({ hook }) {
  await until("the hook to answer", () => hook.over);
  return JSON.parse((await hook).stdout).hookSpecificOutput;
}

/** "allow" or "deny" */
export const decision = async (request) => (await reply(request)).permissionDecision;

/** Gives a wrong answer time to land, and checks that none did. */
export async function stillWaits(desktop, ...requests) {
  await sleep(1500);
  const waiting = (await desktop.pending()).map(({ id }) => id);
  assert.deepEqual(
    waiting,
    requests.map(({ id }) => id),
  );
}

/** Another program's window, holding the keyboard. `typed()` is the text that reached it. */
export async function editor(desktop) {
  const xev = desktop.spawn("xev", ["-name", "Editor", "-geometry", "200x100+0+0", "-event", "keyboard"]);
  const window = await desktop.window("Editor");
  await desktop.xdotool("windowactivate", "--sync", window);
  const presses = () => xev.output.stdout.split("\n\n").filter((event) => event.includes("KeyPress"));
  return {
    hasFocus: async () => (await desktop.xdotool("getactivewindow")) === window,
    typed: () =>
      presses()
        .map((event) => /XLookupString gives 1 bytes: \(\w+\) "([^]?)"/.exec(event)?.[1] ?? "")
        .join(""),
  };
}
