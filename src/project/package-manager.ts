import { UpgradeError } from "../core/errors.js";
import type { ChildCommand, Output } from "../system/processes.js";
import type { Site, VersionChange } from "./runtimes/interface.js";

/** These managers would hard-link a copy's packages to their store, and so to the original's, which a write would change. */
const WITHOUT_HARD_LINKS = new Map<string, Partial<ChildCommand>>([
  ["pnpm", { args: ["--config.package-import-method=clone-or-copy", "--config.enable-global-virtual-store=false"] }],
  ["bun", { args: ["--backend=copyfile"] }],
  ["uv", { env: { UV_LINK_MODE: "copy" } }],
  ["yarn", { env: { YARN_NM_MODE: "classic" } }],
]);

/** Runs a package manager, again after a passing network fault. Every such command can be repeated. */
export function runManager({ processes, copyRoot }: Site, command: ChildCommand): Promise<Output> {
  const { args = [], env } = (copyRoot && WITHOUT_HARD_LINKS.get(command.file)) || {};
  const whole = { ...command, args: [...command.args, ...args], env: { ...command.env, ...env } };
  return processes.retry(() => processes.run(whole));
}

/** The refusal of a declaration that only the user can move. Once it is on the target, nothing needs editing. */
export function cannotEdit({ dependency, version }: VersionChange, why: string, how?: string): UpgradeError {
  return new UpgradeError(
    "usage",
    `${dependency.file}: ${dependency.packageName} ${why}, which upgrade-stack cannot edit.`,
    `Move it to ${version} yourself${how ? ` (${how})` : ""} and install, then run again.`,
  );
}
