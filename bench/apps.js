// Sayso and the empty app, behind one face: `ask(n)` raises a notification and returns its title.

import { terminate } from "../tests/support/desktop.js";

export async function startSayso(desktop) {
  const { app: program } = await desktop.startApp(["--background"]);
  await desktop.tray.shows(program);
  let request;
  return {
    program,
    async ask(n) {
      const file = `${distinct(n)}.txt`;
      desktop.write(file, "A line worth keeping.\n");
      request = desktop.sayso(["run", "--bot", "Scout", "--", "rm", file]);
      return `Scout: ${(await desktop.request()).question}`;
    },
    withdraw: () => terminate(request),
  };
}

export async function startEmptyApp(desktop) {
  const program = desktop.spawn(desktop.built("examples/empty-app"), [], { input: null });
  await desktop.tray.shows(program);
  return {
    program,
    ask(n) {
      program.child.stdin.write(`${distinct(n)}\n`);
      return distinct(n);
    },
    withdraw() {},
  };
}

/** A name that looks unlike its neighbours'. */
const distinct = (n) => `notes-${"abcdefghijklmnopqrstuvwxyz"[n % 26].repeat(20)}`;
