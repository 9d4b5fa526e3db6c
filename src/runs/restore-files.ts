import { mkdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { type CommandLines, shellLine } from "../system/command-lines.js";
import { digestOf, writePrivate } from "../system/files.js";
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

/** `neededBy` are the other stacks that are on the target now, and so need the manifest as it is. */
export async function restoreFiles(
  journal: Journal,
  neededBy: readonly string[],
): Promise<{ restored: string[]; notices: Notice[]; keepsDependencies: boolean }> {
  const { record, directory, runs } = journal;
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
  const due = [...now.keys()].filter((file) => !kept.includes(file));
  const notices = explainKept(journal, runs.commandsFor(journal), { kept, edited, neededBy });

  const backups = new Map<FileRecord, Buffer>();
  for (const file of due) if (file.backup) backups.set(file, await readBackup(journal, file.backup, file.before));

  await journal.step("restore-files", undefined, async () => {
    for (const file of due) {
      const path = resolve(folder, file.path);
      // A run that was cut off cannot tell its own half-made file from the user's later edit.
      if (file.after === undefined && ![null, file.intended].includes(now.get(file) ?? null)) {
        const copy = join(directory, `displaced-${record.files.indexOf(file) + 1}-${basename(path)}`);
        await writePrivate(copy, await readFile(path));
        notices.push({ kind: "recovery", message: `${file.path} is restored. What it held is saved as ${copy}.` });
      }
      await putBack(path, backups.get(file), file.mode);
      if ((await digestOf(path)) !== file.before)
        throw new UpgradeError("command-failed", `After it was written, ${file.path} does not match its backup.`);
    }
  });
  // Whatever they hold from now on is someone else's, even if a later run writes the very same.
  for (const file of record.files) if (!kept.includes(file)) file.after = file.before;
  return { restored: due.map(({ path }) => path), notices, keepsDependencies };
}

async function putBack(path: string, content: Buffer | undefined, mode: number | undefined): Promise<void> {
  if (!content) return rm(path, { force: true });
  await mkdir(dirname(path), { recursive: true });
  writeWhole(path, content, mode);
}

function explainKept(
  { record, directory }: Journal,
  commands: CommandLines,
  { kept, edited, neededBy }: { kept: FileRecord[]; edited: FileRecord[]; neededBy: readonly string[] },
): Notice[] {
  if (kept.length === 0) return [];
  const list = (files: readonly FileRecord[]): string => files.map(({ path }) => path).join(", ");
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
