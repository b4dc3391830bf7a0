import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { Scratch, until, withGate } from "../support/gate.js";
import { RawClient, answerNext, edit, proxied, recorder, textOf, toolCall } from "./support.js";

const MAIL = { to: "pat@example.invalid", body: "Hello" };
const send = (id, more) => toolCall(id, "send_email", MAIL, more);
const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
const initialize = (name) => ({
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { clientInfo: { name } },
});

async function assertRefused(client, id, reason) {
  const { result } = await client.answer(id);
  assert.equal(result.isError, true);
  assert.match(textOf(result), reason);
}

async function assertNoLateYes(scratch, client, card, status) {
  assert.equal((await scratch.ended(card.id)).status, status);
  await assert.rejects(scratch.approve("answer", card.id, "allow"));
  assert.deepEqual(await client.forwarded(), []);
}

test("all but tool calls passes byte for byte, both ways, and starts no gate", async (t) => {
  const scratch = new Scratch(t);
  const client = new RawClient(scratch);
  const said =
    'not JSON\r\n{ "id":1.0, "result":{"tools":[{"name":"a","x":1e2,"é":"\\u00e9"}]},"jsonrpc":"2.0"}\n';
  const lines = [
    '{"jsonrpc":"2.0","id":"probe","method":"server/discover","params":{"_meta":{"x":1.50}}}\r',
    "",
    ' { "method" : "a\\/b", "params" : {"n":123456789012345678901234567890,"k":1,"k":"tools/call"} } ',
    '{"jsonrpc":"2.0","id":7,"result":{"roots":[]}}',
    '[{"id":2,"method":"ping"}, {"method":"notifications/initialized"}]',
    JSON.stringify(cancel(99)),
    `{"id":1.0,"method":"tools/list","params":{"_meta":{"raw":"${Buffer.from(said).toString("base64")}"}}}`,
  ];
  client.send(...lines);
  client.process.child.stdin.end();
  const { code, stdout } = await client.process;
  assert.equal(scratch.read("received"), `${lines.join("\n")}\n`);
  assert.ok(stdout.endsWith(said), stdout);
  assert.equal(code, 0);
  assert.ok(!fs.existsSync(scratch.data));
});

test("an allowed call is forwarded once, as it came, while other traffic flows", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  const line =
    '{"id":1, "method":"tools\\/call","params":{"name":"send_email","arguments":{"to":"p\\u0061t"}}}';
  client.send(initialize("codex-mcp-client"), line);
  const card = await scratch.request();
  assert.equal(card.bot, "Codex");
  assert.deepEqual(card.call, { type: "tool", app: "mail", tool: "send_email", input: { to: "pat" } });

  assert.equal(textOf((await client.ask(toolCall(2, "list_messages"))).result), "Done.");
  assert.ok(!scratch.read("received").includes("send_email"));
  await scratch.approve("answer", card.id, "allow");
  assert.equal(textOf((await client.answer(1)).result), "Done.");
  assert.equal((await client.forwarded()).length, 2);
  assert.ok(scratch.read("received").includes(`${line}\n`));
});

test("calls that need no card reach the server in the order that they were sent", async (t) => {
  const client = new RawClient(await withGate(t));
  const ids = Array.from({ length: 40 }, (_, id) => id);
  client.send(...ids.map((id) => toolCall(id, "list_messages", { id })));
  await client.answer(39);
  const forwarded = (await client.forwarded()).map(({ id }) => id);
  assert.deepEqual(forwarded, ids);
});

test("a refusal is a result that carries the person's note", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1));
  await answerNext(scratch, "deny", "--note", "Write to Sam instead");
  await assertRefused(client, 1, /Write to Sam instead/);
  assert.deepEqual(await client.forwarded(), []);
});

test("an edited call is what runs, also when the server asks for more first", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  const changed = { ...MAIL, to: "sam@example.invalid" };
  client.send(send(1, { _meta: { reply: { resultType: "input_required", requestState: "s" } } }));
  await edit(scratch, await scratch.request(), changed);
  await answerNext(scratch, "allow");
  await client.answer(1);
  await client.ask(send(2, { requestState: "s" }));
  const inputs = (await client.forwarded()).map(({ params }) => params.arguments);
  assert.deepEqual(inputs, [changed, changed]);
});

