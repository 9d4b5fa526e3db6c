import { realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { ProposalSettings } from "../../actions/propose.js";
import { usageError } from "../../core/errors.js";
import { mapValues } from "../../core/json.js";
import type { ProjectOptions, RunOptions, TargetRequest } from "../../core/options.js";
import { normalizeRequests } from "../../core/path/requests.js";
import { CommandLines, type Invocation } from "../../system/command-lines.js";
import { firstExisting, MAX_YAML_BYTES, readInput, unlessMissing } from "../../system/files.js";
import { type FleetFile, fleetSchema, parseFleetFile, type Schedule, type ValueReference } from "./fleet-file.js";
import { variablesOf } from "./selection.js";

const FILE_NAMES = ["fleet.yaml", "fleet.yml"];
const MAX_VALUE_BYTES = MAX_YAML_BYTES;

/** The settings of the fleet file that a command line can override. */
export interface Overrides {
  targets?: readonly TargetRequest[];
  concurrency?: number;
  failureBudget?: number;
}

export interface FleetOptions
  extends Overrides,
    Omit<RunOptions, "configFile">,
    Pick<ProposalSettings, "pullRequestText"> {
  cwd?: string;
  /** By default, fleet.yaml in `cwd`. If that does not exist either, the fleet is every project under `cwd`. */
  file?: string;
}

export interface Fleet {
  /** The fleet file's folder. A project is identified by its path from here. */
  root: string;
  file: FleetFile;
  /** With absolute paths. */
  options: Omit<RunOptions, "configFile">;
  commands: CommandLines;
  proposalSettings: ProposalSettings;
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
    proposalSettings: { baseBranch: file.baseBranch, pullRequestText: options.pullRequestText },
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
    const inFile = file.upgrades.find((upgrade) => upgrade.provider === provider);
    const version = to ?? inFile?.to;
    if (version) return { ...inFile, provider, to: version };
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

interface FleetProject {
  folder: string;
  project: string;
}

/** The options for an action on one of the fleet's projects. With `stack`, they include that stack's variables. */
export async function optionsForProject(
  fleet: Fleet,
  project: FleetProject,
  stack?: string,
): Promise<ProjectOptions & Pick<Invocation, "variables">> {
  const references = Object.entries(variablesOf(fleet.file, project.project, stack));
  const values = references.map(async ([name, reference]) => [name, await lookUp(fleet, reference, name)] as const);
  const env = Object.fromEntries(await Promise.all(values));
  return { ...fleet.options, ...locationOfProject(fleet, project, stack), env };
}

/** Where a project and its runs are, and where its variables come from. It has no value of a variable. */
export function locationOfProject(
  { root, file, options }: Fleet,
  { folder, project }: FleetProject,
  stack?: string,
): Pick<Invocation, "cwd" | "runsDir" | "variables"> {
  const { runsDir } = options;
  return {
    cwd: resolve(root, folder),
    variables: mapValues(variablesOf(file, project, stack), (reference) => ({
      env: reference.env,
      file: reference.file && resolve(root, reference.file),
    })),
    // Each project has its own folder of runs, because a record names its project, and two projects can share a name.
    runsDir: runsDir && join(runsDir, `project-${encodeURIComponent(folder)}`),
  };
}

/** Reads a referenced value. A missing one is an error, or the run would use whatever other credentials it finds. */
export async function lookUp({ root }: Fleet, { env = "", file }: ValueReference, purpose: string): Promise<string> {
  if (file) {
    const text = await readInput(resolve(root, file), MAX_VALUE_BYTES);
    return text.replace(/\r?\n$/, "");
  }
  const value = process.env[env];
  if (typeof value === "string") return value;
  throw usageError(`${purpose} is to come from the variable ${env}, which is not set.`);
}
