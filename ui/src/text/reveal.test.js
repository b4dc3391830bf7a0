import { expect, test } from "vitest";
import { plain, reveal } from "./reveal";

test.each([
  ["a direction override", "rm \u202Etxt.exe", "rm ⟨U+202E⟩txt.exe"],
  ["a zero-width space", "exam\u200Bple.com", "exam⟨U+200B⟩ple.com"],
  ["a terminal escape", "\u001B[2Kok", "⟨U+001B⟩[2Kok"],
  ["a space that isn't one", "rm a\u00A0b", "rm a⟨U+00A0⟩b"],
  ["tag characters", "hi\u{E0041}\u{E0042}", "hi⟨U+E0041 U+E0042⟩"],
  ["blank letters", "\u3164\u2800", "⟨U+3164 U+2800⟩"],
  ["half a surrogate pair", "a\uD800", "a⟨U+D800⟩"],
  ["line breaks in a name", "a\r\nb", "a⟨\\r \\n⟩b"],
  ["selectors piled on an emoji", "\u26A0\uFE0F\uFE0F", "\u26A0\uFE0F⟨U+FE0F⟩"],
])("shows %s", (_, text, shown) => expect(plain(text)).toBe(shown));

test.each(["", "naïve 日本語 שלום", "<b>&amp;</b>", "\u26A0\uFE0F", "👩🏽\u200D💻"])(
  "leaves %j alone",
  (text) => expect(plain(text)).toBe(text),
);

test("a block keeps its lines and tabs, but not a carriage return", () => {
  expect(reveal("a\n\tb\rc", true)).toEqual([
    { text: "a\n\tb", hidden: false },
    { text: "\\r", hidden: true },
    { text: "c", hidden: false },
  ]);
});

test("no control or format character gets through, wherever it is in Unicode", () => {
  const all = Array.from({ length: 0x110000 }, (_, point) => String.fromCodePoint(point));
  const unseen = all.filter((character) => /[\p{Cc}\p{Cf}\p{Bidi_Control}]/u.test(character));
  expect(plain(unseen.join("x"))).toMatch(/^[ -~⟨⟩]+$/);
});

test("a huge run of hidden characters is named in full, in few pieces", () => {
  const runs = reveal("\0".repeat(200_000));
  expect(runs).toHaveLength(200);
  expect(runs.flatMap(({ text }) => text.split(" "))).toHaveLength(200_000);
});
