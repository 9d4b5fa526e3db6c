import type { Options } from "yargs";
import { usageError } from "../../../core/errors.js";
import type { FleetOptions } from "../../../fleet/config/open-fleet.js";
import { copyFlags, type Flags, type globalFlags, plansFlag, projectFlags, projectOptions, text } from "../../flags.js";

export const fileFlags = {
  file: { ...text, describe: "The fleet file (default: fleet.yaml, or else every project under this folder)" },
  "runs-dir": { ...text, describe: "Where progress, backups and journals are kept, in place of .upgrade-stack" },
} as const satisfies Record<string, Options>;

export const fleetFlags = {
  ...fileFlags,
  ...plansFlag,
  timeout: projectFlags.timeout,
  ...copyFlags,
} as const satisfies Record<string, Options>;

export const temporalFlags = {
  temporal: { ...text, describe: "The address of a Temporal server, as HOST:PORT" },
  namespace: { ...text, describe: "The Temporal namespace (default: default)" },
} as const satisfies Record<string, Options>;

export function fleetOptions(flags: Partial<Flags<typeof globalFlags & typeof fleetFlags>>): FleetOptions {
  const { cwd, runsDir, plans, timeoutSeconds, copyExclude, copyInclude, copyLimitBytes } = projectOptions(flags);
  return { cwd, runsDir, plans, timeoutSeconds, copyExclude, copyInclude, copyLimitBytes, file: flags.file };
}

/** For flags that would be ignored, which must not happen silently. */
export function refuseWithTemporal(flags: Record<string, unknown>, names: readonly string[]): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw usageError(`--${given} does not go with --temporal.`);
}
