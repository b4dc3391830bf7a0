import { expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";

vi.useFakeTimers();

function slowHandler() {
  const done = [];
  const add = coalesce(async (batch) => {
    await new Promise((resolve) => setTimeout(resolve, 10));
    done.push(batch);
  }, 50);
  return { done, add };
}

test("the first item is handled at once, the burst behind it as one batch, and then nothing runs", async () => {
  const { done, add } = slowHandler();
  add(1);
  await vi.advanceTimersByTimeAsync(10);
  [2, 3, 4].forEach((item) => add(item));
  expect(done).toEqual([[1]]);
  await vi.runAllTimersAsync();
  expect(done).toEqual([[1], [2, 3, 4]]);
});

test("an item added during a batch waits for the next, which alone can reflect it", async () => {
  const { done, add } = slowHandler();
  add(1);
  await vi.advanceTimersByTimeAsync(5);
  const seen = add(2).then(() => done.flat());
  await vi.runAllTimersAsync();
  expect(await seen).toEqual([1, 2]);
});