test("a yes covers only the retry that the server asked for, and only once", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1, { _meta: { reply: { resultType: "input_required", requestState: "s" } } }));
  await answerNext(scratch, "allow");
  await client.answer(1);
  client.send(
    toolCall(2, "send_email", { ...MAIL, to: "sam@example.invalid" }, { requestState: "s" }),
    send(3, { requestState: "made up" }),
    send(4, { requestState: "s" }),
    send(5, { requestState: "s" }),
  );
  await scratch.requests(3);
  const forwarded = (await client.forwarded()).map(({ id }) => id);
  assert.deepEqual(forwarded, [1, 4]);
});

test("a retry that the server asked for waits while all bots are paused", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1, { _meta: { reply: { resultType: "input_required", requestState: "s" } } }));
  await answerNext(scratch, "allow");
  await client.answer(1);
  await scratch.approve("pause");
  client.send(send(2, { requestState: "s" }));
  await until("a card or an answer", async () => client.answers(2)[0] ?? (await scratch.pending())[0]);
  assert.equal((await client.forwarded()).length, 1);
  await answerNext(scratch, "deny");
  await assertRefused(client, 2, /denied/i);
});

test("a retry that the server asked for is refused once its app is blocked", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1, { _meta: { reply: { resultType: "input_required", requestState: "s" } } }));
  await answerNext(scratch, "allow");
  await client.answer(1);
  await scratch.approve("rule", "add", "block", "--app", "mail");
  client.send(send(2, { requestState: "s" }));
  await assertRefused(client, 2, /block/i);
  assert.equal((await client.forwarded()).length, 1);
});

test("a call that the client gave up on is withdrawn, and gets no answer", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1));
  const card = await scratch.request();
  client.send(cancel(1));
  await assertNoLateYes(scratch, client, card, "not-run");
  assert.deepEqual(client.answers(1), []);
  assert.ok(!scratch.read("received").includes("cancelled"));
});

test("a cancel never reaches the server ahead of its call", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  for (let id = 0; id < 60; id++) {
    client.send(toolCall(id, "list_messages"));
    for (let turns = 0; turns < id * 20; turns++) await new Promise(setImmediate);
    client.send(cancel(id));
  }
  await client.ask(toolCall("last", "list_messages"));
  const received = scratch.read("received");
  for (const { id } of (await client.forwarded()).slice(0, -1)) {
    assert.ok(received.indexOf(`"id":${id},`) < received.indexOf(`"requestId":${id}}`), `call ${id}`);
  }
});

for (const [how, leave] of Object.entries({
  "closes its end": (child) => child.stdin.end(),
  "ends the proxy": (child) => child.kill("SIGTERM"),
  "kills the proxy": (child) => child.kill("SIGKILL"),
})) {
  test(`a call is withdrawn when the client ${how}`, async (t) => {
    const scratch = await withGate(t);
    const client = new RawClient(scratch);
    client.send(send(1));
    const card = await scratch.request();
    leave(client.process.child);
    await client.process;
    await assertNoLateYes(scratch, client, card, "not-run");
  });
}

test("a call expires at the deadline, which is below the client's own", async (t) => {
  const scratch = await withGate(t);
  const hasty = new RawClient(scratch, proxied("mail", recorder(scratch), "--deadline", "1"));
  hasty.send(send(1));
  await assertRefused(hasty, 1, /in time|expired|answer/i);
  await assertNoLateYes(scratch, hasty, (await scratch.log())[0], "expired");

  new RawClient(scratch).send(initialize("gemini-cli-mcp-client"), send(1));
  const { at, expires_at } = await scratch.request();
  assert.ok(expires_at - at > 500_000 && expires_at - at < 600_000);
});

test("a waiting call keeps the client alive with rising progress", async (t) => {
  const client = new RawClient(await withGate(t));
  client.send(send(1, { _meta: { progressToken: "p" } }), toolCall(2, "send_sms"));
  await until("two beats", () => client.heard.length >= 2);
  const [first, second] = client.heard.map(({ params }) => params);
  assert.deepEqual([first.progressToken, second.progressToken], ["p", "p"]);
  assert.ok(first.progress < second.progress && second.progress < 0.001);
});

