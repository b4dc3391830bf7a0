import { expect, test } from "vitest";
import { targetOf } from "./target";

test.each([
  [
    "command",
    ` git  commit -m "two words" --x='a b'`,
    { words: ["git", "commit", "-m", "two words", "--x=a b"] },
  ],
  ["folder", " ~/my papers ", { path: "~/my papers" }],
  ["tool", "WebFetch", { app: null, tool: "WebFetch" }],
  ["tool", "mail/send_email", { app: "mail", tool: "send_email" }],
])("a %s typed as %s", (type, typed, target) => expect(targetOf(type, typed)).toEqual({ type, ...target }));
