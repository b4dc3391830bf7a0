// Real servers behind Sayso, with the official SDK as their client.

import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { startClaude } from "../support/agent.js";
import { firstLine } from "../support/desktop/processes.js";
import { jsonLines, until, withGate } from "../support/gate.js";
import {
  EVERYTHING,
  FILESYSTEM,
  MODERN,
  answerNext,
  assertEverythingPasses,
  assertOneCardForARetry,
  connect,
  edit,
  proxied,
  python,
  textOf,
  writeHome,
} from "./support.js";

test("the reference server", async (t) => {
  await assertEverythingPasses(t, await withGate(t), proxied("everything", EVERYTHING));
});

test("a server on the 2026-07-28 revision", async (t) => {
  await assertOneCardForARetry(t, await withGate(t), proxied("chat", MODERN));
});

test("files: reading goes ahead, writing asks and can be undone", async (t) => {
  const scratch = await withGate(t);
  const notes = scratch.write("notes.txt", "old\n");
  const client = await connect(t, scratch, proxied("filesystem", [...FILESYSTEM, scratch.project]));
  await client.listTools();
  assert.equal(
    textOf(await client.callTool({ name: "read_text_file", arguments: { path: notes } })),
    "old\n",
  );

  const written = client.callTool({ name: "write_file", arguments: { path: notes, content: "new\n" } });
  assert.deepEqual((await scratch.request()).kinds.toSorted(), ["change-files", "this-pc"]);
  assert.equal(scratch.read(notes), "old\n");
  const { id } = await answerNext(scratch, "allow");
  await written;
  assert.equal(scratch.read(notes), "new\n");

  await client.close();
  await scratch.approve("undo", id);
  await answerNext(scratch, "allow");
  await until("the old text", () => scratch.read(notes) === "old\n");
});

test("files: 10 MB passes whole, in both directions", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("level", "--bot", "Tester", "approve-for-me");
  const client = await connect(t, scratch, proxied("filesystem", [...FILESYSTEM, scratch.project]));
  const file = { path: scratch.path("large.txt"), content: 'é"\\\n12345'.repeat(77e4) };
  await client.callTool({ name: "write_file", arguments: file });
  assert.ok(scratch.read(file.path) === file.content);
  assert.ok(
    textOf(await client.callTool({ name: "read_text_file", arguments: { path: file.path } })) ===
      file.content,
  );
});

test("git: looking goes ahead, and only an allowed commit is made", async (t) => {
  const scratch = await withGate(t);
  const git = async (...args) => (await scratch.spawn("git", args)).stdout;
  writeHome(scratch, ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
  scratch.write("notes.txt", "Notes\n");
  await git("init");
  await git("add", ".");
  const client = await connect(
    t,
    scratch,
    proxied("git", [python("git", "mcp-server-git"), "-r", scratch.project]),
  );
  const call = (name, more) => client.callTool({ name, arguments: { repo_path: scratch.project, ...more } });
  await client.listTools();
  assert.match(textOf(await call("git_status")), /notes\.txt/);

  for (const [message, ...answer] of [
    ["Vague", "deny", "--note", "Say why"],
    ["Add notes", "allow"],
  ]) {
    const committed = call("git_commit", { message });
    await answerNext(scratch, ...answer);
    await committed;
  }
  assert.equal(await git("log", "--format=%s"), "Add notes\n");
});

async function mailServer(scratch) {
  const smtp = scratch.spawn(python("mail", "python"), [path.join(import.meta.dirname, "servers/smtp.py")]);
  const printed = () => jsonLines(smtp.output.stdout.replace(/[^\n]*$/, ""));
  const { port } = JSON.parse(await firstLine(smtp));
  const settings = {
    ACCOUNT_NAME: "work",
    EMAIL_ADDRESS: "me@example.invalid",
    PASSWORD: "dummy",
    IMAP_HOST: "127.0.0.1",
    IMAP_PORT: port,
    SMTP_HOST: "127.0.0.1",
    SMTP_PORT: port,
    SMTP_SSL: false,
    SAVE_TO_SENT: false,
    ALLOWED_RECIPIENTS: "pat@example.invalid,sam@example.invalid,list@example.invalid",
  };
  const env = Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [`MCP_EMAIL_SERVER_${key}`, `${value}`]),
  );
  return {
    command: python("mail", "mcp-email-server"),
    args: ["stdio"],
    env,
    delivered: () => printed().slice(1),
  };
}

