import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../gate.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export function firstLine(program) {
  return until(`${program.child.spawnfile} to start`, () => {
    if (program.over) throw new Error(`${program.child.spawnfile} exited: ${program.output.stderr}`);
    return /^(.*)\n/.exec(program.output.stdout)?.[1];
  });
}

/** Says whether the process, or with a negative id its group, was there. */
export function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Asks a program and its helpers to end, and gives them a moment to tidy up. */
export async function terminate(program) {
  if (program.over || !signal(-program.child.pid, "SIGTERM")) return;
  await Promise.race([program, sleep(10_000, null, { ref: false })]);
}
