import { nameStack, nameTargets } from "../../core/report.js";
import type { Pass } from "../../fleet/agenda/pass.js";
import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import { FLEET_TERMINAL_FORM } from "../outline/forms.js";
import { outlineOf } from "../outline/outline.js";
import { plainText } from "../outline/spans.js";
import { stackNames } from "../outline/stack-names.js";
import type { StackOutline } from "../outline/stack-outline.js";
import { printable } from "../printable.js";
import { noticeLines, sectionLines } from "../terminal-blocks.js";
import { alignColumns, type Colors, indent, paintLastCell, paintStatus } from "../terminal-layout.js";
import { fleetVerdict } from "./fleet-verdict.js";

/** A table with a line for each stack, then the findings of all stacks, and last the verdict. */
export function renderFleetReport(report: FleetReport, colors: Colors): string[] {
  const { status, beforeStacks, stacks, afterStacks } = outlineOf(report, FLEET_TERMINAL_FORM);
  const { summary, next } = fleetVerdict(report);
  const lines = [
    ...beforeStacks.flatMap((section) => [...sectionLines(section, colors), ""]),
    ...stackTable(stacks, colors),
    "",
    ...afterStacks.flatMap((section) => [...sectionLines(section, colors), ""]),
    `${paintStatus(status, colors)}: ${summary}`,
  ];
  if (next) lines.push(next);
  return lines;
}

function stackTable(stacks: readonly StackOutline[], colors: Colors): string[] {
  const rows = stacks.map(({ wave = "", name, bumps, status }) => [wave, name, bumps.join(", "), status]);
  const [header = "", ...lines] = alignColumns([["WAVE", "STACK", "VERSION", "STATUS"], ...rows]);
  return [colors.bold(header), ...stacks.map(({ status }, index) => paintLastCell(lines[index] ?? "", status, colors))];
}

/** The stacks that a pass is about to propose for and, wave by wave, to upgrade, for the user to confirm. */
export function renderPass({ rollout, agenda, notices }: Pass, colors: Colors): string[] {
  const title = `To be upgraded to ${nameTargets(rollout.targets)}, each after a clean rehearsal:`;
  const groups = [{ name: "only proposed", runs: agenda.proposals ?? [] }, ...agenda.waves];
  const groupLines = groups
    .filter(({ runs }) => runs.length > 0)
    .map(({ name, runs }) => {
      const stacks = runs.flatMap(({ project, stacks }) => stacks.map((stack) => ({ project, name: stack.name })));
      return `${printable(name)}: ${listStacks(stacks)}`;
    });
  return [printable(title), ...indent(groupLines), ...noticeLines(notices, colors)];
}

/** Names the first few stacks on one printable line, and counts the rest. */
export function listStacks(stacks: readonly { project: string; name: string }[]): string {
  const line = stackNames(stacks.map(nameStack), FLEET_TERMINAL_FORM.limits.namedStacks);
  return printable(plainText(line));
}