const MAIL = { account_name: "work", recipients: ["pat@example.invalid"], subject: "Figures", body: "Hello" };

test("mail: the card shows all that will go out, and only that is delivered", async (t) => {
  const scratch = await withGate(t);
  await scratch.approve("level", "--bot", "Tester", "approve-for-me");
  const { command, args, env, delivered } = await mailServer(scratch);
  const client = await connect(t, scratch, proxied("gmail", [command, ...args]), { env });
  await client.listTools();
  const body = Array.from({ length: 200 }, (_, line) => `Line ${line + 1} of the report.`).join("\n");
  const mail = {
    ...MAIL,
    bcc: ["list@example.invalid"],
    body,
    attachments: [scratch.write("figures.csv", "1,2\n")],
  };

  const discarded = client.callTool({ name: "send_email", arguments: mail });
  const card = await until("the preview", async () => (await scratch.pending()).find((card) => card.preview));
  assert.equal(card.question, "Send email with Gmail?");
  const shown = JSON.stringify(card.preview);
  for (const detail of ["pat@example.invalid", "list@example.invalid", "figures.csv", JSON.stringify(body)]) {
    assert.ok(shown.includes(detail), `${detail} in ${shown}`);
  }
  await answerNext(scratch, "deny", "--note", "Not yet");
  assert.equal((await discarded).isError, true);

  const sent = client.callTool({ name: "send_email", arguments: mail });
  await edit(scratch, await scratch.request(), { ...mail, recipients: ["sam@example.invalid"] });
  await answerNext(scratch, "allow");
  const result = await sent;
  assert.ok(!result.isError, textOf(result));
  await until("the mail", () => delivered().length);
  assert.deepEqual(
    delivered().map(({ to }) => to),
    [["sam@example.invalid", "list@example.invalid"]],
  );
  assert.match(delivered()[0].content, /figures\.csv/);
});

test("mail: a send that the client timed out on is never delivered", async (t) => {
  const scratch = await withGate(t);
  const { command, args, env, delivered } = await mailServer(scratch);
  const client = await connect(t, scratch, proxied("gmail", [command, ...args]), { env });
  await assert.rejects(
    client.callTool({ name: "send_email", arguments: MAIL }, { timeout: 2000 }),
    /timed out/,
  );
  const [{ id }] = await scratch.log();
  assert.equal((await scratch.ended(id)).status, "not-run");
  await assert.rejects(scratch.approve("answer", id, "allow"));
  await client.listTools();
  assert.deepEqual(delivered(), []);
});

test("Claude Code, with both its hook and the proxy, raises one card for a send", async (t) => {
  const scratch = await withGate(t);
  const { delivered, ...server } = await mailServer(scratch);
  writeHome(scratch, ".claude.json", JSON.stringify({ mcpServers: { "work mail": server } }));
  await scratch.succeed(["connect", "claude-code"]);
  await scratch.succeed(["apps", "connect", "work mail"]);
  const { turn, model } = await startClaude(t, scratch, [
    { name: "mcp__work_mail__send_email", input: MAIL },
  ]);
  const card = await Promise.race([scratch.request(), turn.then(() => assert.fail(model.results.join()))]);
  await edit(scratch, card, { ...MAIL, recipients: ["sam@example.invalid"] });
  await answerNext(scratch, "allow");
  await until("the turn to end", async () => {
    assert.deepEqual(await scratch.pending(), []);
    return turn.over;
  });
  assert.deepEqual(
    delivered().map(({ to }) => to),
    [["sam@example.invalid"]],
    model.results.join(),
  );
  assert.equal((await scratch.log()).length, 1);
});
