import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import test from "node:test";
import { startBus } from "../support/desktop/bus.js";
import { Scratch, until, withGate } from "../support/gate.js";
import { Authority, everythingOverHttp, modernOverHttp } from "./servers/http.js";
import {
  RawClient,
  answerNext,
  assertEverythingPasses,
  assertOneCardForARetry,
  connect,
  listen,
  ownBus,
  remote,
  textOf,
} from "./support.js";

const SUM = { name: "get-sum", arguments: { a: 1, b: 2 } };
const clientInfo = { name: "Tester", version: "1" };
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
};

test("the reference server over HTTP", async (t) => {
  const { url } = await everythingOverHttp(t);
  await assertEverythingPasses(t, await withGate(t), remote("everything", url));
});

test("a server on the 2026-07-28 revision over HTTP", async (t) => {
  await assertOneCardForARetry(t, await withGate(t), remote("chat", await modernOverHttp(t)));
});

test("a new client falls back to an older server, and a denied call is never posted", async (t) => {
  const scratch = await withGate(t);
  const server = await everythingOverHttp(t, { enableJsonResponse: true });
  const client = await connect(t, scratch, remote("everything", server.url), {
    versionNegotiation: { mode: "auto" },
  });
  const toggled = client.callTool({ name: "toggle-simulated-logging" });
  await answerNext(scratch, "deny");
  assert.equal((await toggled).isError, true);
  assert.deepEqual(server.calls(), []);
  await client.close();
  await until("the session's end", () => server.requests.some(({ method }) => method === "DELETE"));
});

test("a call outlives its session, and is carried out once", async (t) => {
  const server = await everythingOverHttp(t);
  const client = await connect(t, await withGate(t), remote("everything", server.url));
  await client.listTools();
  server.sessions.clear();
  assert.match(textOf(await client.callTool(SUM)), /3/);
  assert.equal(server.calls().length, 1);
});

test("a call whose connection breaks is not posted again, and the model is told", async (t) => {
  let posts = 0;
  const guard = (app) =>
    app.use((request, _, next) =>
      request.body?.method === "tools/call" ? request.socket.destroy(void posts++) : next(),
    );
  const { url } = await everythingOverHttp(t, { guard });
  const client = await connect(t, await withGate(t), remote("everything", `${url}?key=hunter2`));
  await assert.rejects(
    client.callTool(SUM),
    ({ message }) => /may or may not/.test(message) && !message.includes("hunter2"),
  );
  await client.listTools();
  assert.equal(posts, 1);
});

test("a call that shares its id with another request is not posted twice", async (t) => {
  const posted = [];
  const guard = (app) =>
    app.use(({ body }, _, next) => {
      posted.push(body?.method);
      // Keeps the messages that follow in the queue.
      setTimeout(next, body?.method === "initialize" ? 1500 : 0);
    });
  const { url } = await everythingOverHttp(t, { guard });
  const client = new RawClient(await withGate(t), remote("everything", url));
  client.send(
    INITIALIZE,
    { jsonrpc: "2.0", method: "notifications/initialized" },
    { jsonrpc: "2.0", id: 1, method: "ping" },
    { jsonrpc: "2.0", id: 1, method: "tools/call", params: SUM },
  );
  await until("both to be dealt with", async () => (await client.scratch.log())[0] && client.answers(1)[0]);
  await client.ping();
  await client.ping();
  assert.ok(posted.filter((method) => method === "tools/call").length <= 1, String(posted));
  assert.equal(posted.filter((method) => method === "ping").length, 3);
});

test("fields that no revision knows pass both ways", async (t) => {
  const result = { tools: [{ name: "a", inputSchema: { type: "object" }, novel: [1] }], novel: 0.1 };
  const guard = (app) =>
    app.use(({ body }, response, next) =>
      body?.method === "tools/list"
        ? response.json({ jsonrpc: "2.0", id: body.id, result: { ...result, echo: body.params } })
        : next(),
    );
  const client = new RawClient(
    new Scratch(t),
    remote("everything", (await everythingOverHttp(t, { guard })).url),
  );
  await client.ask(INITIALIZE);
  client.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  const params = { novel: true };
  assert.deepEqual((await client.ask({ jsonrpc: "2.0", id: 1, method: "tools/list", params })).result, {
    ...result,
    echo: params,
  });
});

