/** Why something could not be done. Codes are stable; the wording of messages is not. */
export type ErrorCode =
  | "usage"
  | "bad-input"
  | "no-such-stack"
  | "cancelled"
  | "timed-out"
  | "secrets"
  | "locked"
  | "concurrent-write"
  | "unfinished-run"
  | "unsafe-start"
  | "missing-plugin"
  | "already-failing"
  | "rollback-refused"
  | "command-failed"
  | "system"
  | "internal";

/** An error as reports carry it. */
export interface Failure {
  code: ErrorCode;
  message: string;
  /** What to do about it. */
  hint?: string;
}

export class UpgradeError extends Error {
  override readonly name = "UpgradeError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof UpgradeError) return { code: error.code, message: error.message, hint: error.hint };
  if (error instanceof Error && "syscall" in error) return { code: "system", message: error.message };
  return { code: "internal", message: messageOf(error), hint: "This is a fault in upgrade-stack. Please report it." };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** True for the errors that end a run, which no fallback may swallow. */
export function isInterruption(error: unknown): boolean {
  return error instanceof UpgradeError && (error.code === "cancelled" || error.code === "timed-out");
}
