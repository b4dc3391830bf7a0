// Clients and servers for the two ends of `sayso mcp`.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { PASSPHRASE, SAYSO, until } from "../support/gate.js";

const ROOT = path.resolve(import.meta.dirname, "../..");
const npmServer = (name) => [process.execPath, path.join(ROOT, "node_modules/.bin", name)];
const ownServer = (name) => [process.execPath, path.join(import.meta.dirname, "servers", name)];

export const FILESYSTEM = npmServer("mcp-server-filesystem");
export const EVERYTHING = npmServer("mcp-server-everything");
export const MODERN = ownServer("modern.js");
export const python = (environment, program) => path.join(ROOT, ".tools", environment, "bin", program);
export const recorder = (scratch) => [...ownServer("recorder.js"), scratch.path("received")];
export const proxied = (app, server, ...options) => [SAYSO, "mcp", "--app", app, ...options, "--", ...server];
export const remote = (app, url, ...options) => [
  SAYSO,
  "mcp",
  "--app",
  app,
  "--url",
  String(url),
  ...options,
];

export const textOf = (result) => result.content.map((block) => block.text).join("\n");
export const toolCall = (id, name, input = {}, more = {}) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: input, ...more },
});

/** Keeps the proxy from looking for the keyring of whoever runs the tests. */
export const ownBus = (scratch) => ({
  DBUS_SESSION_BUS_ADDRESS: `unix:path=${path.join(scratch.root, "bus")}`,
});

/** The official SDK's client, connected to a command. */
export async function connect(t, scratch, [command, ...args], { env, name = "Tester", ...options } = {}) {
  const client = new Client({ name, version: "1" }, options);
  t.after(() => client.close());
  const place = { cwd: scratch.project, env: { ...scratch.env, ...ownBus(scratch), ...env } };
  await client.connect(
    new StdioClientTransport({ command, args, stderr: "ignore", maxBufferSize: 64 << 20, ...place }),
  );
  return client;
}

/** A client that says exactly what a test tells it to. */
export class RawClient {
  heard = [];
  #pings = 0;

  constructor(scratch, [command, ...args] = proxied("mail", recorder(scratch)), { env } = {}) {
    this.scratch = scratch;
    this.process = scratch.spawn(command, args, { input: null, env: { ...ownBus(scratch), ...env } });
    this.process.child.stdout.on("data", () => {
      const lines = this.process.output.stdout.split("\n").slice(this.heard.length, -1);
      this.heard.push(...lines.map(parsed));
    });
  }

  /** Sends all in one write. */
  send(...messages) {
    const lines = messages.map((message) =>
      typeof message === "string" ? message : JSON.stringify(message),
    );
    this.process.child.stdin.write(`${lines.join("\n")}\n`);
  }

  answers(id) {
    return this.heard.filter((message) => message.id === id && !message.method);
  }

  answer(id) {
    return until(`the answer to ${id}`, () => this.answers(id)[0]);
  }

  ask(message) {
    this.send(message);
    return this.answer(message.id);
  }

  /** Once this returns, the server has read all that was forwarded before. */
  ping() {
    return this.ask({ jsonrpc: "2.0", id: `ping ${++this.#pings}`, method: "ping" });
  }

  /** The tool calls that the recording server got. */
  async forwarded() {
    if (!this.process.over) await this.ping();
    const lines = this.scratch.exists("received") ? this.scratch.read("received").split("\n") : [];
    return lines.flatMap(parsed).filter((message) => message.method === "tools/call");
  }
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

/** Answers the next request, and returns its card. */
export async function answerNext(scratch, ...answer) {
  const card = await scratch.request();
  await scratch.approve("answer", card.id, ...answer);
  return card;
}

/** Edits a waiting call's inputs, as the window does. */
export async function edit(scratch, card, input) {
  const socket = net.connect(path.join(scratch.data, "run/control.sock"));
  const command = {
    type: "edit",
    request: { id: card.id, revision: card.revision },
    call: { ...card.call, input },
  };
  socket.write(`${JSON.stringify({ command: { command, passphrase: PASSPHRASE } })}\n`);
  const [reply] = await once(readline.createInterface(socket), "line");
  socket.destroy();
  assert.ok(JSON.parse(reply).response, reply);
}

/** Listens on the loopback interface until test `t` ends, and returns the port. */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections?.());
  return server.address().port;
}

export const writeHome = (scratch, name, text) => scratch.write(path.join(scratch.home, name), text);
export const readHome = (scratch, name) => fs.readFileSync(path.join(scratch.home, name), "utf8");

/** On the 2026-07-28 revision, a send takes two calls and one card. */
export async function assertOneCardForARetry(t, scratch, command) {
  const options = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: "auto" } };
  const client = await connect(t, scratch, command, { name: "claude-code", ...options });
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { from: "work" } }));
  await client.listTools();
  const sent = client.callTool({ name: "send_message", arguments: { to: "Pät" } });
  assert.equal((await answerNext(scratch, "allow")).bot, "Claude Code");
  assert.equal(textOf(await sent), "Sent from work to Pät");
  assert.equal((await scratch.log()).length, 1);
}

/** The reference server reads the same through Sayso, and can ask the client things in the middle of a call. */
export async function assertEverythingPasses(t, scratch, command) {
  const options = { capabilities: { sampling: {} } };
  const [direct, gated] = await Promise.all(
    [EVERYTHING, command].map((it) => connect(t, scratch, it, options)),
  );
  for (const look of [
    (client) => client.getServerCapabilities(),
    (client) => client.getInstructions(),
    (client) => client.listTools(),
    (client) => client.listPrompts(),
    (client) => client.listResources(),
    (client) => client.listResourceTemplates(),
    (client) => client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } }),
    (client) => client.callTool({ name: "get-tiny-image" }),
    (client) => client.callTool({ name: "get-annotated-message", arguments: { messageType: "success" } }),
    (client) => client.callTool({ name: "get-structured-content", arguments: { location: "Chicago" } }),
  ]) {
    assert.deepEqual(await look(gated), await look(direct));
  }
  const sample = { model: "scripted", role: "assistant", content: { type: "text", text: "A sample" } };
  gated.setRequestHandler("sampling/createMessage", () => sample);
  await scratch.approve("level", "--bot", "Tester", "never-ask");
  const sampled = await gated.callTool({ name: "trigger-sampling-request", arguments: { prompt: "Say" } });
  assert.match(textOf(sampled), /A sample/);

  const steps = [];
  const slow = { name: "trigger-long-running-operation", arguments: { duration: 0.4, steps: 4 } };
  await gated.callTool(slow, { onprogress: ({ progress }) => steps.push(progress) });
  assert.deepEqual(steps.slice(0, 2), [1, 2]);
}
