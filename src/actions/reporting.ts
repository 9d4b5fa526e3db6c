import { type Failure, toFailure } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import { type Notice, type Report, reportOf, type StackReport, type Target } from "../core/report.js";
import { CommandLines, type Invocation } from "../system/command-lines.js";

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
  options: Invocation & { onEvent?: Listener },
  work: (draft: Draft) => Promise<Report>,
): Promise<Report> {
  const draft = new Draft();
  const bare = await work(draft).catch((error) => {
    draft.error = toFailure(error);
    draft.stacks = draft.stacks.map((stack) => (stack.status === "rehearsed" ? { ...stack, status: "failed" } : stack));
    return draft.toReport();
  });
  const report = withCommands(bare, new CommandLines(options));
  guarded(options.onEvent)({ type: "finished", report });
  return report;
}

/** Gives the commands in a report's hints their flags. */
export function withCommands(report: Report, commands: CommandLines): Report {
  const { error, stacks } = report;
  const onlyStack = stacks.length === 1 ? stacks[0]?.name : undefined;
  return {
    ...report,
    ...(error?.hint && { error: { ...error, hint: commands.complete(error.hint, onlyStack) } }),
    stacks: stacks.map((stack) => ({
      ...stack,
      anomalies: stack.anomalies.map((anomaly) => ({ ...anomaly, hint: commands.complete(anomaly.hint, stack.name) })),
    })),
  };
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