test("headers go to their server, and follow no redirect to another", async (t) => {
  const scratch = new Scratch(t);
  const server = await everythingOverHttp(t);
  const options = [
    "--header",
    "X-A: a",
    "--header-env",
    "X-B",
    "--header-env",
    "X-C=C",
    "--bearer-env",
    "TOKEN",
  ];
  const env = { "X-B": "b", C: "c", TOKEN: "t" };
  const away = await listen(
    t,
    http.createServer((_, response) => response.writeHead(307, { location: server.url.href }).end()),
  );
  await assert.rejects(
    connect(t, scratch, remote("everything", `http://127.0.0.1:${away}`, ...options), { env }),
  );
  assert.deepEqual(server.requests, []);

  await connect(t, scratch, remote("everything", server.url, ...options), { env });
  const { headers } = server.requests[0];
  assert.deepEqual(
    ["x-a", "x-b", "x-c", "authorization"].map((name) => headers[name]),
    ["a", "b", "c", "Bearer t"],
  );
});

/** A real Secret Service on a private bus, and a browser that opens nothing. */
async function addKeyring(t, scratch) {
  const bus = await startBus(scratch);
  t.after(() => bus.client.connection.end());
  fs.chmodSync(scratch.write("bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/project/opened"\n'), 0o755);
  Object.assign(scratch.env, {
    DBUS_SESSION_BUS_ADDRESS: bus.address,
    PATH: `${scratch.path("bin")}:${scratch.env.PATH}`,
  });
  scratch.spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], {
    input: "dummy",
  });
  await until("the keyring", () => bus.ask("NameHasOwner", "s", "org.freedesktop.secrets"));
  return async () => (await scratch.spawn("secret-tool", ["lookup", "service", "Sayso"])).stdout;
}

async function startLogin(scratch, command) {
  const login = scratch.sayso([...command.slice(1), "--login"]);
  const opened = () => scratch.exists("opened") && scratch.read("opened");
  const page = await until(
    "the login page",
    () => opened() || (login.over && assert.fail(login.output.stderr)),
  );
  return { login, page: new URL(page) };
}

test("OAuth: logging in, the keyring, renewal by two proxies, logging out", async (t) => {
  const scratch = await withGate(t);
  const stored = await addKeyring(t, scratch);
  const authority = new Authority();
  const command = remote("everything", (await everythingOverHttp(t, authority)).url);
  await assert.rejects(connect(t, scratch, command), /needs you to log in.*--login/);

  const { login, page } = await startLogin(scratch, command);
  assert.equal(page.searchParams.get("code_challenge_method"), "S256");
  assert.equal((await fetch(`${page.searchParams.get("redirect_uri")}?code=x&state=wrong`)).status, 404);
  assert.match(await (await fetch(page)).text(), /logged in/);
  assert.equal((await login).code, 0);
  const [token] = authority.refreshTokens.keys();
  assert.ok((await stored()).includes(token));
  assert.equal((await scratch.spawn("grep", ["-rq", "-D", "skip", token, scratch.root])).code, 1);

  const clients = await Promise.all([1, 2].map(() => connect(t, scratch, command)));
  authority.tokens.clear();
  for (const sum of await Promise.all(clients.map((client) => client.callTool(SUM))))
    assert.match(textOf(sum), /3/);
  assert.ok(!(await stored()).includes(token));

  await scratch.succeed([...command.slice(1), "--logout"]);
  assert.equal(await stored(), "");
  await assert.rejects(connect(t, scratch, command), /needs you to log in/);
});

test("OAuth: a login that is refused, or that has no keyring, says why", async (t) => {
  const scratch = new Scratch(t);
  const command = remote("everything", (await everythingOverHttp(t, new Authority())).url);
  assert.match(
    (await scratch.sayso([...command.slice(1), "--login"], { env: ownBus(scratch) })).stderr,
    /keyring can't be used/,
  );

  const stored = await addKeyring(t, scratch);
  const { login, page } = await startLogin(scratch, command);
  await fetch(
    `${page.searchParams.get("redirect_uri")}?error=access_denied&state=${page.searchParams.get("state")}`,
  );
  assert.match((await login).stderr, /refused the login: access_denied/);
  assert.equal(await stored(), "");
});
