// An MCP server that keeps every byte it gets in a file, and answers as each request tells it to.

import fs from "node:fs";
import readline from "node:readline";

const say = (message) => console.log(JSON.stringify(message));

function answer({ id, method, params }) {
  const { raw, reply, exit, silent } = params?._meta ?? {};
  if (raw) process.stdout.write(Buffer.from(raw, "base64"));
  if (exit) {
    console.error("The recorder is leaving.");
    process.exit(exit);
  }
  if (id === undefined || !method || raw || silent) return [];
  return [{ jsonrpc: "2.0", id, result: reply ?? { content: [{ type: "text", text: "Done." }] } }];
}

process.stdin.on("data", (bytes) => fs.appendFileSync(process.argv[2], bytes));
for await (const line of readline.createInterface(process.stdin)) {
  const message = JSON.parse(line.trim() || "{}");
  if (Array.isArray(message)) say(message.flatMap(answer));
  else answer(message).forEach(say);
}
