// Prints Markdown tables, and exits 1 when a goal is missed. docs/figures.md gives the method.

import { availableParallelism, cpus, loadavg } from "node:os";
import { Desktop } from "../tests/support/desktop.js";
import { click } from "./click.js";
import { commands } from "./commands.js";
import { dialects, rules } from "./dialects.js";
import { idle } from "./idle.js";
import { proxy } from "./proxy.js";
import { replay } from "./replay.js";

const parts = { commands, dialects, rules, replay, proxy, click, idle };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (!chosen.every((name) => Object.hasOwn(parts, name))) {
  console.error(`The benchmark's parts are: ${Object.keys(parts).join(", ")}`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}; load average ${loadavg()[0].toFixed(1)}`);
for (const name of chosen) {
  const desktop = await Desktop.start({ driven: false });
  await parts[name](desktop).finally(() => desktop.stop());
}
