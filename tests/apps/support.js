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
export const python = (program) => path.join(ROOT, ".tools/python/bin", program);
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

/** The official SDK's client, connected to a command. */
export async function connect(t, scratch, [command, ...args], { env, name = "Tester", ...options } = {}) {
  const client = new Client({ name, version: "1" }, options);
  t.after(() => client.close());
  const place = { cwd: scratch.project, env: { ...scratch.env, ...env } };
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore", ...place }));
  return client;
}

/** A client that says exactly what a test tells it to. */
export class RawClient {
  heard = [];
  #pings = 0;

  constructor(scratch, [command, ...args] = proxied("mail", recorder(scratch)), options = {}) {
    this.scratch = scratch;
    this.process = scratch.spawn(command, args, { input: null, ...options });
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
