import { beforeEach, expect, test } from "vitest";
import { Presses } from "./press";

const ARMED_AT = 500;
let presses;
beforeEach(() => {
  presses = new Presses();
});

function click(downAt, { armedAt = ARMED_AT, clicks = 1 } = {}) {
  presses.pointerDown(downAt);
  presses.pointerUp();
  return presses.isDeliberate(armedAt, clicks);
}

function key(at, repeat = false) {
  presses.keyDown(at, repeat);
  return presses.isDeliberate(ARMED_AT, 0);
}

test("a click counts only once the control is armed", () => {
  expect(click(100, { armedAt: null })).toBe(false);
  expect(click(600)).toBe(true);
});

test("a press that began before arming doesn't count when it ends after", () =>
  expect(click(499)).toBe(false));

test("the second click of a double-click doesn't count", () => expect(click(600, { clicks: 2 })).toBe(false));

test("a release from a press that began elsewhere doesn't count", () => {
  presses.pointerUp();
  expect(presses.isDeliberate(ARMED_AT, 0)).toBe(false);
});

test("a key that was already held when the control appeared doesn't count", () =>
  expect(key(600, true)).toBe(false));

test("a held key doesn't count until it is let go, even where repeats aren't flagged", () => {
  expect([key(400), key(600), key(700)]).toEqual([false, false, false]);
  presses.keyUp();
  expect(key(800)).toBe(true);
});

test("a screen reader's click, which has no press, counts only when armed", () => {
  expect(presses.isDeliberate(null, 0)).toBe(false);
  expect(presses.isDeliberate(ARMED_AT, 0)).toBe(true);
});
