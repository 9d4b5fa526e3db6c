import type { ProjectStatus } from "../actions/status.js";
import type { RunSummary } from "../core/options.js";
import type { Plan } from "../core/rules/plan.js";
import { RULE_KINDS } from "../core/rules/plan.js";
import type { CommandLines } from "../system/command-lines.js";
import { type Colors, headed, indent, printable, printableLines } from "./printable.js";
import { advisoryLines, noticeLines } from "./terminal-report.js";

export function renderHistory(runs: readonly RunSummary[], colors: Colors, commands: CommandLines): string[] {
  if (runs.length === 0) return ["This project has no runs."];
  const rows = runs.map(({ id, outcome, stacks, targets }) => [
    id,
    outcome,
    stacks.map(({ name }) => name).join(", "),
    targets.map(({ provider, to }) => `${provider} ${stacks[0]?.from[provider] ?? "?"} → ${to}`).join(", "),
  ]);
  const unfinished = runs.find(({ outcome }) => outcome === "unfinished");
  const rollback = unfinished && printable(commands.rollback("--yes", unfinished.id));
  const warning = rollback
    ? ["", `A run is unfinished. Unless it is still at work, \`${rollback}\` restores what it changed.`]
    : [];
  return [...headed(["RUN", "OUTCOME", "STACKS", "UPGRADE"], rows, colors), ...warning];
}

export function renderStatus({ stacks, notices }: ProjectStatus, colors: Colors, commands: CommandLines): string[] {
  const entries = stacks.flatMap(({ name, providers }) => providers.map((provider) => ({ name, ...provider })));
  const rows = [
    ...entries.map(({ name, provider, state, program, newest }) => [
      name,
      provider,
      state.join(", ") || "?",
      program ?? "?",
      newest ?? "?",
    ]),
    ...stacks.filter(({ providers }) => providers.length === 0).map(({ name }) => [name, "(none)"]),
  ];
  const remarks = entries.flatMap(({ name, provider, hazards, advisories }) => {
    const lines = [...hazards.map((hazard) => colors.red(printable(hazard))), ...advisories.flatMap(advisoryLines)];
    return lines.length > 0 ? ["", colors.bold(printable(`${name}: ${provider}`)), ...indent(lines)] : [];
  });
  const atRisk = [...new Set(entries.filter(({ hazards }) => hazards.length > 0).map(({ name }) => name))];
  const advice = `Before the next \`pulumi up\`, run \`${printable(commands.upgrade(atRisk))}\`, or put the program on the state's version. Move off a blocked release with --to.`;
  return [
    ...headed(["STACK", "PROVIDER", "STATE", "PROGRAM", "NEWEST"], rows, colors),
    ...remarks,
    ...(atRisk.length > 0 ? ["", advice] : []),
    ...(notices.length > 0 ? ["", ...noticeLines(notices)] : []),
  ];
}

export function renderPlans(plans: readonly Plan[], colors: Colors): string[] {
  const rows = plans.map((plan) => [
    plan.provider,
    plan.packaging ?? "any",
    ...RULE_KINDS.map((kind) => String(plan[kind].length)),
  ]);
  return headed(["PROVIDER", "PACKAGING", ...RULE_KINDS.map((kind) => kind.toUpperCase())], rows, colors);
}

export function renderRules(plan: Plan, colors: Colors): string[] {
  return RULE_KINDS.flatMap((kind) => {
    const lines = plan[kind].flatMap((rule) => {
      const when =
        "version" in rule ? rule.version : ("at" in rule && rule.at) || ("versions" in rule && rule.versions);
      const title =
        `${colors.bold(rule.id)}  ${printable(when || "every version")}  ${colors.dim(rule.evidence ?? "")}`.trimEnd();
      return [title, ...indent([...printableLines(rule.reason), ...(rule.source ? [printable(rule.source)] : [])])];
    });
    return lines.length > 0 ? ["", colors.bold(printable(`${plan.provider} ${kind}`)), ...indent(lines)] : [];
  });
}
