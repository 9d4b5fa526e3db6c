import type { ErrorCode, Failure } from "../core/errors.js";
import type { Report, Status } from "../core/report.js";

/** Where the Pulumi CLI has an exit code for the same case, the number is the same. */
export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  noSuchStack: 6,
  anomaly: 7,
  cancelled: 8,
  timedOut: 9,
  rollbackFailed: 10,
  inconclusive: 11,
} as const;

const BY_ERROR: Partial<Record<ErrorCode, number>> = {
  usage: EXIT.usage,
  "bad-input": EXIT.usage,
  "no-such-stack": EXIT.noSuchStack,
  cancelled: EXIT.cancelled,
  "timed-out": EXIT.timedOut,
};

const BY_STATUS: Partial<Record<Status, number>> = {
  "rollback-failed": EXIT.rollbackFailed,
  "rolled-back": EXIT.anomaly,
  blocked: EXIT.anomaly,
  inconclusive: EXIT.inconclusive,
};

export function exitCodeOf({ status, error }: Pick<Report, "status"> & { error?: Failure }): number {
  if (status !== "failed") return BY_STATUS[status] ?? EXIT.ok;
  if (!error) return EXIT.failed;
  return BY_ERROR[error.code] ?? EXIT.failed;
}
