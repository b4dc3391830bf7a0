// The real Claude Code, from node_modules, in a scratch home with a dummy key and a scripted model.

import path from "node:path";

import { scriptedModel } from "./model.js";

export const CLAUDE = path.resolve(import.meta.dirname, "../../node_modules/.bin/claude");

/** All that the agent needs in its environment beside `HOME` and `PATH`. */
export const agentEnv = (model) => ({
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
});

/**
 * Starts one turn in the project of `scratch`, in which the model makes the moves in `script`.
 * Returns the `model`, and the agent's process as `turn`: await that for its end.
 */
export async function startClaude(
  t,
  scratch,
  script,
  { prompt = "Tidy up the project", args = [], env = {} } = {},
) {
  const model = await scriptedModel(t, script);
  // The agent gets no SAYSO_HOME: finding the gate is up to the hook that `connect` wrote.
  const turn = scratch.spawn(CLAUDE, ["-p", prompt, ...args], {
    env: { ...agentEnv(model), SAYSO_HOME: undefined, ...env },
  });
  return { model, turn };
}