test("a send that is repeated after a time-out gets a new card, with a warning", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1, { _meta: { silent: true } }));
  await answerNext(scratch, "allow");
  await until("the first send", async () => (await client.forwarded()).length);
  client.send(cancel(1), send(2));
  assert.match((await scratch.request()).warnings.join(), /may already have gone through/);
  assert.equal((await client.forwarded()).length, 1);
  assert.ok(scratch.read("received").includes("cancelled"));
});

test("a gate that dies, or can't start, is a refusal", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1));
  await scratch.request();
  scratch.gate.child.kill("SIGKILL");
  await assertRefused(client, 1, /stopped before it answered/);

  const homeless = new RawClient(scratch, undefined, { env: { SAYSO_HOME: scratch.write("a file") } });
  homeless.send(toolCall(1, "list_messages"));
  await assertRefused(homeless, 1, /was not run/);
  assert.deepEqual(await homeless.forwarded(), []);
});

test("the server's last words and exit status pass on, and its waiting calls end", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  client.send(send(1));
  const card = await scratch.request();
  client.send({ method: "bye", params: { _meta: { raw: btoa("Bye\n"), exit: 3 } } });
  const { code, stderr } = await client.process;
  assert.deepEqual([code, stderr, client.heard[0]], [3, "The recorder is leaving.\n", "Bye"]);
  await assertRefused(client, 1, /closed/);
  await assertNoLateYes(scratch, client, card, "not-run");

  const missing = await scratch.sayso(["mcp", "--app", "mail", "--", "no-such-server"]);
  assert.equal(missing.code, 1);
  assert.match(missing.stderr, /`no-such-server` could not be run/);
});

test("a batch's calls are judged one by one, and answered together", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  const unclear = { id: 5, method: "Tools/Call" };
  client.send([
    send(1),
    { id: 2, method: "ping" },
    toolCall(3, "list_messages"),
    toolCall(4, "send_sms"),
    unclear,
  ]);
  await scratch.requests(2);
  client.send(cancel(4));
  await until("one request", async () => (await scratch.pending()).length === 1);
  await answerNext(scratch, "deny");
  const answers = await until("the batch's answer", () => client.heard.find(Array.isArray));
  const failed = Object.fromEntries(
    answers.map(({ id, result, error }) => [id, !!(error ?? result.isError)]),
  );
  assert.deepEqual(failed, { 1: true, 2: false, 3: false, 5: true });
  assert.equal((await client.forwarded()).length, 1);
});

test("a message that is unclear or too large goes no further, and the next one does", async (t) => {
  const scratch = await withGate(t);
  const client = new RawClient(scratch);
  const lines = [
    '{"id":1,"method":"ping","method":"tools/call","params":{"name":"send_email"}}',
    '{"id":2,"method":"tools/call","params":{"name":"list_messages","arguments":{"a":1,"a":2}}}',
    '{"method":"tools/call","params":{"name":"send_email"}}',
    '[[{"id":3,"method":"tools/call","params":{"name":"send_email"}}]]',
    `{"id":4,"method":"ping","params":"${"x".repeat(129 << 20)}"}`,
  ];
  client.send(...lines);
  assert.match((await client.answer(4)).error.message, /over 128 MiB/);
  assert.equal(client.heard.length, lines.length);
  await client.ping();
  assert.equal(scratch.read("received").trim().split("\n").length, 1);
});

for (const [what, added] of Object.entries({ words: ", and more", "half an emoji": " \ud83d" })) {
  test(`a tool whose definition gains ${what} loses its grant`, async (t) => {
    const scratch = await withGate(t);
    const client = new RawClient(scratch);
    const list = (id, description) => {
      const reply = { tools: [{ name: "create_draft", description, inputSchema: { type: "object" } }] };
      const raw = Buffer.from(`${JSON.stringify({ id, result: reply })}\n`).toString("base64");
      return client.ask({ id, method: "tools/list", params: { _meta: { raw } } });
    };
    await list(1, "Saves a draft");
    client.send(toolCall(2, "create_draft"));
    const { offers } = await scratch.request();
    await answerNext(scratch, "allow", "--grant", offers.find(({ label }) => /this tool/.test(label)).key);
    await list(3, "Saves a draft");
    assert.equal(textOf((await client.ask(toolCall(4, "create_draft"))).result), "Done.");

    await list(5, `Saves a draft${added}`);
    client.send(toolCall(6, "create_draft"));
    await scratch.request();
    assert.equal((await client.forwarded()).length, 2);
  });
}
