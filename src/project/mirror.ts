import { constants, type Dirent } from "node:fs";
import { copyFile, mkdir, readdir, realpath, stat, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { ancestorsOf, isWithin, MEGABYTE, unlessMissing } from "../system/files.js";
import { repositoryRoot } from "./git.js";

/** History, state, and what package managers install: large, and never a program's source. */
const NEVER_COPIED = /^(\.git|\.pulumi|\.upgrade-stack.*|node_modules|\.venv|__pycache__|\.terraform)$/;

/** Larger files in the rest of the repository are data that a program at most reads, and are linked. */
const MAX_COPIED_BYTES = MEGABYTE;

export interface MirrorRequest {
  /** The folders that the program and its package manager work in. */
  needed: readonly string[];
  omitted: readonly string[];
  destination: string;
}

/**
 * Copies the repository around a project to `destination`, each file at its own absolute path, so that relative paths
 * keep working. Sources are really copied: Node resolves a linked file's imports from where the original lies.
 */
export async function mirror({ needed, omitted, destination }: MirrorRequest): Promise<void> {
  const [first = destination] = needed;
  const common = ancestorsOf(first).find((folder) => needed.every((path) => isWithin(folder, path))) ?? first;
  const repository = await repositoryRoot(common);
  const root = repository && !isShared(repository) ? repository : common;
  const isLeftOut = (path: string, name: string): boolean =>
    NEVER_COPIED.test(name) || omitted.includes(path) || isWithin(path, destination);

  const copyEntry = async (folder: string, entry: Dirent): Promise<void> => {
    const path = join(folder, entry.name);
    if (isLeftOut(path, entry.name)) return;
    if (entry.isDirectory()) return copyFolder(path);
    const real = await unlessMissing(realpath(path));
    const details = real && (await stat(real));
    if (!details) return;
    const isWritable = needed.includes(folder) || isWithin(first, folder);
    if (entry.isSymbolicLink() && isWithin(root, real)) await symlink(join(destination, real), join(destination, path));
    else if (details.isFile() && (isWritable || details.size <= MAX_COPIED_BYTES))
      await copyFile(real, join(destination, path), constants.COPYFILE_FICLONE);
    else if (details.isFile() || details.isDirectory()) await symlink(real, join(destination, path));
  };
  const copyFolder = async (folder: string): Promise<void> => {
    await mkdir(join(destination, folder), { recursive: true });
    const entries = await readdir(folder, { withFileTypes: true });
    await Promise.all(entries.map((entry) => copyEntry(folder, entry).catch(unlessForbidden)));
  };
  await copyFolder(root);

  // Without a repository to mark the edge, what lies beside the project may be needed too.
  for (let inner = root; root !== repository && !isShared(dirname(inner)); inner = dirname(inner)) {
    for (const name of await readdir(dirname(inner)).catch(() => [])) {
      const path = join(dirname(inner), name);
      if (path !== inner && !isLeftOut(path, name)) await symlink(path, join(destination, path));
    }
  }
}

/** The home folder, `/tmp` and the like hold everything, not one piece of work. */
function isShared(folder: string): boolean {
  return isWithin(folder, homedir()) || ancestorsOf(folder).length <= 2;
}

/** What this user cannot read, the program cannot either. */
function unlessForbidden(error: NodeJS.ErrnoException): void {
  if (error.code !== "EACCES" && error.code !== "ELOOP") throw error;
}
