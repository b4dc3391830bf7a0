import assert from "node:assert/strict";
import { test } from "node:test";

import { Scratch, withGate } from "../support/gate.js";

const ask = (scratch, action) => scratch.sayso(["ask"], { input: JSON.stringify(action) });

async function decision(running) {
  const { code, stdout } = await running;
  return { code, ...JSON.parse(stdout) };
}

test("a harmless action is allowed at once", async (t) => {
  const scratch = await withGate(t);
  const answer = await decision(ask(scratch, { bot: "Scout", type: "read", path: "notes.txt" }));
  assert.deepEqual([answer.code, answer.decision], [0, "allow"]);
  assert.equal((await scratch.card(answer.id)).bot, "Scout");
});

test("a message waits, and a denial carries the note", async (t) => {
  const scratch = await withGate(t);
  const input = { to: "pat@example.invalid" };
  const running = ask(scratch, { app: "mail", tool: "send_email", input, reason: "Pat asked" });
  const card = await scratch.request();
  assert.deepEqual([card.kinds.includes("send"), card.agent_reason], [true, "Pat asked"]);
  await scratch.approve("answer", card.id, "deny", "--note", "Not today");
  const answer = await decision(running);
  assert.deepEqual(
    [answer.code, answer.decision, answer.status, answer.end_turn],
    [77, "deny", "denied", false],
  );
  assert.match(answer.reason, /Not today/);
});

test("a batch is shown in order, and released when all of it is answered", async (t) => {
  const scratch = await withGate(t);
  const running = ask(
    scratch,
    ["a", "b", "c"].map((path) => ({ type: "write", path, content: "" })),
  );
  const cards = await scratch.requests(3);
  assert.deepEqual(
    cards.map((card) => card.call.path),
    ["a", "b", "c"],
  );
  await scratch.approve("answer", cards[2].id, "allow");
  await scratch.approve("answer", cards[0].id, "allow");
  assert.equal(running.output.stdout, "");
  await scratch.approve("answer", cards[1].id, "deny", "--note", "Not b");
  const answer = await decision(running);
  assert.deepEqual([answer.code, answer.decision], [77, "deny"]);
  assert.deepEqual(
    answer.actions.map((action) => action.decision),
    ["allow", "deny", "allow"],
  );
});

test("an action that is reported as ended can be undone", async (t) => {
  const scratch = await withGate(t);
  scratch.write("notes.txt", "before");
  const running = ask(scratch, { type: "write", path: "notes.txt", content: "after" });
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  const { id, call_id } = await decision(running);
  scratch.write("notes.txt", "after");
  await scratch.succeed(["ask", "--ended", call_id]);
  await scratch.approve("undo", id);
  await scratch.approve("answer", (await scratch.request()).id, "allow");
  assert.equal(scratch.read("notes.txt"), "before");
});

test("what can't be read is refused with the cause", async (t) => {
  const scratch = new Scratch(t);
  for (const [input, cause] of [
    ["", /No request/],
    ['{"command": "ls"', /not JSON/],
    ["{}", /needs a `command`/],
    ['{"command": "rm -r *", "cwd": "/"}', /no field `cwd`/],
    ['{"type": "write", "path": "a"}', /`content`/],
    ['{"command": "ls", "thread": 7}', /`thread`/],
    ["[]", /from 1 to 100/],
    ['[{"command": "ls"}, 7]', /Action 2/],
  ]) {
    const answer = await decision(scratch.sayso(["ask"], { input }));
    assert.deepEqual([answer.code, answer.decision], [77, "deny"], input);
    assert.match(answer.reason, cause);
  }
});

test("a batch that is not wholly answered releases nothing", async (t) => {
  const scratch = await withGate(t);
  const batch = [
    { type: "read", path: "a" },
    { type: "delete", path: "a" },
  ];
  const answer = await decision(scratch.sayso(["ask", "--deadline", "3"], { input: JSON.stringify(batch) }));
  assert.deepEqual(
    answer.actions.map((action) => action.decision),
    ["deny", "deny"],
  );
});

test("a Deny stops the whole batch", async (t) => {
  const scratch = await withGate(t);
  const running = ask(scratch, [
    { type: "read", path: "a", turn: "1" },
    { type: "delete", path: "a", turn: "1" },
  ]);
  await scratch.approve("answer", (await scratch.request()).id, "deny");
  assert.deepEqual(
    (await decision(running)).actions.map((action) => action.status),
    ["not-run", "denied"],
  );
});
