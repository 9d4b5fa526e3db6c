import pRetry from "p-retry";
import { isTransient } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import { firstLine } from "../core/text.js";

/** The waits before them are 1, 2, 4 and 8 seconds. */
const RETRIES = 4;

/** Repeats `attempt` after an error that may pass. By default, those are rate limits and network faults. */
export type Retry = <T>(attempt: () => Promise<T>, mayPass?: (error: Error) => boolean) => Promise<T>;

/** A cancellation does not cut a wait short, because a restore must go on. Any other work stops at its next attempt. */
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
