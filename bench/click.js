// From a click on a real notification to the painted card, against an empty app that makes its window then.

import { setTimeout as sleep } from "node:timers/promises";
import { terminate } from "../tests/support/desktop.js";
import { startEmptyApp, startSayso } from "./apps.js";
import { heading, median, row } from "./report.js";
import { film, paintedAt } from "./screen.js";

const ROUNDS = 7;
/** How long a person takes to notice a notification and reach it. */
const REACTION_MS = 3000;
const CASES = ["First window since the app started", "The window was open before"];

export async function click(desktop) {
  heading("Notification click to painted card");
  const mouse = desktop.spawn("xdotool", ["-"], { input: null });
  const [sayso, empty] = [startSayso, startEmptyApp].map((start) => ({
    start,
    cases: CASES.map(() => ({ times: [] })),
  }));

  // The first round only gives the second a picture to differ from.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { start, cases } of [sayso, empty]) {
      const app = await start(desktop);
      for (const [n, sample] of cases.entries()) {
        await desktop.notifications.pointAt(await app.ask(round * CASES.length + n));
        await sleep(REACTION_MS);
        const frames = await film(desktop, () => mouse.child.stdin.write("click 1\n"));
        if (sample.previous) sample.times.push(paintedAt(frames, sample.previous));
        sample.previous = frames.at(-1);
        await desktop.closeWindow();
        await app.withdraw();
      }
      await terminate(app.program);
    }
  }

  for (const [n, what] of CASES.entries()) {
    const [ours, theirs] = [sayso, empty].map(({ cases }) => median(cases[n].times));
    row(what, `${ours.toFixed(0)} ms; a new empty window ${theirs.toFixed(0)} ms`, ours / theirs, "×", 0.25);
  }
}
