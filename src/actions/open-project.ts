import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { Catalogue } from "../catalogue/catalogue.js";
import { Releases } from "../catalogue/releases.js";
import { UpgradeError } from "../core/errors.js";
import type { Listener, TaskName } from "../core/events.js";
import type { ProjectOptions } from "../core/options.js";
import { Redactor } from "../core/state/redactor.js";
import { Program } from "../project/program.js";
import { findProject, type Project, readProject } from "../project/project.js";
import { PulumiCli, type PulumiOptions } from "../pulumi/cli.js";
import type { InlineProgram } from "../pulumi/engine.js";
import { Plugins } from "../pulumi/plugins.js";
import { type ListedStack, listStacks, StackStore } from "../pulumi/stack-store.js";
import { RunStore } from "../runs/run-store.js";
import { CommandLines } from "../system/command-lines.js";
import { lockFolder, requireUnlocked } from "../system/folder-lock.js";
import { type Environment, Processes } from "../system/processes.js";
import { Scratch } from "../system/scratch-folder.js";
import { guarded } from "./reporting.js";

/** What a caller's own Automation API workspace brings. */
export interface Caller extends Pick<PulumiOptions, "command" | "stackClass"> {
  inline?: InlineProgram;
  /** A package manager that is cut off can leave half a manifest, which must not keep it from being restored. */
  restoring?: boolean;
}

export type Progress = (done: number, total: number) => void;

/** The tools of one command on one project. Closing it leaves no child process and no scratch file. */
export class Session {
  readonly plugins: Plugins;
  readonly releases: Releases;
  readonly runs: RunStore;
  readonly commands: CommandLines;
  readonly #background: Promise<unknown>[] = [];
  #stacks?: Promise<ListedStack[]>;
  #tasks = 0;

  private constructor(
    readonly options: ProjectOptions,
    readonly program: Program,
    readonly catalogue: Catalogue,
    readonly scratch: Scratch,
    readonly emit: Listener,
  ) {
    this.plugins = new Plugins(this.pulumi, { cwd: scratch.root });
    this.releases = new Releases({
      installed: (plugin) => this.plugins.installedVersions(plugin),
      published: (provider) => program.published(provider),
    });
    this.runs = new RunStore(this.project, options);
    this.commands = new CommandLines(options);
  }

  static async use<T>(options: ProjectOptions, host: Caller, work: (session: Session) => Promise<T>): Promise<T> {
    const emit = guarded(options.onEvent);
    const project = await findProject(resolve(options.cwd ?? "."));
    const catalogue = await Catalogue.open(project.folder, options);
    const processes = await childrenFor(options, emit);
    const onEventLog = (folder: string): void => session.scratch.adopt(folder);
    const pulumi = new PulumiCli({ ...host, processes, onEventLog });
    const program = await Program.open(project, { processes, pulumi }, host.inline).catch(async (error) => {
      if (host.restoring) return Program.withoutManifest(project, { processes, pulumi });
      await new RunStore(project, options).requireAllFinished();
      throw error;
    });

    await Scratch.clearAbandoned();
    const session: Session = new Session(options, program, catalogue, await Scratch.create(), emit);
    processes.watch((children) => session.scratch.recordChildren(children));
    try {
      return await work(session);
    } finally {
      await session.quiesce();
      await session.scratch.remove();
    }
  }

  get project(): Project {
    return this.program.project;
  }

  get pulumi(): PulumiCli {
    return this.program.checkout.pulumi;
  }

  get processes(): Processes {
    return this.program.checkout.processes;
  }

  /** The program as its files are now. `program` knows them as they were when the command began. */
  async reread(): Promise<Program> {
    return Program.open(await readProject(this.project.file), this.program.checkout, this.program.inline);
  }

  /** A path as the user gave it. */
  resolve(path: string): string {
    return resolve(this.options.cwd ?? ".", path);
  }

  /** The project's stacks on the real backend. */
  stacks(): Promise<ListedStack[]> {
    this.#stacks ??= listStacks(this.pulumi, { cwd: this.project.folder });
    return this.#stacks;
  }

