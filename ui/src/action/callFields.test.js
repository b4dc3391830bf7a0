import { expect, test } from "vitest";
import { callFields, editedCall } from "./callFields";

const mail = {
  type: "tool",
  app: "mail",
  tool: "send",
  input: { to: ["a@example.com"], bcc: null, body: "Hi" },
};

test("every input of a tool is shown, whatever its type", () => {
  expect(callFields(mail).map(({ label, value }) => [label, value])).toEqual([
    ["to", '[\n  "a@example.com"\n]'],
    ["bcc", "null"],
    ["body", "Hi"],
  ]);
});

test("an edit changes only its field, and keeps that field's type", () => {
  expect(editedCall(mail, { 0: '["b@example.com"]', 2: "42" }).input).toEqual({
    to: ["b@example.com"],
    bcc: null,
    body: "42",
  });
  expect(mail.input.body).toBe("Hi");
});

test("a field that no longer parses is named", () =>
  expect(() => editedCall(mail, { 0: "[" })).toThrow("“to”"));

test("one replacement of several can be edited", () => {
  const replacements = [
    { old: "a", new: "b", all: false },
    { old: "c", new: "d", all: true },
  ];
  const edited = editedCall({ type: "edit", path: "f", replacements }, { 4: "e" });
  expect(edited.replacements).toEqual([replacements[0], { old: "c", new: "e", all: true }]);
});

test("a CRLF file keeps its line endings", () => {
  expect(editedCall({ type: "write", path: "f", content: "a\r\nb\r\n" }, { 1: "a\nc\n" }).content).toBe(
    "a\r\nc\r\n",
  );
});
