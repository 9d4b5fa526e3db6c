import { constants, type Dirent } from "node:fs";
import { copyFile, mkdir, readdir, realpath, stat, symlink } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { ancestorsOf, firstExisting, isWithin, MEGABYTE, unlessMissing } from "../system/files.js";
import { repositoryRoot } from "./git.js";

/** History, state, environments and caches: large, and never a program's source. */
const LEFT_OUT = /^(\.git|\.pulumi|\.upgrade-stack.*|\.venv|__pycache__|\.terraform|\.turbo|\.nx)$/;

/** Larger files are data that a program at most reads, and are linked. Where installs write, the bar is higher. */
const MAX_COPIED_BYTES = { inPackages: 64 * MEGABYTE, elsewhere: MEGABYTE };

export interface MirrorRequest {
  /** The folders that the program and its package manager work in. */
  packages: readonly string[];
  workspaceRoot: string;
  omitted: readonly string[];
  destination: string;
}

/**
 * Copies the repository around a project to `destination`, each file at its own absolute path, so that relative paths
 * keep working. Sources are really copied: Node resolves a linked file's imports from where the original lies.
 */
export async function mirror({ packages, workspaceRoot, omitted, destination }: MirrorRequest): Promise<void> {
  const roots = await rootsOf([workspaceRoot, ...packages]);
  const inCopy = (path: string): string => join(destination, path);
  const isLeftOut = (path: string): boolean =>
    LEFT_OUT.test(basename(path)) || omitted.includes(path) || isWithin(destination, path);
  const isWrittenIn = (folder: string): boolean =>
    folder === workspaceRoot ||
    folder.startsWith(`${workspaceRoot}${sep}.`) ||
    packages.some((each) => isWithin(each, folder));

  const copyEntry = async (folder: string, entry: Dirent, maxBytes: number): Promise<void> => {
    const path = join(folder, entry.name);
    if (isLeftOut(path)) return;
    if (entry.name === "node_modules" && (isWithin(workspaceRoot, folder) || isWrittenIn(folder)))
      return linkPackages(path, inCopy(path));
    if (entry.name === "node_modules") return symlink(path, inCopy(path));
    if (entry.isDirectory()) return copyFolder(path);
    const real = entry.isSymbolicLink() ? await unlessMissing(realpath(path)) : path;
    const details = real && (await unlessMissing(stat(real)));
    if (!details) return;
    if (real !== path && roots.some((root) => isWithin(root.folder, real))) await symlink(inCopy(real), inCopy(path));
    else if (details.isFile() && details.size <= maxBytes)
      // A run in a neighbouring project may have a temporary file here.
      await unlessMissing(copyFile(real, inCopy(path), constants.COPYFILE_FICLONE));
    else if (details.isFile() || details.isDirectory()) await symlink(real, inCopy(path));
  };
  const copyFolder = async (folder: string): Promise<void> => {
    const entries = await readdir(folder, { withFileTypes: true });
    const holds = (name: string): boolean => entries.some((entry) => entry.name === name);
    // A virtualenv cannot be moved. A tagged build folder, such as Cargo's, may hold what the program uploads.
    if (!packages.some((each) => isWithin(folder, each))) {
      if (holds("pyvenv.cfg")) return;
      if (holds("CACHEDIR.TAG")) return symlink(folder, inCopy(folder));
    }
    await mkdir(inCopy(folder), { recursive: true });
    const maxBytes = isWrittenIn(folder) ? MAX_COPIED_BYTES.inPackages : MAX_COPIED_BYTES.elsewhere;
    await Promise.all(entries.map((entry) => copyEntry(folder, entry, maxBytes).catch(ignoring("EACCES", "ELOOP"))));
  };
  for (const { folder } of roots) await copyFolder(folder);

  // Without a repository to mark the edge, what lies beside the project may be needed too.
  for (const root of roots.filter(({ isRepository }) => !isRepository)) {
    for (let folder = dirname(root.folder); !isShared(folder); folder = dirname(folder)) {
      const paths = ((await readdir(folder).catch(ignoring("EACCES"))) ?? []).map((name) => join(folder, name));
      for (const path of paths.filter((each) => !isLeftOut(each)))
        await symlink(path, inCopy(path)).catch(ignoring("EEXIST"));
    }
  }
}

/** An absolute path or a link in the project's files could lead an install out of the copy. */
export async function checkContained(copyRoot: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    const real = await realpath((await firstExisting(ancestorsOf(path))) ?? path);
    if (isWithin(copyRoot, real)) continue;
    const hint = "Refer to it by a relative path that crosses no link.";
    throw new UpgradeError("unsafe-start", `An install in a copy of the project would reach ${real}.`, hint);
  }
}

interface Root {
  folder: string;
  isRepository: boolean;
}

/** The outermost of the folders' repositories, or of the folders themselves where they are in none. */
async function rootsOf(folders: readonly string[]): Promise<Root[]> {
  const roots: Root[] = [];
  for (const folder of folders) {
    if (isShared(folder)) {
      const hint = "Give the project a manifest of its own, in a folder of its own.";
      throw new UpgradeError("unsafe-start", `A copy of the project would have to hold all of ${folder}.`, hint);
    }
    if (roots.some((root) => isWithin(root.folder, folder))) continue;
    const repository = await repositoryRoot(folder);
    const isRepository = repository !== undefined && !isShared(repository);
    roots.push({ folder: isRepository ? repository : folder, isRepository });
  }
  return roots.filter((root) => !roots.some((other) => other !== root && isWithin(other.folder, root.folder)));
}

/** The home folder, `/tmp` and the like hold everything, not one piece of work. */
function isShared(folder: string): boolean {
  return [homedir(), tmpdir(), "/tmp"].some((shared) => isWithin(folder, shared));
}

/** One link for each package, so that an install script which runs here replaces links, not the original's files. */
async function linkPackages(from: string, to: string): Promise<void> {
  const names = await unlessMissing(readdir(from));
  if (!names) return;
  await mkdir(to);
  const link = (name: string): Promise<void> =>
    (/^(@|\.bin$)/.test(name) ? linkPackages : symlink)(join(from, name), join(to, name));
  await Promise.all(names.filter((name) => name === ".bin" || !name.startsWith(".")).map(link));
}

/** What this user cannot read, the program cannot either. */
function ignoring(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? "")) throw error;
    return undefined;
  };
}
