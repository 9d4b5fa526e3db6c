import type { Stack } from "@pulumi/pulumi/automation/index.js";
import { rollback } from "./actions/rollback.js";
import { upgrade } from "./actions/upgrade.js";
import type { ProjectOptions, RollbackOptions, UpgradeOptions } from "./core/options.js";
import type { Report } from "./core/report.js";
import { callerOf } from "./pulumi/automation.js";

export type { Failure } from "./core/errors.js";
export type { UpgradeEvent } from "./core/events.js";
export type { ProjectOptions, RollbackOptions, UpgradeOptions } from "./core/options.js";
export type {
  Advisory,
  Anomaly,
  HopReport as Hop,
  NewAllowance,
  Notice,
  PendingChange,
  Report,
  StackReport,
  Status,
} from "./core/report.js";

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
  return upgrade({ ...options, ...placementOf(stack) }, callerOf(stack));
}

/** Undoes a run of `upgradeStack`. */
export function rollbackStack(stack: Stack, options: Omit<RollbackOptions, Placement> = {}): Promise<Report> {
  return rollback({ ...options, ...placementOf(stack) }, callerOf(stack));
}

function placementOf({ name, workspace: { workDir, envVars, pulumiHome } }: Stack): Pick<ProjectOptions, Placement> {
  return { cwd: workDir, stacks: [name], env: { ...(pulumiHome && { PULUMI_HOME: pulumiHome }), ...envVars } };
}
