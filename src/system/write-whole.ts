import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

interface FileToWrite {
  path: string;
  content: string | Buffer;
  mode?: number;
}

/** A file's new content is written to `draftFile` first, and then renamed to `path`. */
interface FileDraft extends FileToWrite {
  draftFolder: string;
  draftFile: string;
}

/**
 * Replaces a file all or nothing, through any link, keeping its owner and by default its mode. `write-file-atomic`
 * does not serve: when a disk fills up in mid-write, it puts the truncated file in place and reports success.
 */
export function writeWhole(path: string, content: string | Buffer, mode?: number): void {
  writeTogether([{ path, content, mode }]);
}

/** Writes every draft before it replaces any file, so that a full disk or a read-only folder changes none. */
export function writeTogether(files: readonly FileToWrite[]): void {
  const drafts = files.map(draftFor);
  try {
    for (const { path, draftFolder, draftFile, content, mode } of drafts) {
      removeFolder(draftFolder);
      mkdirSync(draftFolder);
      hideFromGit(draftFolder);
      writeDraft(draftFile, content, statSync(path, { throwIfNoEntry: false }), mode);
    }
    for (const { draftFile, path } of drafts) renameSync(draftFile, path);
  } finally {
    for (const { draftFolder } of drafts) removeFolder(draftFolder);
  }
  const folders = new Set(drafts.map(({ path }) => dirname(path)));
  for (const folder of folders) whereSupported(() => flushFolder(folder));
}

/**
 * A rename cannot cross file systems, so the draft lies beside the file. A kill may leave it there, hidden from git.
 */
function draftFor(file: FileToWrite): FileDraft {
  const path = existsSync(file.path) ? realpathSync(file.path) : file.path;
  const draftFolder = join(dirname(path), `.upgrade-stack.${process.pid}.${basename(path)}`);
  return { ...file, path, draftFolder, draftFile: join(draftFolder, "draft") };
}

function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

function writeDraft(draft: string, content: string | Buffer, old: Stats | undefined, mode = old?.mode): void {
  const descriptor = openSync(draft, "wx", mode);
  try {
    writeFileSync(descriptor, content);
    if (old) whereSupported(() => fchownSync(descriptor, old.uid, old.gid));
    if (mode !== undefined) whereSupported(() => fchmodSync(descriptor, mode));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function isDraft(name: string): boolean {
  return /^\.upgrade-stack\.\d+\./.test(name);
}

/** Clears up after a process that was killed in mid-write. The caller must hold the lock that covers the folder. */
export function removeDrafts(folder: string): void {
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder).filter(isDraft)) removeFolder(join(folder, name));
}

/** Until a folder is flushed, a power cut could undo a rename in it. */
function flushFolder(folder: string): void {
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function whereSupported(action: () => void): void {
  try {
    action();
  } catch {
    // Not every user may set an owner, and not every file system has modes or flushes folders.
  }
}

export const IGNORE_FILE = ".gitignore";

/** Whatever the folder comes to hold, `git add -A` leaves it out, even if a kill leaves it behind. */
export function hideFromGit(folder: string): void {
  writeFileSync(join(folder, IGNORE_FILE), "*\n", { mode: 0o600 });
}
