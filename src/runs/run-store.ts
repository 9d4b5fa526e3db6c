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
  readonly #usual: string;
  readonly commands: CommandLines;

  constructor(
    readonly project: Project,
    options: ProjectOptions,
  ) {
    this.#usual = join(project.folder, RUNS_FOLDER);
    this.folder = options.runsDir ? resolve(options.cwd ?? ".", options.runsDir) : this.#usual;
    this.commands = new CommandLines(options);
  }

  /** Newest first. An unfinished run is among them wherever it is kept. */
  async list(): Promise<StoredRun[]> {
    const own = await runsIn(this.folder);
    const others = this.folder === this.#usual ? [] : await runsIn(this.#usual);
    const isNews = ({ record }: StoredRun): boolean => !own.some((run) => run.record.id === record.id);
    return [...own, ...others.filter((run) => run.record.outcome === "unfinished" && isNews(run))]
      .filter((run) => this.#isOwn(run))
      .sort((a, b) => b.record.startedAt.localeCompare(a.record.startedAt));
  }

  /** Projects can share a folder of runs, and a project can be renamed. */
  #isOwn({ directory, record }: StoredRun): boolean {
    const { name, folder } = this.project;
    if (record.project === name) return true;
    return record.folder === undefined
      ? dirname(directory) === this.#usual
      : resolve(directory, record.folder) === folder;
  }

  /** Synchronous, so that nothing can overtake it. */
  save({ directory, record }: StoredRun): void {
    writeWhole(join(directory, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`, 0o600);
    this.#link(directory, record.outcome === "unfinished");
  }

  async remove({ directory }: StoredRun): Promise<void> {
    // The record goes last, since a backup without one is taken for damage.
    const names = (await namesIn(directory)).filter((name) => name !== RECORD_FILE && name !== IGNORE_FILE);
    await erase(names.map((name) => join(directory, name)));
    this.#link(directory, false);
    await erase([directory]);
  }

  /** While a run that is kept elsewhere is unfinished, the usual folder has a link to it, so that no command misses it. */
  #link(directory: string, isUnfinished: boolean): void {
    const link = join(this.#usual, basename(directory));
    try {
      const entry = lstatSync(link, { throwIfNoEntry: false });
      if (isUnfinished && !entry) {
        mkdirSync(this.#usual, { recursive: true, mode: 0o700 });
        hideFromGit(this.#usual);
        symlinkSync(directory, link);
      } else if (!isUnfinished && entry?.isSymbolicLink()) {
        unlinkSync(link);
        if (readdirSync(this.#usual).every((name) => name === IGNORE_FILE)) rmSync(this.#usual, { recursive: true });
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

  /** For commands that only read, and so go on. */
  async warnings(): Promise<Notice[]> {
    const run = await this.unfinished();
    return run ? [{ kind: "recovery", message: `${describeUnfinished(run)} ${this.#recoveryHint(run)}` }] : [];
  }

  async newFolder(startedAt: Date): Promise<{ id: string; directory: string }> {
    const id = `${startedAt
      .toISOString()
      .replace(/[-:]|\..*/g, "")
      .replace("T", "-")}-${randomBytes(2).toString("hex")}`;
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

  /** A kill just before a run's first record leaves its folder. Only the usual place is covered by the project's lock. */
  async #removeUnrecorded(): Promise<void> {
    for (const name of (await namesIn(this.#usual)).filter((each) => RUN_ID.test(each))) {
      const folder = join(this.#usual, name);
      if ((await isBare(folder)) && lstatSync(folder).isDirectory()) rmSync(folder, { recursive: true });
    }
  }

  /** With the id, the command fails if it does not find the run, and pasted twice it undoes no earlier one. */
  #recoveryHint(run: StoredRun): string {
    return `Run \`${this.commandsFor(run).rollback("--yes", run.record.id)}\` to restore what it changed.`;
  }
}

/** A damaged backup must never be put in the place of something whole. */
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
  const file = record.files.filter(({ role }) => role === "config")[
    record.stacks.findIndex(({ name }) => name === stack.name)
  ];
  const path = file && resolve(project.folder, file.path);
  return path === (await configFileOf(project, stack.name)) ? undefined : path;
}

function describeUnfinished({ record }: StoredRun): string {
  return `Run ${record.id} has not finished; its last step was "${record.journal.at(-1)?.step}".`;
}

async function runsIn(folder: string): Promise<StoredRun[]> {
  const runs = await Promise.all((await namesIn(folder)).map((name) => readRun(join(folder, name))));
  return runs.flatMap((run) => run ?? []);
}

async function readRun(path: string): Promise<StoredRun | undefined> {
  const directory = resolve(dirname(path), await readlink(path).catch(() => path));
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
  // A run that is starting just now has written its record since it was looked for.
  if ((await isBare(directory)) || (await exists(join(directory, RECORD_FILE)))) return undefined;
  throw new UpgradeError(
    "bad-input",
    `${directory} holds the backups of a run, but its ${RECORD_FILE} is missing.`,
    `Put that file back. ${hint}`,
  );
}

async function isBare(folder: string): Promise<boolean> {
  return (await namesIn(folder)).every((name) => name === IGNORE_FILE || isDraft(name));
}
