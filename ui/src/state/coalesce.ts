/**
 * Handles a lone item at once, and a burst as few batches that never overlap. Adding an item resolves once
 * its own batch has been handled.
 */
export function coalesce<T>(handle: (batch: T[]) => Promise<void>, restMs: number) {
  const queue: T[] = [];
  let handled = Promise.resolve();
  let rested: Promise<unknown> = handled;
  const rest = () => new Promise((resolve) => setTimeout(resolve, restMs));

  return (item: T) => {
    if (queue.push(item) === 1) {
      handled = rested.then(() => handle(queue.splice(0)));
      rested = handled.then(rest, rest);
    }
    return handled;
  };
}