  /** A stack on the real backend. */
  store(name: string): StackStore {
    return new StackStore(this.pulumi, { cwd: this.project.folder }, name);
  }

  /** Runs that share a lockfile exclude each other. One that only reads takes no lock, so that it writes nothing. */
  async exclusively<T>(access: "read" | "write", work: () => Promise<T>): Promise<T> {
    const { workspaceRoot } = this.program.checkout;
    if (access === "read") return requireUnlocked(workspaceRoot).then(work);
    const unlock = await lockFolder(workspaceRoot);
    return work().finally(unlock);
  }

  /** Work that is awaited later, or never. Either way it has ended before the scratch folder goes. */
  background<T>(work: Promise<T>): Promise<T> {
    this.#background.push(work.catch(() => {}));
    return work;
  }

  /** Like `Promise.all`, but what is still running after a failure is not forgotten. */
  all<T extends readonly unknown[] | []>(works: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    for (const work of works) this.background(Promise.resolve(work));
    return Promise.all(works);
  }

  /** Stops whatever is still running, and waits for it. */
  async quiesce(): Promise<void> {
    this.processes.stopAll();
    while (this.#background.length > 0) await Promise.all(this.#background.splice(0));
  }

  /** Runs `work` between a pair of events. `succeeded` is for work whose result can be a failure. */
  async task<T>(
    about: { name: TaskName; label: string; stack?: string; succeeded?: (result: NoInfer<T>) => boolean },
    work: (progress: Progress) => Promise<T>,
  ): Promise<T> {
    const { succeeded = () => true, ...described } = about;
    const task = { id: ++this.#tasks, ...described };
    const started = Date.now();
    let ok = false;
    this.emit({ type: "task-started", task });
    try {
      const result = await work((done, total) => this.emit({ type: "task-progress", task, done, total }));
      ok = succeeded(result);
      return result;
    } finally {
      this.emit({ type: "task-ended", task, ok, milliseconds: Date.now() - started });
    }
  }
}

const DEFAULT_TIMEOUT_SECONDS = 3600;
/** Timers overflow not far beyond. */
const MAX_TIMEOUT_SECONDS = 7 * 24 * 3600;

/** These hold paths, and commands do not all run in the user's folder. */
const PATH_VARIABLES = ["PULUMI_CONFIG_PASSPHRASE_FILE", "PULUMI_HOME", "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR"];

/** What runs one command's children: with the user's variables, time-out and signal, and their credentials masked. */
export async function childrenFor(options: ProjectOptions, emit: Listener): Promise<Processes> {
  const timeoutMs = timeoutOf(options) * 1000;
  const env = environmentOf(options);
  const redactor = new Redactor();
  redactor.learn(await credentialsIn({ ...process.env, ...env }));
  return new Processes({ env, timeoutMs, signal: options.signal, redactor, emit });
}

function timeoutOf({ timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: ProjectOptions): number {
  if (timeoutSeconds > 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS) return timeoutSeconds;
  throw new UpgradeError("usage", "The timeout must be more than zero and at most a week.");
}

async function credentialsIn(env: Readonly<NodeJS.ProcessEnv>): Promise<string[]> {
  const file = env.PULUMI_CONFIG_PASSPHRASE_FILE;
  // Reading a pipe would leave nothing in it for Pulumi, which also reports a file that cannot be read.
  const stored = file && stat(file).then((details) => (details.isFile() ? readFile(file, "utf8") : ""));
  return [
    env.PULUMI_CONFIG_PASSPHRASE ?? "",
    env.PULUMI_ACCESS_TOKEN ?? "",
    stored ? await stored.catch(() => "") : "",
  ];
}

function environmentOf({ env = {}, cwd = "." }: ProjectOptions): Environment {
  const paths = PATH_VARIABLES.flatMap((name) => {
    const path = env[name] ?? process.env[name];
    return path ? [[name, resolve(cwd, path)]] : [];
  });
  return { ...env, ...Object.fromEntries(paths) };
}
