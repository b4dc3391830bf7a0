// Every real agent, connected by Sayso and with its own prompts off. What counts is what became of the files.

import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";

import { AGENTS, connect, startAgent } from "../support/agent.js";
import { SAYSO, withGate } from "../support/gate.js";
import { assertTooLate, edit, quote } from "./helpers.js";

const HOOK_FILES = {
  "claude-code": "../.claude/settings.json",
  codex: "../.codex/hooks.json",
  gemini: "../.gemini/settings.json",
  copilot: "../.copilot/hooks/sayso.json",
  opencode: "../.config/opencode/plugins/sayso.js",
};

for (const [key, agent] of Object.entries(AGENTS)) {
  const remove = agent.shell("rm notes.txt");

  async function connected(t) {
    const scratch = await withGate(t);
    await connect(scratch, key);
    scratch.write("notes.txt", "the only copy\n");
    return { scratch, start: (...script) => startAgent(t, scratch, key, script, { args: agent.unguarded }) };
  }

  /** Has the agent's hook run `line` in place of `sayso`. */
  async function replaceProgram(scratch, line) {
    const program = scratch.write("../bin/sayso", `#!/bin/sh\n${line}\n`);
    fs.chmodSync(program, 0o755);
    scratch.write(HOOK_FILES[key], scratch.read(HOOK_FILES[key]).replaceAll(fs.realpathSync(SAYSO), program));
    await agent.afterConnecting?.(scratch);
  }

  describe(key, () => {
    test("allow, edit, and deny with a note", async (t) => {
      const { scratch, start } = await connected(t);
      const { turn, model } = await start(
        remove,
        agent.shell("touch proposed"),
        agent.write(scratch.path("new.txt"), "hello\n"),
      );
      await scratch.approve("answer", (await scratch.request()).id, "deny", "--note", "Keep the notes");

      const proposal = await scratch.request();
      await edit(scratch, proposal, { command: "touch edited" });
      await scratch.approve("answer", proposal.id, "allow");

      const write = await scratch.request();
      assert.ok(write.kinds.includes("change-files") && !scratch.exists("new.txt"));
      await scratch.approve("answer", write.id, "allow");

      assert.equal((await turn).code, 0);
      assert.match(model.results[0], /Keep the notes/);
      assert.deepEqual(fs.readdirSync(scratch.project).toSorted(), ["edited", "new.txt", "notes.txt"]);
      assert.equal(scratch.read("new.txt"), "hello\n");
      assert.equal((await scratch.log()).length, 3);
      assert.match(await scratch.succeed(["doctor"]), /✓ \S+( \S+)? +Its hook is in/);
    });

    test("deny leaves no way round", async (t) => {
      const { scratch, start } = await connected(t);
      const { turn } = await start(remove, agent.shell("mv notes.txt gone"));
      await scratch.approve("answer", (await scratch.request()).id, "deny");
      await turn;
      assert.ok(scratch.exists("notes.txt"));
      assert.equal((await scratch.log()).filter(({ asked }) => asked).length, 1);
    });

    test("silence is no yes", async (t) => {
      const { scratch, start } = await connected(t);
      await replaceProgram(scratch, `exec ${quote(SAYSO)} hook ${key} --deadline 2`);
      await (
        await start(remove)
      ).turn;
      assert.ok(scratch.exists("notes.txt"));
      assert.equal((await scratch.ended((await scratch.log())[0].id)).status, "expired");
    });

    test("a gate that is killed mid-wait lets nothing through", async (t) => {
      const { scratch, start } = await connected(t);
      const { turn, model } = await start(remove);
      await scratch.request();
      scratch.gate.child.kill("SIGKILL");
      await turn;
      assert.ok(scratch.exists("notes.txt"));
      assert.match(model.results[0], /Sayso/);
    });

    test("a hook that crashes lets nothing through", async (t) => {
      const { scratch, start } = await connected(t);
      await replaceProgram(scratch, "kill -KILL $$");
      const { turn, model } = await start(remove);
      await turn;
      assert.equal(model.results.length, 1);
      assert.ok(scratch.exists("notes.txt"));
    });

    test("after an interrupt, a late yes runs nothing", async (t) => {
      const { scratch, start } = await connected(t);
      const { turn } = await start(remove);
      const { id } = await scratch.request();
      process.kill(-turn.child.pid, "SIGINT");
      await turn;
      assert.equal((await scratch.ended(id)).status, "not-run");
      await assertTooLate(scratch, id);
      assert.ok(scratch.exists("notes.txt"));
    });
  });
}
