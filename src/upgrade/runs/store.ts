import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import type { Project } from "../../project/project.js";
import { digestOf, namesIn } from "../../system/files.js";
import { readRecord } from "../../system/records.js";
import type { ProjectOptions } from "../options.js";
import { type RunRecord, runRecord } from "./record.js";

export const RUNS_FOLDER = ".upgrade-stack";
export const RECORD_FILE = "run.json";

export interface StoredRun {
  directory: string;
  record: RunRecord;
}

/** The folder of a project's runs: one folder each, with its record and its backups. */
export class RunStore {
  private readonly folder: string;

  constructor(
    private readonly project: Project,
    { cwd = ".", runsDir }: ProjectOptions,
  ) {
    this.folder = runsDir ? resolve(cwd, runsDir) : join(project.folder, RUNS_FOLDER);
  }

  /** Newest first. */
  async list(): Promise<StoredRun[]> {
    const runs = await Promise.all((await namesIn(this.folder)).map((name) => readRun(join(this.folder, name))));
    return runs
      .filter((run): run is StoredRun => run?.record.project === this.project.name)
      .sort((a, b) => b.record.startedAt.localeCompare(a.record.startedAt));
  }

  async unfinished(): Promise<StoredRun | undefined> {
    return (await this.list()).find(({ record }) => record.outcome === "unfinished");
  }

  async requireAllFinished(): Promise<void> {
    const run = await this.unfinished();
    if (run) throw new UpgradeError("unfinished-run", describeUnfinished(run), RECOVERY_HINT);
  }

  /** For commands that only read, and so go on. */
  async warnings(): Promise<Notice[]> {
    const run = await this.unfinished();
    return run ? [{ kind: "recovery", message: `${describeUnfinished(run)} ${RECOVERY_HINT}` }] : [];
  }

  async newFolder(startedAt: Date): Promise<{ id: string; directory: string }> {
    const id = `${startedAt
      .toISOString()
      .replace(/[-:]|\..*/g, "")
      .replace("T", "-")}-${randomBytes(2).toString("hex")}`;
    const directory = join(this.folder, id);
    const created = await mkdir(directory, { recursive: true, mode: 0o700 });
    // A folder that was there already may hold other things, which git must still see.
    await writeFile(join(created === directory ? directory : this.folder, ".gitignore"), "*\n", { mode: 0o600 });
    return { id, directory };
  }
}

/** A damaged backup must never be put in the place of something whole. */
export async function readBackup({ directory }: StoredRun, name: string, digest: string | null): Promise<Buffer> {
  const file = join(directory, name);
  if ((await digestOf(file)) === digest) return readFile(file);
  throw new UpgradeError("bad-input", `The backup ${file} is missing or damaged.`, "Put an intact copy in its place.");
}

const RECOVERY_HINT = "Run `upgrade-stack rollback --yes` to restore what it changed.";

function describeUnfinished({ record }: StoredRun): string {
  return `Run ${record.id} has not finished; its last step was "${record.journal.at(-1)?.step}".`;
}

async function readRun(directory: string): Promise<StoredRun | undefined> {
  const hint = "If that run needs no rollback, move its folder away.";
  const record = await readRecord(join(directory, RECORD_FILE), runRecord, { what: "run record", hint });
  return record && { directory, record };
}
