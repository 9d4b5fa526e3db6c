import { realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { usageError } from "../../core/errors.js";
import type { ProjectOptions, RunOptions, TargetRequest } from "../../core/options.js";
import { normalizeRequests } from "../../core/path/requests.js";
import { CommandLines, type Invocation } from "../../system/command-lines.js";
import { firstExisting, MAX_YAML_BYTES, readInput, unlessMissing } from "../../system/files.js";
import { type FleetFile, fleetSchema, parseFleetFile, type Reference, type Schedule } from "./fleet-file.js";
import { variablesOf } from "./selection.js";

const FILE_NAMES = ["fleet.yaml", "fleet.yml"];
const MAX_VALUE_BYTES = MAX_YAML_BYTES;

/** What a command line can say in place of the fleet file. */
export interface Overrides {
  targets?: readonly TargetRequest[];
  concurrency?: number;
  failureBudget?: number;
}

export interface FleetOptions extends Overrides, Omit<RunOptions, "configFile"> {
  cwd?: string;
  /** By default fleet.yaml, and without that, every project under `cwd`. */
  file?: string;
}

export interface Fleet {
  /** The fleet file's folder. Projects are known by their way from here. */
  root: string;
  file: FleetFile;
  /** With absolute paths. */
  options: Omit<RunOptions, "configFile">;
  commands: CommandLines;
}

export async function openFleet(options: FleetOptions): Promise<Fleet> {
  const cwd = await unlessMissing(realpath(options.cwd ?? "."));
  if (!cwd) throw usageError(`${options.cwd}: no such folder`);
  const path = options.file
    ? resolve(cwd, options.file)
    : await firstExisting(FILE_NAMES.map((name) => join(cwd, name)));
  const file = path
    ? parseFleetFile(await readInput(path, MAX_YAML_BYTES), path)
    : fleetSchema.parse({ formatVersion: 1 });
  const root = path ? await realpath(dirname(path)) : cwd;
  const { plans = [], runsDir, timeoutSeconds, signal, onEvent } = options;
  return {
    root,
    commands: new CommandLines({ cwd: options.cwd, file: options.file, plans, runsDir }),
    file: overridden(file, options),
    options: {
      plans: [...file.plans.map((plan) => resolve(root, plan)), ...plans.map((plan) => resolve(cwd, plan))],
      runsDir: runsDir && resolve(cwd, runsDir),
      timeoutSeconds,
      copyExclude: options.copyExclude?.map((each) => resolve(cwd, each)),
      copyInclude: options.copyInclude?.map((each) => resolve(cwd, each)),
      copyLimitBytes: options.copyLimitBytes,
      signal,
      onEvent,
    },
  };
}

function overridden(file: FleetFile, { targets = [], concurrency, failureBudget }: Overrides): FleetFile {
  const upgrades = normalizeRequests({ targets }).map(({ provider, to }) => {
    const own = file.upgrades.find((upgrade) => upgrade.provider === provider);
    const version = to ?? own?.to;
    if (version) return { ...own, provider, to: version };
    throw usageError(`There is no target for ${provider}.`, "Name one with --to.");
  });
  return {
    ...file,
    upgrades: upgrades.length > 0 ? upgrades : file.upgrades,
    concurrency: concurrency ?? file.concurrency,
    failureBudget: failureBudget ?? file.failureBudget,
  };
}

export function scheduleOf({ file }: Fleet): Schedule {
  if (file.schedule) return file.schedule;
  throw usageError("The fleet has no schedule.", 'Add to fleet.yaml: schedule: { cron: "0 3 * * 1-4" }');
}

/** How to work on one project, and with `stack`, under that stack's environment. */
export async function optionsForProject(
  fleet: Fleet,
  { folder, project }: { folder: string; project: string },
  stack?: string,
): Promise<ProjectOptions & Pick<Invocation, "variables">> {
  const { runsDir } = fleet.options;
  const references = Object.entries(variablesOf(fleet.file, project, stack));
  const values = references.map(async ([name, reference]) => [name, await lookUp(fleet, reference, name)] as const);
  return {
    ...fleet.options,
    cwd: resolve(fleet.root, folder),
    env: Object.fromEntries(await Promise.all(values)),
    variables: Object.fromEntries(
      references.map(([name, { env, file }]) => [name, { env, file: file && resolve(fleet.root, file) }]),
    ),
    // Two projects may have the same name, which is all that a run's record knows them by.
    runsDir: runsDir && join(runsDir, `project-${encodeURIComponent(folder)}`),
  };
}

/** A missing value is an error: going on without it would use whatever credentials happen to be around. */
export async function lookUp({ root }: Fleet, { env = "", file }: Reference, purpose: string): Promise<string> {
  if (file) return (await readInput(resolve(root, file), MAX_VALUE_BYTES)).replace(/\r?\n$/, "");
  const value = process.env[env];
  if (typeof value === "string") return value;
  throw usageError(`${purpose} is to come from the variable ${env}, which is not set.`);
}
