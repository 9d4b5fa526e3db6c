import type { Failure } from "../core/errors.js";
import type { Report } from "../core/report.js";
import type { CommandLines } from "../system/command-lines.js";
import { anomalyEntries } from "./outline/anomaly-entries.js";
import { TERMINAL_FORM } from "./outline/forms.js";
import { outlineOf } from "./outline/outline.js";
import type { StackOutline } from "./outline/stack-outline.js";
import { printable, printableLines } from "./printable.js";
import { blockLines, sectionLines } from "./terminal-blocks.js";
import { type Colors, indent, paintStatus } from "./terminal-layout.js";
import { type ReportKind, verdictOf } from "./verdict.js";

/** Everything that a person needs to approve an upgrade, or to see why it did not happen. The verdict comes last. */
export function renderReport(report: Report, kind: ReportKind, colors: Colors, commands?: CommandLines): string[] {
  return [...renderDetails(report, kind, colors), ...renderVerdict(report, kind, colors, commands)];
}

/** The report without its verdict, and without its error, which goes to stderr. A blank line ends each paragraph. */
export function renderDetails(report: Report, kind: ReportKind, colors: Colors): string[] {
  const { beforeStacks, stacks, afterStacks } = outlineOf(report, TERMINAL_FORM, kind);
  const paragraphs = [
    ...beforeStacks.map((section) => sectionLines(section, colors)),
    ...stacks.map((stack) => stackLines(stack, stacks.length === 1, colors)),
    ...afterStacks.map((section) => sectionLines(section, colors)),
  ];
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines) => [...lines, ""]);
}

function stackLines({ name, status, reason, sections }: StackOutline, isOnlyStack: boolean, colors: Colors): string[] {
  const title = colors.bold(printable(name));
  const body = indent([...blockLines(reason, colors), ...sections.flatMap((each) => sectionLines(each, colors))]);
  if (!isOnlyStack) return [`${title}: ${paintStatus(status, colors)}`, ...body];
  // The verdict gives the status of a single stack.
  return body.length > 0 ? [title, ...body] : [];
}

/** The anomalies alone, for the question whether to allow them. */
export function renderAnomalies({ stacks }: Report, colors: Colors): string[] {
  const anomalies = stacks.flatMap((stack) => stack.anomalies);
  return blockLines(anomalyEntries(anomalies, TERMINAL_FORM.limits), colors);
}

export function renderVerdict(report: Report, kind: ReportKind, colors: Colors, commands?: CommandLines): string[] {
  const { summary, next } = verdictOf(report, kind, commands);
  const label = wouldStatusMislead(report, kind) ? "" : `${paintStatus(report.status, colors)}: `;
  const lines = [label + printable(summary)];
  if (next) lines.push(printable(next));
  return lines;
}

/** Statuses are named for upgrades, but `path` rehearses nothing, and `patch` and `rewrite` upgrade no stack. */
function wouldStatusMislead({ status, error }: Report, kind: ReportKind): boolean {
  if (kind === "patch" || kind === "rewrite") return true;
  if (kind === "path" && status === "rehearsed") return true;
  return status === "failed" && isCancellation(error);
}

export function renderFailure(failure: Failure, colors: Colors): string[] {
  const label = isCancellation(failure) ? "" : `${colors.red(colors.bold("error"))}: `;
  const [first, ...rest] = printableLines(failure.message);
  const hint = failure.hint ? printableLines(failure.hint) : [];
  return [label + first, ...indent([...rest, ...hint])];
}

/** The user has asked for a cancellation, so it is not called an error or a failure. */
function isCancellation(failure: Failure | undefined): boolean {
  return failure?.code === "cancelled";
}
