// A morning's work, played through the real hook and command line. Nothing that it asks for is ever run.

import { until } from "../../tests/support/gate.js";
import { makeProject, TOTAL } from "./project.js";

/** Leaves four requests waiting, each in a thread of its own. */
export async function playScene(desktop, page) {
  await makeProject(desktop);
  const command = async (command) => {
    const { failure } = await page.invoke("command", { command });
    if (failure) throw new Error(failure.message);
  };
  const hook = (session_id, call, more) =>
    desktop.sayso(["hook", "claude-code"], { input: desktop.hookInput(call, { session_id, ...more }) });
  const prompt = (session, prompt) => hook(session, "", { hook_event_name: "UserPromptSubmit", prompt });
  const reply = (session, text) =>
    hook(session, "", { hook_event_name: "Stop", last_assistant_message: text });
  const bash = (command, description) => ({ name: "Bash", input: { command, description } });
  const read = (name) => ({ name: "Read", input: { file_path: desktop.path(name) } });

  /** Resolves with the request's card, or with nothing if the action went ahead. */
  async function submit(start) {
    const before = (await desktop.pending()).map(({ id }) => id);
    const running = start();
    const card = await until(
      "a card",
      async () => running.over || (await desktop.pending()).find(({ id }) => !before.includes(id)),
    );
    return card === true ? undefined : card;
  }
  const act = (session, call) => submit(() => hook(session, call));
  async function allow(session, call) {
    const card = await act(session, call);
    if (card)
      await command({
        type: "answer",
        request: { id: card.id, revision: card.revision },
        answer: { type: "allow-once" },
      });
  }

  await prompt("release", "Ship the tax changes");
  await allow("release", "git status --short");
  await allow("release", "git log --oneline origin/main..HEAD");
  await allow("release", "npm test");
  await reply("release", "All 48 tests pass, and three commits are ready on main.");
  await prompt("release", "Good, push them.");
  await act("release", bash("git push origin main", "Publish the three commits"));

  await prompt("rounding", "Round totals to the cent");
  await allow("rounding", 'grep -rn "total(" src');
  await allow("rounding", read("src/checkout/total.ts"));
  const old_string = TOTAL.split("\n").slice(5, 7).join("\n");
  const new_string = `  const tax = Math.round(net * rateFor(cart.country));\n  return net + tax + Math.round(cart.shipping);`;
  await act("rounding", {
    name: "Edit",
    input: { file_path: desktop.path("src/checkout/total.ts"), old_string, new_string },
  });

  await prompt("exports", "Tidy up the old exports");
  await allow("exports", "du -sh exports/*");
  await act(
    "exports",
    bash("ls exports && rm exports/*.csv", "Remove the exports, which can be generated again"),
  );

  const mail = {
    app: "Mail",
    tool: "send_email",
    input: {
      to: "customers@example.com",
      bcc: "support@example.com",
      subject: "We now deliver to Norway and Switzerland",
      body: "Hello,\n\nFrom Monday we deliver to Norway and Switzerland, with tax and duties shown at checkout.\n\nThe Storefront team",
    },
    reason: "The release notes list two new countries.",
    editable: true,
  };
  await submit(() => desktop.sayso(["ask", "--bot", "Newsletter"], { input: JSON.stringify(mail) }));
}
