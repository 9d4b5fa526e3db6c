import { type Group, groupBy } from "../core/collections.js";
import type { Failure } from "../core/errors.js";
import {
  type Advisory,
  type Anomaly,
  type AppliedPatch,
  type HopReport,
  isSuccess,
  type Notice,
  nameFiles,
  nameStack,
  type PendingChange,
  type Report,
  type StackReport,
  type Status,
  type UsedAllowance,
  type ValueChange,
} from "../core/report.js";
import { typeOf } from "../core/state/urn.js";
import { counted } from "../core/text.js";
import type { CommandLines } from "../system/command-lines.js";
import { alikeAnomalies, alikeResources, describeValue, suggestedPlan } from "./anomaly-text.js";
import { type Colors, indent, printable, printableLines, resourceLabel, section } from "./printable.js";
import { diffLines, remainingLines } from "./rewrite-text.js";
import { type ReportKind, verdictOf } from "./verdict.js";

/** Patched resources beyond this many per patch are counted, not listed. The JSON has them all. */
const MAX_LISTED = 5;

/** Everything that a person needs to approve an upgrade, or to see why it did not happen. The verdict comes last. */
export function renderReport(report: Report, kind: ReportKind, colors: Colors, commands?: CommandLines): string[] {
  const stacks = report.stacks.map((stack) => stackLines(stack, report, colors)).filter((lines) => lines.length > 0);
  const plan = suggestedPlan(report.stacks.flatMap(({ anomalies }) => anomalies));
  const sections = [
    section("Edits to the source", diffLines(report.rewrite ?? {}, colors), colors),
    ...stacks,
    // In a run, they are its anomalies.
    section("To edit by hand", kind === "rewrite" ? remainingLines(report.rewrite ?? {}, colors) : [], colors),
    section("Notices", noticeLines(report.notices), colors),
    section(
      kind === "rollback" ? "Files to restore" : "Files to change",
      report.status === "rehearsed" && kind !== "rewrite" ? nameFiles(report.files).map(printable) : [],
      colors,
    ),
    // YAML knows `---` only at the start of a line.
    plan.length > 0 ? [colors.bold("To accept these changes, add to upgrade-stack.yaml"), ...plan] : [],
  ];
  return [
    ...sections.flatMap((lines) => (lines.length > 0 ? [...lines, ""] : [])),
    ...renderVerdict(report, kind, colors, commands),
  ];
}

export function renderAnomalies({ stacks }: Report, colors: Colors): string[] {
  return alikeAnomalies(stacks.flatMap(({ anomalies }) => anomalies)).flatMap((group) => anomalyLines(group, colors));
}

export function renderVerdict(report: Report, kind: ReportKind, colors: Colors, commands?: CommandLines): string[] {
  const { summary, next } = verdictOf(report, kind, commands);
  const isForecast = kind === "path" && report.status === "rehearsed";
  const isPlain =
    isForecast ||
    kind === "patch" ||
    kind === "rewrite" ||
    (report.status === "failed" && isCancellation(report.error));
  const label = isPlain ? "" : `${paintStatus(report.status, colors)}: `;
  return [label + printable(summary), ...(next ? [printable(next)] : [])];
}

/** What the user has asked for is no error. */
function isCancellation(failure: Failure | undefined): boolean {
  return failure?.code === "cancelled";
}

export function renderFailure(failure: Failure, colors: Colors): string[] {
  const { message, hint } = failure;
  const [first, ...rest] = printableLines(message);
  return [
    `${isCancellation(failure) ? "" : `${colors.red(colors.bold("error"))}: `}${first}`,
    ...indent(rest),
    ...indent(hint ? printableLines(hint) : []),
  ];
}

export function paintStatus(status: Status, colors: Colors): string {
  const bad: Status[] = ["rollback-failed", "failed", "blocked"];
  return colors.bold((isSuccess(status) ? colors.green : bad.includes(status) ? colors.red : colors.yellow)(status));
}

