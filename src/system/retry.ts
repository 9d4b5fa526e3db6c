import pRetry from "p-retry";
import { isTransient } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import { firstLine } from "../core/text.js";

/** With waits of 1, 2, 4 and 8 seconds. */
const RETRIES = 4;

/** By default, after a rate limit or a network fault. */
export type Retry = <T>(attempt: () => Promise<T>, mayPass?: (error: Error) => boolean) => Promise<T>;

/** The next attempt notices a cancellation, so no wait is ever cut short in the middle of a restore. */
export function retrying(emit: Listener): Retry {
  return (attempt, mayPass = isTransient) =>
    pRetry(attempt, {
      retries: RETRIES,
      shouldRetry: ({ error, attemptNumber }) => {
        if (!mayPass(error)) return false;
        emit({ type: "retry", reason: firstLine(error.message), attempt: attemptNumber });
        return true;
      },
    });
}
