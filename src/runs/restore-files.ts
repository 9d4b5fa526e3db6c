import { chmod, mkdir, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { type Notice, nameFiles } from "../core/report.js";
import { shellLine } from "../system/command-lines.js";
import { digestOf, namesIn, requireReplaceable, writePrivate } from "../system/files.js";
import { removeDrafts, writeWhole } from "../system/write-whole.js";
import type { Journal } from "./journal.js";
import { type FileRecord, finalDigestOf, type RunRecord, startingVersionsOf } from "./record.js";
import { readBackup, type StoredRun } from "./run-store.js";

/** The files that the run has changed, or may have. */
export function filesWritten({ journal, files }: RunRecord): FileRecord[] {
  const hasStartedOnFiles = journal.some(({ step }) => step === "files");
  return hasStartedOnFiles ? files.filter(({ before, after }) => before !== after) : [];
}

/** The command with which the user can put a file back. */
export function restoreByHand({ directory, project }: Journal, { path, backup }: FileRecord): string {
  const file = resolve(project.folder, path);
  return shellLine(backup ? ["cp", "--", join(directory, backup), file] : ["rm", "-f", "--", file]);
}

/**
 * The files that a run had changed when it was cut off. Empty if it had finished them all, or if someone has edited one
 * of them since.
 */
export async function filesLeftHalfDone(journal: Journal): Promise<FileRecord[]> {
  const files = await readWrittenFiles(journal);
  const changed = files.filter(({ file, digest }) => digest !== file.before);
  const isDone = files.every(({ file, digest }) => digest === finalDigestOf(file));
  if (isDone || changed.some(differsFromRun)) return [];
  return changed.map(({ file }) => file);
}

/** One of a run's files, with the digest that it has now. */
interface FileOnDisk {
  file: FileRecord;
  digest: string | null;
}

async function readWrittenFiles({ record, project }: Journal): Promise<FileOnDisk[]> {
  const files: FileOnDisk[] = [];
  for (const file of filesWritten(record)) {
    files.push({ file, digest: await digestOf(resolve(project.folder, file.path)) });
  }
  return files;
}

/** False if the record does not say what the run left in the file. */
function differsFromRun({ file, digest }: FileOnDisk): boolean {
  return file.after !== undefined && digest !== file.after;
}

/** Removes the temporary files that a kill during a write has left in the run's folder and beside its files. */
export function removeDraftsOf({ directory, record }: StoredRun, projectFolder: string): void {
  const folders = record.files.map(({ path }) => dirname(resolve(projectFolder, path)));
  for (const folder of new Set([directory, ...folders])) removeDrafts(folder);
}

/** The files that an undo will restore (`due`), and those that it will leave as they are (`kept`). */
export interface CheckedFiles {
  due: { file: FileRecord; backup: Buffer | undefined }[];
  kept: FileRecord[];
  /** The manifest stays on the new version, and so do the packages. */
  keepsDependencies: boolean;
  notices: Notice[];
}

/**
 * Decides which files to restore, and fails if one of them could not be. It writes nothing. `neededBy` names the other
 * stacks that are on the target now, and so need the manifest as it is.
 */
export async function checkFiles(journal: Journal, neededBy: readonly string[]): Promise<CheckedFiles> {
  const onDisk = await readWrittenFiles(journal);
  const changed = onDisk.filter(({ file, digest }) => digest !== file.before);
  const edited = changed.filter(differsFromRun).map(({ file }) => file);
  // A manifest and its lockfile go back together or not at all, and the source stays with the SDK it was edited for.
  const keepsDependencies = neededBy.length > 0 || edited.some(({ role }) => role === "dependencies");

  const { folder } = journal.project;
  const kept: FileRecord[] = [];
  const due: CheckedFiles["due"] = [];
  for (const { file } of changed) {
    const staysWithSdk = keepsDependencies && file.role !== "config";
    if (staysWithSdk || edited.includes(file)) {
      kept.push(file);
      continue;
    }
    await requireReplaceable(resolve(folder, file.path));
    const backup = file.backup ? await readBackup(journal, file.backup, file.before) : undefined;
    due.push({ file, backup });
  }
  const notices = explainKept(journal, { kept, edited, neededBy });
  return { due, kept, keepsDependencies, notices };
}

export async function restoreFiles(journal: Journal, { due, kept }: CheckedFiles): Promise<Notice[]> {
  const { record, project } = journal;
  const notices: Notice[] = [];
  await journal.step("restore-files", undefined, async () => {
    for (const { file, backup } of due) {
      const path = resolve(project.folder, file.path);
      notices.push(...(await saveUnexpectedContent(journal, file, path)));
      await putBack(path, backup, file.mode);
      if ((await digestOf(path)) !== file.before) {
        throw new UpgradeError("command-failed", `After it was written, ${file.path} does not match its backup.`);
      }
    }
    // A run that was cut off may have left a read-only file writable, with its content unchanged.
    for (const { path, mode, after } of filesWritten(record)) {
      if (after === undefined && mode !== undefined) await restoreMode(resolve(project.folder, path), mode);
    }
    const newFolders = record.newFolders ?? [];
    await removeEmptied(newFolders.map((path) => resolve(project.folder, path)));
  });
  journal.apply({ name: "files-restored", kept: kept.map(({ path }) => path) });
  return notices;
}

/**
 * Copies a file to the run's folder if it may hold the user's work. A run that was cut off cannot tell its own
 * half-made file from a later edit. An edit may also have come since the check, while an import waited for a lock.
 */
async function saveUnexpectedContent(
  { record, directory }: Journal,
  file: FileRecord,
  path: string,
): Promise<Notice[]> {
  const expected = [null, file.before, file.after ?? file.intended];
  if (expected.includes(await digestOf(path))) return [];
  const position = record.files.findIndex((each) => each.path === file.path) + 1;
  const copy = join(directory, `displaced-${position}-${basename(path)}`);
  await writePrivate(copy, await readFile(path));
  return [{ kind: "recovery", message: `${file.path} is restored. What it held is saved as ${copy}.` }];
}

async function restoreMode(path: string, mode: number): Promise<void> {
  const details = await stat(path);
  if ((details.mode & 0o777) !== mode) await chmod(path, mode);
}

async function putBack(path: string, content: Buffer | undefined, mode: number | undefined): Promise<void> {
  if (!content) return rm(path, { force: true });
  await mkdir(dirname(path), { recursive: true });
  writeWhole(path, content, mode);
}

/** Removes the folders that are empty but for `__pycache__`. Python would still import such a folder as a package. */
async function removeEmptied(folders: readonly string[]): Promise<void> {
  const deepestFirst = folders.toSorted((a, b) => b.length - a.length);
  for (const folder of deepestFirst) {
    const names = await namesIn(folder);
    if (names.every((name) => name === "__pycache__")) await rm(folder, { recursive: true, force: true });
  }
}

function explainKept(
  { record, directory, commandsOnceFinished }: Journal,
  { kept, edited, neededBy }: { kept: FileRecord[]; edited: FileRecord[]; neededBy: readonly string[] },
): Notice[] {
  if (kept.length === 0) return [];
  const list = (files: readonly FileRecord[]): string => nameFiles(files.map(({ path }) => path)).join(", ");
  const [firstStack] = record.stacks;
  const oldVersions = firstStack ? startingVersionsOf(firstStack).join(", ") : "";
  const rollback = commandsOnceFinished.rollback(record.id);
  const why =
    edited.length > 0
      ? `${list(edited)} changed after the run. Put the program back on ${oldVersions} yourself; the earlier files are in ${directory}.`
      : `${neededBy.join(", ")} is on the new version. Roll that back too, and then run \`${rollback}\` again.`;
  const message = `Left as they are: ${list(kept)}, because ${why} Until then, do not run \`pulumi up\` on the restored stacks.`;
  return [{ kind: "recovery", message }];
}
