import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { mkdir, readFile, readlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { ProjectOptions } from "../core/options.js";
import type { Notice } from "../core/report.js";
import { configFileOf, type Project } from "../project/project.js";
import { CommandLines } from "../system/command-lines.js";
import { erase } from "../system/erase.js";
import { digestOf, exists, namesIn, readRecord } from "../system/files.js";
import { hideFromGit, IGNORE_FILE, isDraft, writeWhole } from "../system/write-whole.js";
import { type RunRecord, runRecord, type StackRecord } from "./record.js";

export const RUNS_FOLDER = ".upgrade-stack";
export const RECORD_FILE = "run.json";
const RUN_ID = /^\d{8}-\d{6}-[\da-f]{4}$/;

export interface StoredRun {
  directory: string;
  record: RunRecord;
}

/** The folder of a project's runs: one folder each, with its record and its backups. */
export class RunStore {
  readonly folder: string;
  /** The folder that is used without `--runs-dir`. */
  readonly #defaultFolder: string;
  readonly commands: CommandLines;

  constructor(
    readonly project: Project,
    options: ProjectOptions,
  ) {
    this.#defaultFolder = join(project.folder, RUNS_FOLDER);
    this.folder = options.runsDir ? resolve(options.cwd ?? ".", options.runsDir) : this.#defaultFolder;
    this.commands = new CommandLines(options);
  }

  /** Newest first. An unfinished run is among them wherever it is kept. */
  async list(): Promise<StoredRun[]> {
    const runs = await runsIn(this.folder);
    const ids = new Set(runs.map(({ record }) => record.id));
    const inDefaultFolder = this.folder === this.#defaultFolder ? [] : await runsIn(this.#defaultFolder);
    const unfinishedElsewhere = inDefaultFolder.filter(
      ({ record }) => record.outcome === "unfinished" && !ids.has(record.id),
    );
    return [...runs, ...unfinishedElsewhere]
      .filter((run) => this.#belongsToProject(run))
      .sort((a, b) => b.record.startedAt.localeCompare(a.record.startedAt));
  }

  /** Projects can share a folder of runs, and a renamed project still has runs under its old name. */
  #belongsToProject({ directory, record }: StoredRun): boolean {
    const { name, folder } = this.project;
    if (record.project === name) return true;
    if (record.folder === undefined) return dirname(directory) === this.#defaultFolder;
    return resolve(directory, record.folder) === folder;
  }

  /** Synchronous, so that the record is on disk before anything else can happen. */
  save({ directory, record }: StoredRun): void {
    writeWhole(join(directory, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`, 0o600);
    this.#updateLink(directory, record.outcome === "unfinished");
  }

  async remove({ directory }: StoredRun): Promise<void> {
    // The record goes last, since a backup without one is taken for damage.
    const names = (await namesIn(directory)).filter((name) => name !== RECORD_FILE && name !== IGNORE_FILE);
    await erase(names.map((name) => join(directory, name)));
    this.#updateLink(directory, false);
    await erase([directory]);
  }

  /** Keeps a link in the default folder to an unfinished run that is stored elsewhere, so that no command misses it. */
  #updateLink(directory: string, isUnfinished: boolean): void {
    const link = join(this.#defaultFolder, basename(directory));
    try {
      const entry = lstatSync(link, { throwIfNoEntry: false });
      if (isUnfinished && !entry) {
        mkdirSync(this.#defaultFolder, { recursive: true, mode: 0o700 });
        hideFromGit(this.#defaultFolder);
        symlinkSync(directory, link);
      } else if (!isUnfinished && entry?.isSymbolicLink()) {
        unlinkSync(link);
        if (readdirSync(this.#defaultFolder).every((name) => name === IGNORE_FILE)) {
          rmSync(this.#defaultFolder, { recursive: true });
        }
      }
    } catch {
      // A full disk must not stop a restore, and `--runs-dir` still finds the run.
    }
  }

  /** Commands that find the run even once it has finished. */
  commandsFor({ directory }: StoredRun): CommandLines {
    const runsDir = dirname(directory);
    return runsDir === this.folder ? this.commands : this.commands.with({ runsDir });
  }

  async unfinished(): Promise<StoredRun | undefined> {
    return (await this.list()).find(({ record }) => record.outcome === "unfinished");
  }

  async requireAllFinished(): Promise<void> {
    const run = await this.unfinished();
    if (run) throw new UpgradeError("unfinished-run", describeUnfinished(run), this.#recoveryHint(run));
  }

  /** Warns of an unfinished run. Commands that only read use this instead of `requireAllFinished`, and carry on. */
  async warnings(): Promise<Notice[]> {
    const run = await this.unfinished();
    return run ? [{ kind: "recovery", message: `${describeUnfinished(run)} ${this.#recoveryHint(run)}` }] : [];
  }

  async newFolder(startedAt: Date): Promise<{ id: string; directory: string }> {
    const id = newRunId(startedAt);
    const directory = join(this.folder, id);
    await this.#removeUnrecorded();
    const created = await mkdir(directory, { recursive: true, mode: 0o700 });
    try {
      // A folder that was there already may hold other things, which git must still see.
      hideFromGit(created === directory ? directory : this.folder);
    } catch (error) {
      rmSync(created ?? directory, { recursive: true });
      throw error;
    }
    return { id, directory };
  }

  /**
   * Removes the empty folders of runs that were killed before they saved a record. Only the default folder is cleared,
   * because the project's lock does not cover a `--runs-dir`, where another project's run may be starting.
   */
  async #removeUnrecorded(): Promise<void> {
    for (const name of await namesIn(this.#defaultFolder)) {
      if (!RUN_ID.test(name)) continue;
      const folder = join(this.#defaultFolder, name);
      if ((await holdsNoRunFiles(folder)) && lstatSync(folder).isDirectory()) rmSync(folder, { recursive: true });
    }
  }

  /** The command names the run, so that it fails if the run is not found, and undoes no earlier one if pasted twice. */
  #recoveryHint(run: StoredRun): string {
    return `Run \`${this.commandsFor(run).rollback("--yes", run.record.id)}\` to restore what it changed.`;
  }
}

/** Such as `20261225-143428-51c2`. */
function newRunId(startedAt: Date): string {
  const time = startedAt.toISOString().replace(/[-:]|\..*/g, "");
  return `${time.replace("T", "-")}-${randomBytes(2).toString("hex")}`;
}

/** Checks the backup's digest, because a damaged backup must never replace an intact state or file. */
export async function readBackup({ directory }: StoredRun, name: string, digest: string | null): Promise<Buffer> {
  const file = join(directory, name);
  if ((await digestOf(file)) === digest) return readFile(file);
  throw new UpgradeError("bad-input", `The backup ${file} is missing or damaged.`, "Put an intact copy in its place.");
}

/** The config file that the run used for a stack, unless it is the one that Pulumi would take anyway. */
export async function configFileIn(
  project: Project,
  record: RunRecord,
  stack: StackRecord,
): Promise<string | undefined> {
  // A record has one config file for each stack, in the same order.
  const configFiles = record.files.filter(({ role }) => role === "config");
  const file = configFiles[record.stacks.findIndex(({ name }) => name === stack.name)];
  const path = file && resolve(project.folder, file.path);
  return path === (await configFileOf(project, stack.name)) ? undefined : path;
}

function describeUnfinished({ record }: StoredRun): string {
  return `Run ${record.id} has not finished; its last step was "${record.journal.at(-1)?.step}".`;
}

async function runsIn(folder: string): Promise<StoredRun[]> {
  const names = await namesIn(folder);
  const runs = await Promise.all(names.map((name) => readRun(join(folder, name))));
  return runs.flatMap((run) => run ?? []);
}

async function readRun(path: string): Promise<StoredRun | undefined> {
  const linkTarget = await readlink(path).catch(() => path);
  const directory = resolve(dirname(path), linkTarget);
  const hint = "If that run needs no rollback, move its folder away.";
  const record = await readRecord(join(directory, RECORD_FILE), runRecord, { what: "run record", hint });
  if (record) return { directory, record };
  if (!RUN_ID.test(basename(path))) return undefined;
  if (directory !== path && !(await exists(directory))) {
    const message = `${path} leads to an unfinished run in ${directory}, which is not there.`;
    throw new UpgradeError(
      "bad-input",
      message,
      "Put that folder back. If the run needs no rollback, remove the link.",
    );
  }
  // A run that is just starting has no record yet, or has saved it since the read above.
  if ((await holdsNoRunFiles(directory)) || (await exists(join(directory, RECORD_FILE)))) return undefined;
  throw new UpgradeError(
    "bad-input",
    `${directory} holds the backups of a run, but its ${RECORD_FILE} is missing.`,
    `Put that file back. ${hint}`,
  );
}

async function holdsNoRunFiles(folder: string): Promise<boolean> {
  const names = await namesIn(folder);
  return names.every((name) => name === IGNORE_FILE || isDraft(name));
}
