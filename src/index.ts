import type { LocalWorkspace, Stack } from "@pulumi/pulumi/automation/index.js";
import type { Report } from "./core/report.js";
import type { ProjectOptions, RollbackOptions, UpgradeOptions } from "./upgrade/options.js";
import { rollback } from "./upgrade/rollback.js";
import type { Host } from "./upgrade/session.js";
import { upgrade } from "./upgrade/upgrade.js";

export type { Failure } from "./core/errors.js";
export type { UpgradeEvent } from "./core/events.js";
export type { Advisory, Anomaly, Hop, Notice, PendingChange, Report, StackReport, Status } from "./core/report.js";
export type { ProjectOptions, RollbackOptions, UpgradeOptions } from "./upgrade/options.js";

type Placement = "cwd" | "env" | "stacks" | "allStacks";

/** Upgrades stacks of the project in a folder, as the command line does. A failure is in the report, not thrown. */
export function upgradeProject(options: UpgradeOptions & ProjectOptions = {}): Promise<Report> {
  return upgrade(options);
}

/** Undoes a run of the project in a folder. A failure is in the report, not thrown. */
export function rollbackProject(options: RollbackOptions = {}): Promise<Report> {
  return rollback(options);
}

/** Upgrades an Automation API stack. An inline program's target is the version of the SDK that it has loaded. */
export function upgradeStack(stack: Stack, options: UpgradeOptions = {}): Promise<Report> {
  return upgrade({ ...options, ...placementOf(stack) }, hostOf(stack));
}

/** Undoes a run of `upgradeStack`. */
export function rollbackStack(stack: Stack, options: Omit<RollbackOptions, Placement> = {}): Promise<Report> {
  return rollback({ ...options, ...placementOf(stack) }, hostOf(stack));
}

function placementOf({ name, workspace: { workDir, envVars, pulumiHome } }: Stack): Pick<ProjectOptions, Placement> {
  return { cwd: workDir, stacks: [name], env: { ...(pulumiHome && { PULUMI_HOME: pulumiHome }), ...envVars } };
}

function hostOf(stack: Stack): Host {
  const { pulumiCommand, program } = stack.workspace as LocalWorkspace;
  const stackClass = program && (stack.constructor as typeof Stack);
  return { command: pulumiCommand?.command, inline: program, stackClass };
}
