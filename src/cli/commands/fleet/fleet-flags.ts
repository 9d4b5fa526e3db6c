import type { Options } from "yargs";
import { usageError } from "../../../core/errors.js";
import type { FleetOptions } from "../../../fleet/config/open-fleet.js";
import {
  copyFlags,
  type FlagValues,
  type globalFlags,
  plansFlag,
  projectFlags,
  projectOptions,
  stringFlag,
} from "../../flags.js";
import { pullRequestText } from "../../proposing.js";

export const fileFlags = {
  file: { ...stringFlag, describe: "The fleet file (default: fleet.yaml, or else every project under this folder)" },
  "runs-dir": { ...stringFlag, describe: "Where progress, backups and journals are kept, in place of .upgrade-stack" },
} as const satisfies Record<string, Options>;

export const fleetFlags = {
  ...fileFlags,
  ...plansFlag,
  timeout: projectFlags.timeout,
  ...copyFlags,
} as const satisfies Record<string, Options>;

export const temporalFlags = {
  temporal: { ...stringFlag, describe: "The address of a Temporal server, as HOST:PORT" },
  namespace: { ...stringFlag, describe: "The Temporal namespace (default: default)" },
} as const satisfies Record<string, Options>;

export function fleetOptions(flags: Partial<FlagValues<typeof globalFlags & typeof fleetFlags>>): FleetOptions {
  const { cwd, runsDir, plans, timeoutSeconds, copyExclude, copyInclude, copyLimitBytes } = projectOptions(flags);
  return {
    cwd,
    runsDir,
    plans,
    timeoutSeconds,
    copyExclude,
    copyInclude,
    copyLimitBytes,
    file: flags.file,
    pullRequestText,
  };
}

/** Refuses flags that do not reach a Temporal worker, so that they are not ignored in silence. */
export function refuseWithTemporal(flags: Record<string, unknown>, names: readonly string[]): void {
  const refused = names.find((name) => flags[name] !== undefined);
  if (refused) throw usageError(`--${refused} does not go with --temporal.`);
}
