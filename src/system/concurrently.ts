import pLimit from "p-limit";

/**
 * Works on up to `concurrency` items at once, in order. After a failure or a call of `stop` no more are started, but
 * those under way are waited for: whatever the caller does next, none of them is still writing.
 */
export async function concurrently<T>(
  items: readonly T[],
  concurrency: number,
  work: (item: T, index: number, stop: () => void) => Promise<void>,
): Promise<void> {
  const errors: unknown[] = [];
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
  };
  await pLimit(concurrency).map(items, async (item, index) => {
    if (isStopped || errors.length > 0) return;
    await work(item, index, stop).catch((error) => errors.push(error));
  });
  if (errors.length > 0) throw errors[0];
}
