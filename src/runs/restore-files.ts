import { chmod, mkdir, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { type Notice, nameFiles } from "../core/report.js";
import { type CommandLines, shellLine } from "../system/command-lines.js";
import { digestOf, namesIn, requireReplaceable, writePrivate } from "../system/files.js";
import { removeDrafts, writeWhole } from "../system/write-whole.js";
import type { Journal } from "./journal.js";
import type { FileRecord, RunRecord } from "./record.js";
import { readBackup, type StoredRun } from "./run-store.js";

/** The files that the run has changed, or may have. */
export function filesWritten({ journal, files }: RunRecord): FileRecord[] {
  return journal.some(({ step }) => step === "files") ? files.filter(({ before, after }) => before !== after) : [];
}

/** The command with which the user can put a file back. */
export function restoreByHand({ directory, runs }: Journal, { path, backup }: FileRecord): string {
  const file = resolve(runs.project.folder, path);
  return shellLine(backup ? ["cp", "--", join(directory, backup), file] : ["rm", "-f", "--", file]);
}

/** The files that a run has changed, if it was cut off before it had finished them all and nobody has edited them since. */
export async function filesLeftHalfDone({ record, runs }: Journal): Promise<FileRecord[]> {
  const files = await Promise.all(
    filesWritten(record).map(async (file) => ({ file, now: await digestOf(resolve(runs.project.folder, file.path)) })),
  );
  const isEdited = files.some(
    ({ file: { before, after }, now }) => after !== undefined && ![before, after].includes(now),
  );
  const isDone = files.every(({ file: { intended, after = intended }, now }) => now === after);
  return isEdited || isDone ? [] : files.filter(({ file, now }) => now !== file.before).map(({ file }) => file);
}

/** Clears what a kill in mid-write has left in a run's folder, and beside its files. */
export function removeDraftsOf({ directory, record }: StoredRun, projectFolder: string): void {
  const folders = record.files.map(({ path }) => dirname(resolve(projectFolder, path)));
  for (const folder of new Set([directory, ...folders])) removeDrafts(folder);
}

/** What an undo will do about the run's files. */
export interface CheckedFiles {
  due: { file: FileRecord; backup: Buffer | undefined }[];
  kept: FileRecord[];
  /** The manifest stays on the new version, and so do the packages. */
  keepsDependencies: boolean;
  notices: Notice[];
}

/**
 * It only reads, and fails if a file could not be put back. `neededBy` are the other stacks that are on the target now,
 * and so need the manifest as it is.
 */
export async function checkFiles(journal: Journal, neededBy: readonly string[]): Promise<CheckedFiles> {
  const { record, runs } = journal;
  const { folder } = runs.project;
  const now = new Map<FileRecord, string | null>();
  for (const file of filesWritten(record)) {
    const digest = await digestOf(resolve(folder, file.path));
    if (digest !== file.before) now.set(file, digest);
  }

  const edited = [...now.keys()].filter((file) => file.after !== undefined && now.get(file) !== file.after);
  // A manifest and its lockfile go back together or not at all, and the source stays with the SDK that it was edited for.
  const keepsDependencies = neededBy.length > 0 || edited.some(({ role }) => role === "dependencies");
  const kept = [...now.keys()].filter((file) => edited.includes(file) || (keepsDependencies && file.role !== "config"));
  const due: CheckedFiles["due"] = [];
  for (const file of now.keys()) {
    if (kept.includes(file)) continue;
    await requireReplaceable(resolve(folder, file.path));
    const backup = file.backup ? await readBackup(journal, file.backup, file.before) : undefined;
    due.push({ file, backup });
  }
  const notices = explainKept(journal, runs.commandsFor(journal), { kept, edited, neededBy });
  return { due, kept, keepsDependencies, notices };
}

export async function restoreFiles(journal: Journal, { due, kept }: CheckedFiles): Promise<Notice[]> {
  const { record, directory, runs } = journal;
  const { folder } = runs.project;
  const notices: Notice[] = [];
  await journal.step("restore-files", undefined, async () => {
    for (const { file, backup } of due) {
      const path = resolve(folder, file.path);
      const now = await digestOf(path);
      // A run that was cut off cannot tell its own half-made file from the user's later edit. An edit may also have
      // come since the check, while an import waited for a lock.
      if (![null, file.before, file.after ?? file.intended].includes(now)) {
        const position = record.files.findIndex((each) => each.path === file.path) + 1;
        const copy = join(directory, `displaced-${position}-${basename(path)}`);
        await writePrivate(copy, await readFile(path));
        notices.push({ kind: "recovery", message: `${file.path} is restored. What it held is saved as ${copy}.` });
      }
      await putBack(path, backup, file.mode);
      if ((await digestOf(path)) !== file.before)
        throw new UpgradeError("command-failed", `After it was written, ${file.path} does not match its backup.`);
    }
    // A run that was cut off may have left a read-only file writable, with its content unchanged.
    for (const { path, mode, after } of filesWritten(record))
      if (after === undefined && mode !== undefined) await chmodIfOther(resolve(folder, path), mode);
    await removeEmptied((record.newFolders ?? []).map((path) => resolve(folder, path)));
  });
  journal.apply({ name: "files-restored", kept: kept.map(({ path }) => path) });
  return notices;
}

async function chmodIfOther(path: string, mode: number): Promise<void> {
  if (((await stat(path)).mode & 0o777) !== mode) await chmod(path, mode);
}

async function putBack(path: string, content: Buffer | undefined, mode: number | undefined): Promise<void> {
  if (!content) return rm(path, { force: true });
  await mkdir(dirname(path), { recursive: true });
  writeWhole(path, content, mode);
}

/** Python leaves its bytecode beside a module, and would import a folder that holds nothing else. */
async function removeEmptied(folders: readonly string[]): Promise<void> {
  const deepestFirst = folders.toSorted((a, b) => b.length - a.length);
  for (const folder of deepestFirst)
    if ((await namesIn(folder)).every((name) => name === "__pycache__"))
      await rm(folder, { recursive: true, force: true });
}

function explainKept(
  { record, directory }: Journal,
  commands: CommandLines,
  { kept, edited, neededBy }: { kept: FileRecord[]; edited: FileRecord[]; neededBy: readonly string[] },
): Notice[] {
  if (kept.length === 0) return [];
  const list = (files: readonly FileRecord[]): string => nameFiles(files.map(({ path }) => path)).join(", ");
  const old = Object.entries(record.stacks[0]?.from ?? {})
    .map((entry) => entry.join(" "))
    .join(", ");
  const why =
    edited.length > 0
      ? `${list(edited)} changed after the run. Put the program back on ${old} yourself; the earlier files are in ${directory}.`
      : `${neededBy.join(", ")} is on the new version. Roll that back too, and then run \`${commands.rollback(record.id)}\` again.`;
  const message = `Left as they are: ${list(kept)}, because ${why} Until then, do not run \`pulumi up\` on the restored stacks.`;
  return [{ kind: "recovery", message }];
}
