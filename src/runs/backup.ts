import { randomBytes } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { asImported, fingerprint } from "../core/state/compare-states.js";
import { parseStackName } from "../core/state/stack-references.js";
import { sha256 } from "../core/text.js";
import type { Program } from "../project/program.js";
import { ancestorsOf, exists, writePrivate } from "../system/files.js";
import type { Processes } from "../system/processes.js";
import type { Changeset, FileChange, StackChange } from "./changeset.js";
import type { Journal } from "./journal.js";
import type { FileRecord, RunRecord, StackRecord } from "./record.js";
import type { RunStore, StoredRun } from "./run-store.js";
import { savePackages } from "./saved-packages.js";

/** Makes the record and the empty folder of a run that is about to write a changeset. The record is not saved yet. */
export async function newRun(
  runs: RunStore,
  program: Program,
  { targets, stackChanges, files }: Changeset,
  { backend, uncommitted }: Pick<RunRecord, "backend" | "uncommitted">,
): Promise<StoredRun> {
  const startedAt = new Date();
  const salt = randomBytes(16).toString("hex");
  const packages = await describePackages(program);
  const newFolders = await foldersToMake(program.project.folder, files);
  const { id, directory } = await runs.newFolder(startedAt);
  const record: RunRecord = {
    formatVersion: 1,
    id,
    project: program.project.name,
    folder: relative(directory, program.project.folder),
    backend,
    startedAt: startedAt.toISOString(),
    outcome: "unfinished",
    targets,
    salt,
    stacks: stackChanges.map((change, index) => describeStack(change, index, salt)),
    files: files.map(describeFile),
    newFolders,
    packages,
    uncommitted,
    journal: [],
  };
  return { directory, record };
}

/** Saves everything that a run may change. If that fails, no trace of the run is left. */
export async function backUp(
  { program, processes }: { program: Program; processes: Processes },
  journal: Journal,
  { stackChanges }: Changeset,
  mayInstall: boolean,
): Promise<void> {
  try {
    await journal.step("backup", undefined, async () => {
      await saveStates(journal, stackChanges);
      const modes = await saveFiles(journal, program.project.folder);
      const folders = mayInstall ? await savePackages(program, processes, journal.directory) : [];
      journal.apply({ name: "backed-up", modes, folders });
    });
  } catch (error) {
    await journal.removeRun();
    throw error;
  }
}

async function saveStates({ record, directory }: StoredRun, stackChanges: readonly StackChange[]): Promise<void> {
  for (const [index, { backup }] of record.stacks.entries()) {
    await writePrivate(join(directory, backup), stackChanges[index]?.stack.raw ?? "");
  }
}

/** Returns each file's mode by its path, since the copies themselves are private. */
async function saveFiles({ record, directory }: StoredRun, projectFolder: string): Promise<Map<string, number>> {
  const modes = new Map<string, number>();
  for (const file of record.files) {
    if (!file.backup) continue;
    const path = resolve(projectFolder, file.path);
    const { mode } = await stat(path);
    modes.set(file.path, mode & 0o777);
    await writePrivate(join(directory, file.backup), await readFile(path));
  }
  return modes;
}

async function foldersToMake(projectFolder: string, files: readonly FileChange[]): Promise<string[]> {
  const added = files.filter(({ before, intended }) => before === null && intended !== null);
  const parents = added.map(({ path }) => dirname(resolve(projectFolder, path)));
  const missing: string[] = [];
  for (const folder of new Set(parents.flatMap(ancestorsOf))) {
    if (!(await exists(folder))) missing.push(relative(projectFolder, folder));
  }
  return missing;
}

function describeFile({ content: _, ...file }: FileChange, index: number): FileRecord {
  const backup = file.before === null ? null : `file-${index + 1}-${basename(file.path)}`;
  return { ...file, backup };
}

function describeStack({ stack, state = stack.state, bumps }: StackChange, index: number, salt: string): StackRecord {
  return {
    name: stack.fullName ?? stack.name,
    from: Object.fromEntries(bumps.map(({ plugin, from }) => [plugin.name, from])),
    backup: `state-${index + 1}-${parseStackName(stack.name).stack}.json`,
    digest: sha256(stack.raw),
    before: fingerprint(stack.state, salt),
    intended: fingerprint(asImported(state), salt),
    written: false,
  };
}

async function describePackages(program: Program): Promise<RunRecord["packages"]> {
  const matchingManifest: Record<string, string> = {};
  for (const { provider, version, installed } of await program.dependencies()) {
    if (installed && installed === version) matchingManifest[provider] = installed;
  }
  const absent: string[] = [];
  for (const folder of program.installFolders()) {
    if (!(await exists(folder))) absent.push(relative(program.project.folder, folder));
  }
  const versions = await program.installedPackages();
  return { installed: matchingManifest, versions, absent, folders: [], touched: false };
}
