import { toFailure } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import { type Reached, type Report, reportOf, type StackReport } from "../core/report.js";
import { CommandLines, type Invocation } from "../system/command-lines.js";
import { Events } from "../system/event-sender.js";

/** Turns whatever `work` throws into a failed report, and announces the report either way. */
export async function reporting(
  options: Invocation & { onEvent?: Listener },
  work: (reached: Reached) => Promise<Report>,
): Promise<Report> {
  let latest = reportOf([]);
  const bare = await work((report) => {
    latest = report;
  }).catch((error) => failedAfter(latest, error));
  const report = withCommands(bare, new CommandLines(options));
  new Events(options.onEvent).emit({ type: "finished", report });
  return report;
}

function failedAfter({ stacks, targets, notices }: Report, error: unknown): Report {
  const ended = stacks.map(
    (stack): StackReport => (stack.status === "rehearsed" ? { ...stack, status: "failed" } : stack),
  );
  return reportOf(ended, { targets, notices, error: toFailure(error) });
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
