import { toFailure } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import { type Reached, type Report, reportOf, type StackReport } from "../core/report.js";
import { Events } from "../system/event-sender.js";

/** Turns whatever `work` throws into a failed report, and announces the report either way. */
export async function reporting(
  options: { onEvent?: Listener },
  work: (reached: Reached) => Promise<Report>,
): Promise<Report> {
  let latest = reportOf([]);
  const reached: Reached = (reportSoFar) => {
    latest = reportSoFar;
  };
  const report = await work(reached).catch((error) => failedAfter(latest, error));
  new Events(options.onEvent).emit({ type: "finished", report });
  return report;
}

function failedAfter({ stacks, targets, notices }: Report, error: unknown): Report {
  const ended = stacks.map(
    (stack): StackReport => (stack.status === "rehearsed" ? { ...stack, status: "failed" } : stack),
  );
  return reportOf(ended, { targets, notices, error: toFailure(error) });
}
