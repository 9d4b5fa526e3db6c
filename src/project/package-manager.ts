import { UpgradeError } from "../core/errors.js";
import type { ChildCommand, Output } from "../system/processes.js";
import type { Tools, VersionChange } from "./runtime.js";

/** Runs a package manager, again after a passing network fault. Every such command can be repeated. */
export function runManager({ processes }: Tools, command: ChildCommand): Promise<Output> {
  return processes.retry(() => processes.run(command));
}

/** The refusal of a declaration that only the user can move. Once it is on the target, nothing needs editing. */
export function cannotEdit({ dependency, version }: VersionChange, why: string, how?: string): UpgradeError {
  return new UpgradeError(
    "usage",
    `${dependency.file}: ${dependency.packageName} ${why}, which upgrade-stack cannot edit.`,
    `Move it to ${version} yourself${how ? ` (${how})` : ""} and install, then run again.`,
  );
}
