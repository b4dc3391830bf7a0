// Preview change over a long history.

import assert from "node:assert/strict";
import { ordinaryDay } from "./race.js";
import { heading, row } from "./report.js";

const ACTIONS = 100_000;

export async function replay(desktop) {
  await ordinaryDay(desktop, ["claude-code"]);
  const history = (...args) => desktop.run(desktop.built("examples/history"), args);
  await history("actions", ACTIONS);
  const { replayed, blocked, steps, seconds, longest_read_ms } = JSON.parse(await history("replay"));
  assert.ok(replayed >= ACTIONS, `only ${replayed} actions were replayed`);
  assert.equal(blocked, ACTIONS / 4);

  heading(`Preview change over ${ACTIONS.toLocaleString("en")} actions`);
  row("The whole replay", `in ${steps} steps of progress`, seconds, " s");
  row("The longest that another read waited", "the overview, read every 10 ms", longest_read_ms, " ms", 100);
}
