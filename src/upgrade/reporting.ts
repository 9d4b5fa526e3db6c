import { type Failure, toFailure } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import { type Notice, type Report, reportOf, type StackReport, type Target } from "../core/report.js";

/** A report in the making, so that a failure can still say how far the command got. */
export class Draft {
  targets: Target[] = [];
  stacks: StackReport[] = [];
  notices: Notice[] = [];
  error?: Failure;

  toReport(more: Partial<Report> = {}): Report {
    return reportOf(this.stacks, { targets: this.targets, notices: this.notices, error: this.error, ...more });
  }
}

/** Turns whatever `work` throws into a failed report, and announces the report either way. */
export async function reporting(
  { onEvent }: { onEvent?: Listener },
  work: (draft: Draft) => Promise<Report>,
): Promise<Report> {
  const draft = new Draft();
  const report = await work(draft).catch((error) => {
    draft.error = toFailure(error);
    draft.stacks = draft.stacks.map((stack) => (stack.status === "rehearsed" ? { ...stack, status: "failed" } : stack));
    return draft.toReport();
  });
  guarded(onEvent)({ type: "finished", report });
  return report;
}

/** A listener that throws must not be able to break off a commit or a restore. */
export function guarded(listener: Listener | undefined): Listener {
  return (event) => {
    try {
      listener?.(event);
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error));
    }
  };
}
