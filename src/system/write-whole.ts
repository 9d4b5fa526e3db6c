import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

/**
 * Replaces a file all or nothing, through any link, keeping its owner and by default its mode. `write-file-atomic`
 * does not serve: when a disk fills up in mid-write, it puts the truncated file in place and reports success.
 */
export function writeWhole(path: string, content: string | Buffer, mode?: number): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  const old = statSync(file, { throwIfNoEntry: false });
  const wanted = mode ?? old?.mode;
  const draft = join(dirname(file), `.upgrade-stack.${process.pid}.${basename(file)}`);
  rmSync(draft, { force: true });
  const descriptor = openSync(draft, "wx", wanted);
  try {
    writeFileSync(descriptor, content);
    if (old) whereSupported(() => fchownSync(descriptor, old.uid, old.gid));
    if (wanted !== undefined) whereSupported(() => fchmodSync(descriptor, wanted));
    fsyncSync(descriptor);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
  whereSupported(() => flushFolder(dirname(file)));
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
