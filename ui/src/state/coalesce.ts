/** Handles a lone item at once, and a burst as few batches that never overlap. */
export function coalesce<T>(handle: (batch: T[]) => Promise<void>, restMs: number) {
  const queue: T[] = [];
  let draining = false;

  async function drain() {
    draining = true;
    try {
      while (queue.length > 0) {
        await handle(queue.splice(0));
        await new Promise((resolve) => setTimeout(resolve, restMs));
      }
    } finally {
      draining = false;
    }
  }

  return (item: T) => {
    queue.push(item);
    if (!draining) void drain();
  };
}
