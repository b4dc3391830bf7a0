import type { Scope } from "../generated/Scope";
import type { Thread } from "../generated/Thread";

/** Whose page lists a rule. One for a thread too old to be listed falls to Settings, so it can be revoked. */
export function homeOf(scope: Scope, threads: Thread[]): Exclude<Scope, { type: "thread" }> {
  if (scope.type !== "thread") return scope;
  const thread = threads.find(({ id }) => id === scope.thread);
  return thread ? { type: "bot", bot: thread.bot } : { type: "everywhere" };
}
