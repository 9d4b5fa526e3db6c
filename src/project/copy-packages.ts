import { constants, type Dirent } from "node:fs";
import { copyFile, mkdir, readdir, readlink, realpath, stat, symlink, utimes } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { exists, isWithin, unlessMissing } from "../system/files.js";

/** Which paths of the original have a twin in the copy. */
export interface Twins {
  copyRoot: string;
  /** Install folders that are being copied, and may not be there yet. */
  underWay: readonly string[];
}

/**
 * Copies a folder of installed packages. Files are cloned, never hard-linked, because install scripts write in place.
 * A link leads to its target's twin, if that has one.
 */
export async function copyPackages(from: string, to: string, twins: Twins): Promise<void> {
  const entries = await unlessMissing(readdir(from, { withFileTypes: true }));
  if (!entries) return;
  await mkdir(to, { recursive: true });
  await Promise.all(entries.map((entry) => copyEntry(entry, join(from, entry.name), join(to, entry.name), twins)));
}

async function copyEntry(entry: Dirent, from: string, to: string, twins: Twins): Promise<void> {
  if (entry.isFile()) return cloneFile(from, to);
  if (entry.name === ".cache") return;
  // Package managers replace a linked package, but write through a linked scope.
  if (entry.isDirectory() || entry.name.startsWith("@")) return copyPackages(from, to, twins);
  if (!entry.isSymbolicLink()) return;

  const target = resolve(dirname(from), await readlink(from));
  const twin = join(twins.copyRoot, target);
  if (twins.underWay.some((folder) => isWithin(folder, target)) || (await exists(twin)))
    return symlink(relative(dirname(to), twin), to);
  const real = await unlessMissing(realpath(from));
  if (real) await symlink(real, to);
}

async function cloneFile(from: string, to: string): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  if (!from.endsWith(".py")) return;
  // Python compiles a module again unless its time is the one in the bytecode.
  const { atime, mtime } = await stat(from);
  await utimes(to, atime, Math.floor(mtime.getTime() / 1000));
}
