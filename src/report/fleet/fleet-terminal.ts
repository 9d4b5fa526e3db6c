import { groupBy } from "../../core/collections.js";
import { nameStack, nameTargets } from "../../core/report.js";
import { counted } from "../../core/text.js";
import type { Pass } from "../../fleet/agenda/pass.js";
import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import type { FleetProviderStatus, FleetStatus } from "../../fleet/fleet-status.js";
import { type Colors, headed, indent, printable, printableLines, section, table } from "../printable.js";
import { diffLines } from "../rewrite-text.js";
import { advisoryLines, noticeLines, paintStatus } from "../terminal-report.js";
import { type AnomalyGroup, bumpsOf, fleetVerdict, groupAnomalies, titleOf, valuesOf } from "./summary.js";

const MAX_NAMED = 10;

function paragraph(title: string, lines: readonly string[], colors: Colors): string[] {
  return lines.length > 0 ? ["", ...section(title, lines, colors)] : [];
}

function named(stacks: readonly { project: string; name: string }[]): string {
  const more = stacks.length - MAX_NAMED;
  return printable(stacks.slice(0, MAX_NAMED).map(nameStack).join(", ")) + (more > 0 ? ` and ${more} more` : "");
}

/** Every stack on a line, then what they have in common. The verdict comes last. */
export function renderFleetReport(report: FleetReport, colors: Colors): string[] {
  const { stacks } = report;
  const rows = stacks.map((stack) => [
    stack.wave ?? "",
    nameStack(stack),
    bumpsOf(stack, report).join(", "),
    stack.status,
  ]);
  const lines = table([["WAVE", "STACK", "VERSION", "STATUS"], ...rows], (line, row) => {
    const status = stacks[row - 1]?.status;
    return status ? line.slice(0, -status.length) + paintStatus(status, colors) : colors.bold(line);
  });
  const reasons = groupBy(
    stacks.filter(({ reason, status }) => reason && status !== "upgraded" && status !== "up-to-date"),
    ({ reason = "" }) => reason,
  ).flatMap((group) => [named(group), ...indent(printableLines(group[0].reason ?? ""))]);
  const notices = stacks.flatMap((stack) =>
    stack.notices.map((notice) => ({ ...notice, message: `${nameStack(stack)}: ${notice.message}` })),
  );
  const pending = stacks
    .filter(({ pendingChanges }) => pendingChanges.length > 0)
    .map((stack) => `${printable(nameStack(stack))}: ${counted(stack.pendingChanges.length, "change")}`);
  const advisories = groupBy(
    stacks.flatMap((stack) => stack.advisories),
    ({ provider, id }) => `${provider} ${id}`,
  ).flatMap(([advisory]) => advisoryLines(advisory));
  const { summary, next } = fleetVerdict(report);
  return [
    ...lines,
    ...paragraph(
      "Anomalies",
      groupAnomalies(report).flatMap((group) => anomalyLines(group, colors)),
      colors,
    ),
    ...paragraph("Edits to the source", diffLines(report.rewrite ?? {}, colors), colors),
    ...paragraph("Reasons", reasons, colors),
    ...paragraph("Advisories", advisories, colors),
    ...paragraph("Pending for the next `up`", pending, colors),
    ...paragraph("Notices", noticeLines([...report.notices, ...notices]), colors),
    "",
    `${paintStatus(report.status, colors)}: ${summary}`,
    ...(next ? [next] : []),
  ];
}

function anomalyLines(group: AnomalyGroup, colors: Colors): string[] {
  const { anomaly, stacks } = group;
  const details = [`In ${named(stacks)}`, ...valuesOf(group), ...printableLines(anomaly.message)];
  return [colors.red(printable(titleOf(group))), ...indent([...details, ...printableLines(`Try: ${anomaly.hint}`)])];
}

/** What someone is asked to agree to. */
export function renderPass({ rollout, agenda, notices }: Pass): string[] {
  const targets = nameTargets(rollout.targets);
  const waves = agenda.waves
    .filter(({ runs }) => runs.length > 0)
    .map(({ name, runs }) => {
      const stacks = runs.flatMap(({ project, stacks }) => stacks.map((stack) => ({ project, name: stack.name })));
      return `${name}: ${named(stacks)}`;
    });
  const title = printable(`To be upgraded to ${targets}, each after a clean rehearsal:`);
  return [title, ...indent(waves), ...noticeLines(notices)];
}

export function renderFleetStatus({ stacks, notices }: FleetStatus, colors: Colors): string[] {
  const rows = stacks.flatMap((stack) => {
    const start = [nameStack(stack), stack.wave ?? ""];
    if (stack.providers.length === 0) return [[...start, stack.error ? "(unreadable)" : "(none)"]];
    return stack.providers.map(({ provider, state, program = "?", newest = "?", behind, faults }) => [
      ...start,
      provider,
      state.join(", ") || "?",
      program,
      newest,
      distance(behind),
      faults.length > 0 ? String(faults.length) : "",
    ]);
  });
  const header = ["STACK", "WAVE", "PROVIDER", "STATE", "PROGRAM", "NEWEST", "BEHIND", "FAULTS"];
  const uses = stacks.flatMap((stack) => stack.providers.map((use) => ({ ...stack, ...use })));
  const faults = groupBy(
    uses.flatMap((use) => use.faults.map((fault) => ({ ...use, ...fault }))),
    ({ provider, id }) => `${provider} ${id}`,
  ).flatMap((group) => [
    printable(`${group[0].provider} ${group[0].id}: ${printableLines(group[0].reason).join(" ")}`),
    ...indent([`${printable([...new Set(group.flatMap(({ types }) => types))].join(", "))} in ${named(group)}`]),
  ]);
  const hazards = uses.flatMap((use) =>
    use.hazards.map((hazard) => printable(`${nameStack(use)}: ${use.provider}: ${hazard}`)),
  );
  const errors = stacks.flatMap((stack) =>
    stack.error ? [printable(nameStack(stack)), ...indent(printableLines(stack.error.message))] : [],
  );
  return [
    ...headed(header, rows, colors),
    ...paragraph("Known faults", faults, colors),
    ...paragraph("A `pulumi up` could do harm", hazards, colors),
    ...paragraph("Could not be read", errors, colors),
    ...paragraph("Notices", noticeLines(notices), colors),
  ];
}

function distance(behind: FleetProviderStatus["behind"]): string {
  if (!behind) return "?";
  const majors = behind.majors > 0 ? `${counted(behind.majors, "major")}, ` : "";
  return behind.releases > 0 ? majors + counted(behind.releases, "release") : "-";
}
