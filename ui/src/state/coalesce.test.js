import { expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";

test("the first item is handled at once, and the burst behind it as one batch", async () => {
  vi.useFakeTimers();
  const batches = [];
  const push = coalesce(async (batch) => void batches.push(batch), 50);
  [1, 2, 3, 4].forEach((item) => push(item));
  expect(batches).toEqual([[1]]);
  await vi.runAllTimersAsync();
  expect(batches).toEqual([[1], [2, 3, 4]]);
  expect(vi.getTimerCount()).toBe(0);
});
