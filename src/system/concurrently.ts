import pLimit from "p-limit";
import { usageError } from "../core/errors.js";

/**
 * Works on up to `concurrency` items at once, in order. After a failure or a call of `stop` no more are started, but
 * those under way are waited for: whatever the caller does next, none of them is still writing. The results
 * are in the order of the items.
 */
export async function concurrently<T, R>(
  items: readonly T[],
  concurrency: number,
  work: (item: T, index: number, stop: () => void) => Promise<R>,
): Promise<R[]> {
  const errors: unknown[] = [];
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
  };
  const results = await pLimit(concurrency).map(items, async (item, index): Promise<R[]> => {
    if (isStopped || errors.length > 0) return [];
    try {
      return [await work(item, index, stop)];
    } catch (error) {
      errors.push(error);
      return [];
    }
  });
  if (errors.length > 0) throw errors[0];
  return results.flat();
}

export function requireValidConcurrency(concurrency: number): void {
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw usageError("The concurrency must be a whole number from 1.");
  }
}
