// Silence is never a yes: deadlines, agents that give up, and an app that goes away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { terminate } from "../support/desktop.js";
import { decision, inTray, open, propose } from "../support/desktop/stage.js";

/** The answer that Allow once sends, as from a card that hasn't caught up. */
async function lateAllow(page, { id, revision }) {
  const command = { type: "answer", request: { id, revision }, answer: { type: "allow-once" } };
  const { failure } = await page.invoke("command", { command });
  assert.equal(failure.code, "ended");
  assert.match(failure.message, /ran nothing/);
}

test("a request left alone is refused, withdrawn and marked Expired, and a late yes runs nothing", async (t) => {
  const { desktop } = await inTray(t);
  const request = await propose(desktop, "npm publish", { args: ["--deadline", "4"] });

  assert.equal(await decision(request), "deny");
  await desktop.notifications.none();
  assert.deepEqual(
    desktop.notifications.raised().map(({ title }) => title),
    [request.title],
  );
  const { status, ending } = await desktop.ended(request.id);
  assert.deepEqual([status, ending.by], ["expired", null]);

  await desktop.app([`sayso://request/${request.id}`]);
  const page = await desktop.page();
  await page.shows("Expired");
  assert.equal(await page.request(), undefined);
  await lateAllow(page, request);
});

test("when the agent gives up, its card is retired and a late yes runs nothing", async (t) => {
  const { desktop } = await inTray(t);
  const run = desktop.sayso(["run", "--bot", "Scout", "--", "rm", "notes.txt"]);
  const request = await desktop.request();
  const page = await open(desktop, { id: request.id, title: "Scout: Delete a file?" });
  await page.pointAt("Allow once");

  await terminate(run);
  await page.shows("Not run");
  await desktop.xdotool("click", 1);
  await lateAllow(page, request);
  assert.ok(desktop.exists("notes.txt"));
});

test("one yes covers one send: the same call again gets a new card", async (t) => {
  const { desktop } = await inTray(t);
  const call = { name: "mcp__mail__send_email", input: { to: "pat@example.invalid", body: "Hello" } };
  const first = await propose(desktop, call);
  const page = await open(desktop, first);
  await page.click("Send");
  assert.equal(await decision(first), "allow");

  await page.atRequest((await propose(desktop, call)).id);
});

for (const [how, stop] of Object.entries({
  "is quit from the tray": ({ desktop }) => desktop.tray.choose("Quit"),
  "is told to stop": ({ app }) => app.child.kill("SIGTERM"),
  crashes: ({ app }) => app.child.kill("SIGKILL"),
})) {
  test(`a waiting request is refused when the app ${how}, and is Not run after a restart`, async (t) => {
    const { desktop, app } = await inTray(t);
    const request = await propose(desktop, "rm notes.txt");
    await desktop.notifications.titled(request.title);

    await stop({ desktop, app });
    assert.equal(await decision(request), "deny");
    if ((await app).code === 0) await desktop.notifications.none();
    else assert.equal(how, "crashes");

    await desktop.startApp(["--background"]);
    assert.equal((await desktop.ended(request.id)).status, "not-run");
  });
}
