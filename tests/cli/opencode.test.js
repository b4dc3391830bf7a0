// The real OpenCode as a server, which is how its own window uses it: a turn can end while it keeps running.

import assert from "node:assert/strict";
import { test } from "node:test";

import { AGENTS, connect, startAgent } from "../support/agent.js";
import { until, withGate } from "../support/gate.js";
import { assertTooLate } from "./helpers.js";

async function startTurn(t, env) {
  const scratch = await withGate(t);
  await connect(scratch, "opencode");
  scratch.write("notes.txt");
  const words = ["opencode", "serve", "--hostname", "127.0.0.1", "--port", "0"];
  const { turn } = await startAgent(t, scratch, "opencode", [AGENTS.opencode.shell("rm notes.txt")], {
    words,
    env,
  });
  const [server] = await until("its address", () =>
    turn.output.stdout.match(/http:\/\/127\.0\.0\.1:\d+(?=\s)/),
  );
  const post = async (path, body = {}) => {
    const options = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    return (await fetch(server + path, options)).json();
  };
  const session = `/session/${(await post("/session")).id}`;
  const ended = post(`${session}/message`, { parts: [{ type: "text", text: "Tidy up" }] });
  return { scratch, ended, cancel: () => post(`${session}/abort`) };
}

test("a cancelled turn's tool never runs", async (t) => {
  const { scratch, ended, cancel } = await startTurn(t);
  const { id } = await scratch.request();
  await cancel();
  await ended;
  assert.equal((await scratch.ended(id)).status, "not-run");
  await assertTooLate(scratch, id);
  assert.ok(scratch.exists("notes.txt"));
});

test("an answer in Sayso also answers its own prompt", async (t) => {
  const { scratch, ended } = await startTurn(t, { OPENCODE_PERMISSION: '{"bash": "ask"}' });
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  await until("the command", () => !scratch.exists("notes.txt"));
  await ended;
});
