import pRetry from "p-retry";
import type { Listener } from "../core/events.js";

/** With waits of 1, 2, 4 and 8 seconds. */
const RETRIES = 4;

export type Retry = <T>(attempt: () => Promise<T>, isTransient: (error: Error) => boolean) => Promise<T>;

/** The next attempt notices a cancellation, so no wait is ever cut short in the middle of a restore. */
export function retrying(emit: Listener): Retry {
  return (attempt, isTransient) =>
    pRetry(attempt, {
      retries: RETRIES,
      shouldRetry: ({ error, attemptNumber }) => {
        if (!isTransient(error)) return false;
        emit({ type: "retry", reason: error.message.split("\n", 1).join(), attempt: attemptNumber });
        return true;
      },
    });
}
