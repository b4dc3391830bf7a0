// Answers beyond Allow once and Deny, and connected apps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decision, inTray, open, propose, reply } from "../support/desktop/stage.js";

const mail = (body) => ({ name: "mcp__gmail__send_email", input: { to: "pat@example.invalid", body } });

test("a grant from the More menu covers the next such command and no delete, until it is revoked", async (t) => {
  const { desktop } = await inTray(t);
  const first = await propose(desktop, "ls");
  const page = await open(desktop, first);
  await page.click("Allow once");
  await decision(first);

  const second = await propose(desktop, "cargo test --lib");
  await page.atRequest(second.id);
  await page.click("More");
  await page.click("Always allow this command");
  assert.equal(await decision(second), "allow");
  const hook = desktop.sayso(["hook", "claude-code"], { input: desktop.hookInput("cargo test totals") });
  assert.equal(await decision({ hook }), "allow");
  await propose(desktop, "cargo test && rm notes.txt", { session_id: "another" });

  await page.click("Claude Code");
  await page.shows("Always allowed actions");
  await page.click("Preview change");
  await page.shows("2 would have asked");
  await page.click("Revoke");
  await page.shows("Revoke this?");
  await page.click("Revoke");
  await page.shows("None yet");
  await propose(desktop, "cargo test totals");
});

test("a mail is discarded with a note, and the next draft is sent", async (t) => {
  const { desktop } = await inTray(t);
  const draft = await propose(desktop, mail("Oi"));
  assert.equal(draft.title, "Claude Code: Send email with Gmail?");
  const page = await open(desktop, draft);
  await page.click("Discard");
  await page.shows("What should change?");
  await desktop.xdotool("type", "Be polite\r");
  assert.equal(await decision(draft), "deny");
  assert.match((await reply(draft)).permissionDecisionReason, /Be polite/);

  const polite = await propose(desktop, mail("Dear Pat"));
  await page.atRequest(polite.id);
  await page.shows("Dear Pat", "[data-request]");
  await page.click("Send");
  assert.equal(await decision(polite), "allow");
});

test("the window previews putting an agent's server behind Sayso, does it, and restores the file", async (t) => {
  const { desktop } = await inTray(t);
  const before = '{\n  "mcpServers": { "notes": { "command": "notes-server" } }\n}\n';
  const settings = desktop.write("../.claude.json", before);
  await desktop.app();
  const page = await desktop.page();
  const { value: state } = await page.invoke("desktop", { intent: { type: "refresh" } });
  const [{ key }] = state.app_servers.servers;
  const switched = (behind_sayso) => ({ intent: { type: "switch-app-server", key, behind_sayso } });

  assert.match((await page.invoke("preview", switched(true))).value, /^\+.*sayso/m);
  assert.equal(desktop.read(settings), before);
  assert.ok((await page.invoke("desktop", switched(true))).value.app_servers.servers[0].behind_sayso);
  await page.invoke("desktop", switched(false));
  assert.equal(desktop.read(settings), before);
});
