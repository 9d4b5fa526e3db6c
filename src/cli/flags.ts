import type { InferredOptionTypes, Options } from "yargs";
import { usageError } from "../core/errors.js";
import type { PathOptions, ProjectOptions } from "../core/options.js";
import { secondsIn } from "../core/text.js";

export type FlagValues<T extends Record<string, Options>> = InferredOptionTypes<T>;

/** What yargs has parsed, by the flags' names, before it is checked against their declarations. */
export type ParsedFlags = Record<string, unknown>;

/** Every value is declared as a string, since the version 7.10 would arrive as the number 7.1. */
export const stringFlag = { type: "string", requiresArg: true } as const;
export const repeatableFlag = { type: "string", array: true, nargs: 1, requiresArg: true } as const;

export const globalFlags = {
  cwd: { ...stringFlag, alias: "C", describe: "Run as if started in this folder" },
  json: { type: "boolean", alias: "j", describe: "Print the result as one JSON document" },
  color: { ...stringFlag, choices: ["auto", "always", "never", "raw"], describe: "Colour the output" },
  "non-interactive": { type: "boolean", describe: "Never ask, and print progress as plain lines" },
  "log-level": {
    ...stringFlag,
    choices: ["debug", "info", "warn", "error"],
    describe: "Write JSON logs to stderr, in place of progress",
  },
} as const satisfies Record<string, Options>;

export const plansFlag = {
  plans: { ...repeatableFlag, describe: "A plan file or folder that adds or overrides rules (repeatable)" },
} as const satisfies Record<string, Options>;

export const projectFlags = {
  stack: { ...repeatableFlag, alias: "s", describe: "The stack (repeatable)" },
  "config-file": { ...stringFlag, describe: "The stack's config file, if it is not the usual one" },
  "runs-dir": { ...stringFlag, describe: "Where backups and journals are kept, in place of .upgrade-stack" },
  timeout: { ...stringFlag, describe: "How long any one command may take, as 90, 90s, 10m or 1h (default 1h)" },
} as const satisfies Record<string, Options>;

export const copyFlags = {
  "copy-exclude": {
    ...repeatableFlag,
    describe: "Leave this path out of the rehearsal's copy of the project (repeatable)",
  },
  "copy-include": { ...repeatableFlag, describe: "Add this path to the copy (repeatable)" },
  "copy-limit": { ...stringFlag, describe: "The largest copy to make, as 500MB or 20GB (default 5GB)" },
} as const satisfies Record<string, Options>;

export const concurrencyFlag = {
  concurrency: { ...stringFlag, describe: "How many stacks are worked on at once (default 1)" },
} as const satisfies Record<string, Options>;

export const allStacksFlag = {
  "all-stacks": { type: "boolean", describe: "Every stack of the project" },
} as const satisfies Record<string, Options>;

export const pathFlags = {
  provider: { ...repeatableFlag, describe: "The provider to move, such as gcp (repeatable, in pairs with --to)" },
  to: { ...repeatableFlag, describe: "The target: 8.3.1, 8, 8.x or latest (default: the program's version)" },
  from: { ...repeatableFlag, describe: "The version that wrote a state which records none, as 6.67.1 or gcp@6.67.1" },
  via: { ...repeatableFlag, describe: "One more stop, as 7.2.1 or gcp@7.2.1 (repeatable)" },
  "allow-downgrade": { type: "boolean", describe: "Permit an earlier release, of the same major or an earlier one" },
  forget: { ...repeatableFlag, describe: "Drop this URN from the state, and leave it in the cloud (repeatable)" },
  ...plansFlag,
} as const satisfies Record<string, Options>;

export const yesFlag = {
  yes: { type: "boolean", alias: "y", describe: "Go ahead without asking" },
} as const satisfies Record<string, Options>;

export const rewriteFlag = {
  rewrite: { type: "boolean", describe: "Edit the program's source for the target too" },
} as const satisfies Record<string, Options>;

export const baselineFlag = {
  baseline: { ...stringFlag, describe: "The deployed commit, if the tool does not find it" },
} as const satisfies Record<string, Options>;

export const rehearsalFlags = {
  "accept-drift": { type: "boolean", describe: "Accept changes that a refresh on the old version brings too" },
  "run-program": { type: "boolean", describe: "Run the program in each hop, for providers that it configures" },
  "preview-in-place": {
    type: "boolean",
    describe: "Where the preview cannot be rehearsed, let the confirming one decide",
  },
} as const satisfies Record<string, Options>;

export const reportFlags = {
  markdown: { ...stringFlag, describe: "Write the report to this file too, sized for a pull request comment" },
  html: { ...stringFlag, describe: "Write the report to this file too, as one self-contained page" },
} as const satisfies Record<string, Options>;

export const gitCommitFlag = {
  "git-commit": { type: "boolean", describe: "Commit the files that the upgrade changes, and no others" },
} as const satisfies Record<string, Options>;

/** A flag's name and its aliases, without dashes. */
export function spellingsOf(name: string, { alias = [] }: Options): string[] {
  return [name, alias].flat();
}

type ProjectFlagValues = FlagValues<
  typeof globalFlags & typeof projectFlags & typeof allStacksFlag & typeof plansFlag & typeof copyFlags
>;

export function projectOptions(flags: Partial<ProjectFlagValues>): ProjectOptions {
  return {
    cwd: flags.cwd,
    stacks: flags.stack,
    allStacks: flags["all-stacks"],
    configFile: flags["config-file"],
    runsDir: flags["runs-dir"],
    plans: flags.plans,
    timeoutSeconds: parseTimeout(flags.timeout),
    copyExclude: flags["copy-exclude"],
    copyInclude: flags["copy-include"],
    copyLimitBytes: parseCopyLimit(flags["copy-limit"]),
  };
}

export function pathOptions(flags: Partial<FlagValues<typeof pathFlags>>): PathOptions {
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

export function wholeNumber(flag: string, value: string | undefined, min: number, max = 1000): number | undefined {
  if (value === undefined) return undefined;
  const number = Number(value);
  if (/^\d+$/.test(value) && number >= min && number <= max) return number;
  throw usageError(`--${flag} must be a whole number from ${min} to ${max}.`);
}

const UNIT_BYTES: Readonly<Record<string, number>> = { K: 1024, M: 1024 ** 2, G: 1024 ** 3, T: 1024 ** 4 };

/** Reads `500MB`, `1.5 GiB` or `20g`, as bytes. */
function parseCopyLimit(size: string | undefined): number | undefined {
  if (size === undefined) return undefined;
  const match = /^(\d+(?:\.\d+)?) ?([KMGT])(?:I?B)?$/.exec(size.trim().toUpperCase());
  const [, amount, unit = ""] = match ?? [];
  const bytes = Number(amount) * (UNIT_BYTES[unit] ?? 0);
  if (bytes > 0) return bytes;
  throw usageError(`--copy-limit ${JSON.stringify(size)} is not a size.`, "Write 500MB or 20GB.");
}

function parseTimeout(duration: string | undefined): number | undefined {
  if (duration === undefined) return undefined;
  const seconds = secondsIn(duration);
  if (seconds !== undefined) return seconds;
  throw usageError(`--timeout ${JSON.stringify(duration)} is not a duration.`, "Write 90, 90s, 10m or 1h.");
}
