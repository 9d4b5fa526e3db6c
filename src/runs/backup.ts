import { randomBytes } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { asImported, fingerprint } from "../core/state/compare-states.js";
import { parseStackName } from "../core/state/stack-references.js";
import { sha256 } from "../core/text.js";
import type { Program } from "../project/program.js";
import { ancestorsOf, exists, writePrivate } from "../system/files.js";
import type { Changeset, FileChange, StackChange } from "./changeset.js";
import type { Journal } from "./journal.js";
import type { RunRecord, StackRecord } from "./record.js";
import type { RunStore, StoredRun } from "./run-store.js";
import { savePackages } from "./saved-packages.js";

/** The record of a run that is to write a changeset, and an empty folder for it. */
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
    files: files.map(({ content: _, ...file }, index) => ({
      ...file,
      backup: file.before && `file-${index + 1}-${basename(file.path)}`,
    })),
    newFolders,
    packages,
    uncommitted,
    journal: [],
  };
  return { directory, record };
}

/** Saves everything that a run may change. If that fails, no trace of the run is left. */
export async function backUp(
  journal: Journal,
  program: Program,
  { stackChanges }: Changeset,
  mayInstall: boolean,
): Promise<void> {
  const { record, directory } = journal;
  try {
    await journal.step("backup", undefined, async () => {
      for (const [index, { backup }] of record.stacks.entries())
        await writePrivate(join(directory, backup), stackChanges[index]?.stack.raw ?? "");
      const modes = new Map<string, number>();
      for (const file of record.files) {
        if (!file.backup) continue;
        const path = resolve(program.project.folder, file.path);
        modes.set(file.path, (await stat(path)).mode & 0o777);
        await writePrivate(join(directory, file.backup), await readFile(path));
      }
      const folders = mayInstall ? await savePackages(program, directory) : [];
      journal.apply({ name: "backed-up", modes, folders });
    });
  } catch (error) {
    await journal.runs.remove(journal);
    throw error;
  }
}

async function foldersToMake(projectFolder: string, files: readonly FileChange[]): Promise<string[]> {
  const added = files.filter(({ before, intended }) => before === null && intended !== null);
  const missing: string[] = [];
  for (const folder of new Set(added.flatMap(({ path }) => ancestorsOf(dirname(resolve(projectFolder, path))))))
    if (!(await exists(folder))) missing.push(relative(projectFolder, folder));
  return missing;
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
  const inStep = (await program.dependencies()).flatMap(({ provider, version, installed }) =>
    installed && installed === version ? [[provider, installed]] : [],
  );
  const absent: string[] = [];
  for (const folder of program.installFolders())
    if (!(await exists(folder))) absent.push(relative(program.project.folder, folder));
  const versions = await program.installedPackages();
  return { installed: Object.fromEntries(inStep), versions, absent, folders: [], touched: false };
}
