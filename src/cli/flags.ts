import type { InferredOptionTypes, Options } from "yargs";
import { usageError } from "../core/errors.js";
import type { PathOptions, ProjectOptions } from "../core/options.js";
import { secondsIn } from "../core/text.js";

export type Flags<T extends Record<string, Options>> = InferredOptionTypes<T>;

/** Versions must stay text, or 7.10 would arrive as 7.1. */
export const text = { type: "string", requiresArg: true } as const;
export const repeatable = { type: "string", array: true, nargs: 1, requiresArg: true } as const;

export const globalFlags = {
  cwd: { ...text, alias: "C", describe: "Run as if started in this folder" },
  json: { type: "boolean", alias: "j", describe: "Print the result as one JSON document" },
  color: { ...text, choices: ["auto", "always", "never", "raw"], describe: "Colour the output" },
  "non-interactive": { type: "boolean", describe: "Never ask, and print progress as plain lines" },
  "log-level": {
    ...text,
    choices: ["debug", "info", "warn", "error"],
    describe: "Write JSON logs to stderr, in place of progress",
  },
} as const satisfies Record<string, Options>;

export const plansFlag = {
  plans: { ...repeatable, describe: "A plan file or folder that adds or overrides rules (repeatable)" },
} as const satisfies Record<string, Options>;

export const projectFlags = {
  stack: { ...repeatable, alias: "s", describe: "The stack (repeatable)" },
  "config-file": { ...text, describe: "The stack's config file, if it is not the usual one" },
  "runs-dir": { ...text, describe: "Where backups and journals are kept, in place of .upgrade-stack" },
  timeout: { ...text, describe: "How long any one command may take, as 90, 90s, 10m or 1h (default 1h)" },
} as const satisfies Record<string, Options>;

export const copyFlags = {
  "copy-exclude": {
    ...repeatable,
    describe: "Leave this path out of the rehearsal's copy of the project (repeatable)",
  },
  "copy-include": { ...repeatable, describe: "Add this path to the copy (repeatable)" },
  "copy-limit": { ...text, describe: "The largest copy to make, as 500MB or 20GB (default 5GB)" },
} as const satisfies Record<string, Options>;

export const allStacksFlag = {
  "all-stacks": { type: "boolean", describe: "Every stack of the project" },
} as const satisfies Record<string, Options>;

export const pathFlags = {
  provider: { ...repeatable, describe: "The provider to move, such as gcp (repeatable, in pairs with --to)" },
  to: { ...repeatable, describe: "The target: 8.3.1, 8, 8.x or latest (default: the program's version)" },
  from: { ...repeatable, describe: "The version that wrote a state which records none, as 6.67.1 or gcp@6.67.1" },
  via: { ...repeatable, describe: "One more stop, as 7.2.1 or gcp@7.2.1 (repeatable)" },
  "allow-downgrade": { type: "boolean", describe: "Permit an earlier release of the same major" },
  forget: { ...repeatable, describe: "Drop this URN from the state, and leave it in the cloud (repeatable)" },
  ...plansFlag,
} as const satisfies Record<string, Options>;

export const yesFlag = {
  yes: { type: "boolean", alias: "y", describe: "Go ahead without asking" },
} as const satisfies Record<string, Options>;

export const rewriteFlag = {
  rewrite: { type: "boolean", describe: "Edit the program's source for the target too" },
} as const satisfies Record<string, Options>;

export const baselineFlag = {
  baseline: { ...text, describe: "The deployed commit, if the tool does not find it" },
} as const satisfies Record<string, Options>;

export const reportFlags = {
  markdown: { ...text, describe: "Write the report to this file too, sized for a pull request comment" },
  html: { ...text, describe: "Write the report to this file too, as one self-contained page" },
} as const satisfies Record<string, Options>;

export const gitCommitFlag = {
  "git-commit": { type: "boolean", describe: "Commit the files that the upgrade changes, and no others" },
} as const satisfies Record<string, Options>;

export function projectOptions(
  flags: Partial<
    Flags<typeof globalFlags & typeof projectFlags & typeof allStacksFlag & typeof plansFlag & typeof copyFlags>
  >,
): ProjectOptions {
  return {
    cwd: flags.cwd,
    stacks: flags.stack,
    allStacks: flags["all-stacks"],
    configFile: flags["config-file"],
    runsDir: flags["runs-dir"],
    plans: flags.plans,
    timeoutSeconds: flags.timeout === undefined ? undefined : timeoutIn(flags.timeout),
    copyExclude: flags["copy-exclude"],
    copyInclude: flags["copy-include"],
    copyLimitBytes: flags["copy-limit"] === undefined ? undefined : bytesIn(flags["copy-limit"]),
  };
}

export function pathOptions(flags: Partial<Flags<typeof pathFlags>>): PathOptions {
  const { provider = [], to = [], from, via, forget } = flags;
  if (to.length > 0 && to.length !== provider.length) {
    throw usageError(
      `There are ${provider.length} --provider and ${to.length} --to.`,
      "Give them in pairs: --provider gcp --to 8.3.1",
    );
  }
  const targets = provider.map((name, index) => ({ provider: name, to: to[index] }));
  return { targets, from, via, forget, allowDowngrade: flags["allow-downgrade"] };
}

export function wholeNumber(flag: string, given: string | undefined, least: number, most = 1000): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given);
  throw usageError(`--${flag} must be a whole number from ${least} to ${most}.`);
}

function bytesIn(size: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([KMGT])(?:I?B)?$/.exec(size.trim().toUpperCase()) ?? [];
  if (Number(amount) > 0) return Number(amount) * 1024 ** ("KMGT".indexOf(unit) + 1);
  throw usageError(`--copy-limit ${JSON.stringify(size)} is not a size.`, "Write 500MB or 20GB.");
}

function timeoutIn(duration: string): number {
  const seconds = secondsIn(duration);
  if (seconds !== undefined) return seconds;
  throw usageError(`--timeout ${JSON.stringify(duration)} is not a duration.`, "Write 90, 90s, 10m or 1h.");
}
