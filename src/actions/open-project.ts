import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { Catalogue } from "../catalogue/catalogue.js";
import { registryReleases } from "../catalogue/provider-registry.js";
import { Releases } from "../catalogue/releases.js";
import { usageError } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import type { ProjectOptions } from "../core/options.js";
import { secretsAmong } from "../core/state/environment-secrets.js";
import { Redactor } from "../core/state/redactor.js";
import { Program } from "../project/program.js";
import { configFileOf, findProject, type Project } from "../project/project.js";
import type { Caller } from "../pulumi/automation.js";
import { Backend } from "../pulumi/backend.js";
import { PulumiCli } from "../pulumi/cli.js";
import { PluginDownloads } from "../pulumi/plugin-downloads.js";
import { Plugins } from "../pulumi/plugins.js";
import { RunStore } from "../runs/run-store.js";
import { CommandLines, type Invocation } from "../system/command-lines.js";
import { Events } from "../system/event-sender.js";
import { requireSupportedPlatform } from "../system/platform.js";
import { type Environment, Processes } from "../system/processes.js";
import { Scratch } from "../system/scratch-folder.js";

/** The objects that one command works with. An action passes each of them to the code that needs it. */
export interface OpenProject {
  program: Program;
  backend: Backend;
  catalogue: Catalogue;
  releases: Releases;
  plugins: Plugins;
  runs: RunStore;
  scratch: Scratch;
  processes: Processes;
  events: Events;
  commands: CommandLines;
  /** Masks every secret that the command has learned so far. */
  redact(text: string): string;
}

export interface Opening extends Caller {
  restoring?: boolean;
  project?: Project;
  /**
   * Removing the scratch folder can take seconds. With this the result does not wait for that, so it is only for a
   * caller that lets the process end by itself.
   */
  answersBeforeClearingUp?: boolean;
}

/** Opens the project for as long as `work` takes, and then leaves no child process and no scratch file. */
export async function withProject<T>(
  options: ProjectOptions,
  { restoring, inline, project: given, answersBeforeClearingUp, ...caller }: Opening,
  work: (opened: OpenProject) => Promise<T>,
): Promise<T> {
  requireSupportedPlatform();
  const events = new Events(options.onEvent);
  const project = given ?? (await findProject(resolve(options.cwd ?? ".")));
  const catalogue = await Catalogue.open(project.folder, options);
  const runs = new RunStore(project, options);
  const processes = await processesFor(options, events.emit);
  const commands = new CommandLines(options);
  const pulumi = new PulumiCli({ ...caller, processes, commands, onEventLog: (folder) => scratch.adopt(folder) });
  const program = await Program.open(project, { processes, pulumi }, inline).catch(async (error) => {
    // A package manager that is cut off can leave half a manifest, which must not keep it from being restored.
    if (restoring) return Program.withoutManifest(project, { processes, pulumi });
    // An unfinished run may be what broke the manifest, and its error says how to recover.
    await runs.requireAllFinished();
    throw error;
  });

  await Scratch.clearAbandoned();
  const scratch = await Scratch.create();
  processes.watch((children) => scratch.recordChildren(children));
  const backend = new Backend(pulumi, project, scratch, (stack) => configFileOf(project, stack));
  const downloads = await PluginDownloads.open(pulumi.home);
  const plugins = new Plugins(pulumi, { cwd: scratch.root }, downloads);
  const releases = new Releases({
    installed: (plugin) => plugins.installedVersions(plugin),
    published: (provider) => program.published(provider),
    bridged: (address) => registryReleases(processes, address),
  });
  try {
    processes.useTemporaryFolder(await scratch.newTemporaryFolder());
    const parts = { program, backend, catalogue, releases, plugins, runs, scratch, processes, events };
    return await work({ ...parts, commands, redact: processes.redactor.redact });
  } finally {
    await processes.stopAndWait();
    await downloads.close();
    const clearing = clearUp(scratch);
    if (!answersBeforeClearingUp) await clearing;
  }
}

/** Never rejects, since an error here must not change the command's outcome. */
async function clearUp(scratch: Scratch): Promise<void> {
  await scratch.remove();
  // A child of a killed run may have written to its scratch folder since the first clearing.
  await Scratch.clearAbandoned().catch(() => {});
}

const DEFAULT_TIMEOUT_SECONDS = 3600;
/** Node's timers overflow at about 25 days. */
const MAX_TIMEOUT_SECONDS = 7 * 24 * 3600;

/** These variables hold paths. They are made absolute, because not every command runs in the user's folder. */
const PATH_VARIABLES = ["PULUMI_CONFIG_PASSPHRASE_FILE", "PULUMI_HOME", "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR"];

/** Makes the runner of a command's child processes. It has the user's variables, time-out and signal, and masks credentials. */
async function processesFor(
  options: ProjectOptions & Pick<Invocation, "variables">,
  emit: Listener,
): Promise<Processes> {
  const timeoutMs = timeoutOf(options) * 1000;
  const env = environmentOf(options);
  const redactor = new Redactor();
  redactor.learn(await credentialsIn({ ...process.env, ...env }));
  // A fleet file gives a stack's variables by reference because they are confidential, so they are masked too.
  redactor.learn(Object.keys(options.variables ?? {}).map((name) => env[name] ?? ""));
  return new Processes({ env, timeoutMs, signal: options.signal, redactor, emit });
}

function timeoutOf({ timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: ProjectOptions): number {
  if (timeoutSeconds > 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS) return timeoutSeconds;
  throw usageError("The timeout must be more than zero and at most a week.");
}

async function credentialsIn(env: Readonly<NodeJS.ProcessEnv>): Promise<string[]> {
  const file = env.PULUMI_CONFIG_PASSPHRASE_FILE;
  // If the file cannot be read, Pulumi will say so.
  const passphrase = file ? await readIfRegularFile(file).catch(() => "") : "";
  return [...secretsAmong(env), passphrase];
}

/** Reading a pipe would leave nothing in it for Pulumi. */
async function readIfRegularFile(path: string): Promise<string> {
  const details = await stat(path);
  return details.isFile() ? readFile(path, "utf8") : "";
}

function environmentOf({ env = {}, cwd = "." }: ProjectOptions): Environment {
  const paths = PATH_VARIABLES.flatMap((name) => {
    const path = env[name] ?? process.env[name];
    return path ? [[name, resolve(cwd, path)]] : [];
  });
  return { ...env, ...Object.fromEntries(paths) };
}
