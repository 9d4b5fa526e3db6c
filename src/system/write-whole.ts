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

const WHOLE = { recursive: true, force: true };

/**
 * Replaces a file all or nothing, through any link, keeping its owner and by default its mode. `write-file-atomic`
 * does not serve: when a disk fills up in mid-write, it puts the truncated file in place and reports success.
 */
export function writeWhole(path: string, content: string | Buffer, mode?: number): void {
  writeTogether([{ path, content, mode }]);
}

/** Writes every draft before it replaces any file, so that a full disk or a read-only folder changes none. */
export function writeTogether(files: readonly { path: string; content: string | Buffer; mode?: number }[]): void {
  const drafts = files.map(({ path, ...rest }) => {
    const file = existsSync(path) ? realpathSync(path) : path;
    // A rename cannot cross file systems, so the draft lies beside the file, where a kill may leave it.
    const folder = join(dirname(file), `.upgrade-stack.${process.pid}.${basename(file)}`);
    return { ...rest, file, folder, draft: join(folder, "draft") };
  });
  try {
    for (const { file, folder, draft, content, mode } of drafts) {
      rmSync(folder, WHOLE);
      mkdirSync(folder);
      hideFromGit(folder);
      writeDraft(draft, content, statSync(file, { throwIfNoEntry: false }), mode);
    }
    for (const { draft, file } of drafts) renameSync(draft, file);
  } finally {
    for (const { folder } of drafts) rmSync(folder, WHOLE);
  }
  for (const folder of new Set(drafts.map(({ file }) => dirname(file)))) whereSupported(() => flushFolder(folder));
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
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (isDraft(name)) rmSync(join(folder, name), WHOLE);
}

/** Until then, a power cut could undo the rename. */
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