function stackLines(stack: StackReport, report: Report, colors: Colors): string[] {
  const isAlone = report.stacks.length === 1;
  const sections = {
    Path: stack.hops.flatMap((hop) => hopLines(hop, colors)),
    Advisories: stack.advisories.flatMap(advisoryLines),
    "The next `up` will do this": stack.pendingChanges.flatMap((change) => pendingLines(change, colors)),
    "Allowances used": (stack.allowances ?? []).flatMap(allowanceLines),
    Notices: noticeLines(stack.notices),
    Anomalies: alikeAnomalies(stack.anomalies).flatMap((group) => anomalyLines(group, colors)),
  };
  const body = [
    ...(stack.reason && stack.reason !== report.error?.message ? printableLines(stack.reason) : []),
    ...Object.entries(sections).flatMap(([title, lines]) => section(title, lines, colors)),
  ];
  if (isAlone && body.length === 0) return [];
  const title = colors.bold(printable(nameStack(stack)));
  return [isAlone ? title : `${title}: ${paintStatus(stack.status, colors)}`, ...indent(body)];
}

function hopLines({ provider, from, version, reason, patches }: HopReport, colors: Colors): string[] {
  return [
    `${colors.cyan(printable(`${provider} ${from} → ${version}`))}  ${printableLines(reason).join(" ")}`,
    ...indent(groupBy(patches, ({ id }) => id).flatMap((group) => patchLines(group, colors))),
  ];
}

function patchLines(group: Group<AppliedPatch>, colors: Colors): string[] {
  const [{ id, reason }] = group;
  const listed = group
    .slice(0, MAX_LISTED)
    .flatMap(({ urn, edits }) => [resourceLabel(urn), ...valueLines(edits, colors)]);
  const more =
    group.length > MAX_LISTED
      ? [colors.dim(`and ${counted(group.length - MAX_LISTED, "more resource")}; --json lists all`)]
      : [];
  return [`patch ${colors.bold(id)}: ${printableLines(reason).join(" ")}`, ...indent([...listed, ...more])];
}

export function advisoryLines({ id, reason, source }: Advisory): string[] {
  return [`${id}: ${printableLines(reason).join(" ")}`, ...(source ? [`  ${printable(source)}`] : [])];
}

const propertiesOf = (paths: readonly string[]): string => (paths.length > 0 ? `: ${printable(paths.join(", "))}` : "");

function valueLines(values: readonly ValueChange[] = [], { red, green }: Colors): string[] {
  return indent(values.map((value) => describeValue(value, { path: String, before: red, after: green })));
}

function allowanceLines({ id, reason, changes }: UsedAllowance): string[] {
  const accepted = changes.map(({ kind, urn, paths }) => `${kind} ${resourceLabel(urn)}${propertiesOf(paths)}`);
  return [`${id}: ${printableLines(reason).join(" ")}`, ...indent(accepted)];
}

function pendingLines({ kind, urn, paths, values, because, allowance }: PendingChange, colors: Colors): string[] {
  const why = { baseline: "already there", drift: "accepted drift", allowance: `allowed by ${allowance}` }[because];
  return [`${kind} ${resourceLabel(urn)}${values ? "" : propertiesOf(paths)} (${why})`, ...valueLines(values, colors)];
}

export function noticeLines(notices: readonly Notice[]): string[] {
  return groupBy(notices, ({ message }) => message).flatMap((group) => {
    const [first, ...rest] = printableLines(group[0].message);
    const resources = group.flatMap(({ urn }) => (urn ? [resourceLabel(urn)] : []));
    return [`- ${first}`, ...indent(rest), ...indent(resources, 4)];
  });
}

function anomalyLines(group: Group<Anomaly>, colors: Colors): string[] {
  const [{ kind, provider, hop, message, hint }] = group;
  const resources = alikeResources(group).flatMap(({ urn, names, paths, values }) => {
    const label = names
      ? printable(`${names.join(", ")} (${typeOf(urn)})`)
      : kind === "removed-type"
        ? printable(urn)
        : resourceLabel(urn);
    return [colors.bold(label) + (values ? "" : propertiesOf(paths)), ...valueLines(values, colors)];
  });
  const [advice, ...more] = printableLines(hint);
  return [
    `${colors.red(colors.bold(kind))}${hop ? printable(` at ${provider} ${hop}`) : ""}`,
    ...indent([...resources, ...printableLines(message), `Try: ${advice}`, ...indent(more, "Try: ".length)]),
  ];
}
