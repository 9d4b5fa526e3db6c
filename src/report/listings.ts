import type { ProjectStatus } from "../actions/status.js";
import type { RunSummary } from "../core/options.js";
import { type Plan, RULE_KINDS } from "../core/rules/plan.js";
import type { CommandLines } from "../system/command-lines.js";
import { printable, printableLines } from "./printable.js";
import { advisoryLines, noticeLines } from "./terminal-blocks.js";
import { type Colors, indent, tableWithHeader, titledParagraph } from "./terminal-layout.js";

type ListedStack = ProjectStatus["stacks"][number];
type ListedRule = Plan[(typeof RULE_KINDS)[number]][number];

export function renderHistory(runs: readonly RunSummary[], colors: Colors, commands: CommandLines): string[] {
  if (runs.length === 0) return ["This project has no runs."];
  const table = renderRuns(runs, colors);
  const unfinished = runs.find(({ outcome }) => outcome === "unfinished");
  if (!unfinished) return table;
  const rollback = printable(commands.rollback("--yes", unfinished.id));
  return [...table, "", `A run is unfinished. Unless it is still at work, \`${rollback}\` restores what it changed.`];
}

export function renderRuns(runs: readonly RunSummary[], colors: Colors): string[] {
  return tableWithHeader(["RUN", "OUTCOME", "STACKS", "UPGRADE"], runs.map(runRow), colors);
}

function runRow({ id, outcome, stacks, targets }: RunSummary): string[] {
  const names = stacks.map(({ name }) => name);
  const bumps = targets.map(({ provider, to }) => `${provider} ${stacks[0]?.from[provider] ?? "?"} → ${to}`);
  return [id, outcome, names.join(", "), bumps.join(", ")];
}

export function renderStatus({ stacks, notices }: ProjectStatus, colors: Colors, commands: CommandLines): string[] {
  const withoutProviders = stacks.filter(({ providers }) => providers.length === 0);
  const rows = [...stacks.flatMap(providerRows), ...withoutProviders.map(({ name }) => [name, "(none)"])];
  const lines = [
    ...tableWithHeader(["STACK", "PROVIDER", "STATE", "PROGRAM", "NEWEST"], rows, colors),
    ...stacks.flatMap((stack) => warningLines(stack, colors)),
  ];

  const atRisk = stacks.filter(hasHazard).map(({ name }) => name);
  if (atRisk.length > 0) {
    const upgrade = printable(commands.upgrade(atRisk));
    const advice = `Before the next \`pulumi up\`, run \`${upgrade}\`, or put the program on the state's version. Move off a blocked release with --to.`;
    lines.push("", advice);
  }
  if (notices.length > 0) lines.push("", ...noticeLines(notices, colors));
  return lines;
}

function providerRows({ name, providers }: ListedStack): string[][] {
  return providers.map(({ provider, state, program, newest }) => [
    name,
    provider,
    state.join(", ") || "?",
    program ?? "?",
    newest ?? "?",
  ]);
}

function warningLines({ name, providers }: ListedStack, colors: Colors): string[] {
  return providers.flatMap(({ provider, hazards, advisories }) => {
    const hazardLines = hazards.map((hazard) => colors.red(printable(hazard)));
    return titledParagraph(`${name}: ${provider}`, [...hazardLines, ...advisoryLines(advisories, colors)], colors);
  });
}

function hasHazard({ providers }: ListedStack): boolean {
  return providers.some(({ hazards }) => hazards.length > 0);
}

export function renderPlans(plans: readonly Plan[], colors: Colors): string[] {
  const header = ["PROVIDER", "PACKAGING", ...RULE_KINDS.map((kind) => kind.toUpperCase())];
  const rows = plans.map((plan) => {
    const ruleCounts = RULE_KINDS.map((kind) => String(plan[kind].length));
    return [plan.provider, plan.packaging ?? "any", ...ruleCounts];
  });
  return tableWithHeader(header, rows, colors);
}

export function renderRules(plan: Plan, colors: Colors): string[] {
  return RULE_KINDS.flatMap((kind) => {
    const lines = plan[kind].flatMap((rule) => ruleLines(rule, colors));
    return titledParagraph(`${plan.provider} ${kind}`, lines, colors);
  });
}

function ruleLines(rule: ListedRule, colors: Colors): string[] {
  const title = `${colors.bold(rule.id)}  ${printable(versionsOf(rule))}  ${colors.dim(rule.evidence ?? "")}`;
  const body = printableLines(rule.reason);
  if (rule.source) body.push(printable(rule.source));
  return [title.trimEnd(), ...indent(body)];
}

/** Each kind of rule has its own key for the versions that it applies to. */
function versionsOf(rule: ListedRule): string {
  if ("version" in rule) return rule.version;
  if ("at" in rule && rule.at) return rule.at;
  if ("versions" in rule && rule.versions) return rule.versions;
  return "every version";
}
