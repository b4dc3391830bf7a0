// Allowed tool calls to the real filesystem server, through `sayso mcp` and directly, in turns.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { FILESYSTEM, proxied, textOf, toolCall } from "../tests/apps/support.js";
import { heading, median, row } from "./report.js";

const SOURCE = "export const total = (rows) => rows.reduce((sum, row) => sum + row.amount, 0);\n";
const text = (bytes) => SOURCE.repeat(bytes / SOURCE.length);

export async function proxy(scratch) {
  await scratch.serve();
  await scratch.approve("level", "--bot", "Bench", "approve-for-me");
  const server = [...FILESYSTEM, scratch.project];
  const clients = await Promise.all(
    [proxied("filesystem", server), server].map((it) => leanClient(scratch, it)),
  );
  const write = (bytes) => ["write_file", { path: scratch.path("written.js"), content: text(bytes) }];
  const read = (bytes) => ["read_text_file", { path: scratch.write(`${bytes}.js`, text(bytes)) }];

  heading("An allowed tool call, through `sayso mcp`");
  for (const [what, [tool, input], runs] of [
    ["Read 1 kB", read(1e3), 1000],
    ["Write 1 kB", write(1e3), 500],
    ["Read 10 MB", read(1e7), 15],
    ["Write 10 MB", write(1e7), 15],
  ]) {
    const times = clients.map(() => []);
    const warmUps = Math.ceil(runs / 5);
    for (let run = 0; run < warmUps + runs; run++) {
      for (const [n, client] of clients.entries()) {
        const started = performance.now();
        const { result } = await client.ask(toolCall(undefined, tool, input));
        times[n].push(performance.now() - started);
        assert.ok(!result.isError, result.isError && textOf(result));
      }
    }
    const [gated, direct] = times.map((all) => median(all.slice(warmUps)));
    row(what, `${gated.toFixed(2)} ms; directly ${direct.toFixed(2)} ms`, gated / direct, "×", 1.5);
  }
  for (const { child } of clients) child.stdin.end();
}

/** An SDK's client would add its own time to both sides, and so flatter the ratio. */
async function leanClient(scratch, [program, ...args]) {
  const child = spawn(program, args, {
    cwd: scratch.project,
    env: scratch.env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const chunks = [];
  let [id, answered] = [0, undefined];
  child.stdout.on("data", (chunk) => {
    chunks.push(chunk);
    if (chunk.at(-1) === 10) answered(JSON.parse(Buffer.concat(chunks.splice(0))));
  });
  const ask = (message) =>
    new Promise((resolve) => {
      answered = resolve;
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message, id: ++id })}\n`);
    });
  const clientInfo = { name: "Bench", version: "1" };
  await ask({
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
  });
  await ask({ method: "tools/list" });
  return { child, ask };
}
