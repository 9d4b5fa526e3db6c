import { realpathSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError, usageError } from "../../core/errors.js";
import { ancestorsOf, firstExisting, isWithin, unlessMissing } from "../../system/files.js";
import { superprojectRoot } from "../git.js";
import { ifReadable } from "./resolve-links.js";
import { DEFAULT_LIMIT_BYTES } from "./size.js";

/** The user's options for copies of the project. Relative paths start at `cwd`. */
export interface CopyScope {
  cwd?: string;
  copyExclude?: readonly string[];
  copyInclude?: readonly string[];
  copyLimitBytes?: number;
}

/** Which folders a copy holds, and how large it may be. */
export interface CopyBounds {
  cwd: string;
  limitBytes: number;
  /** The folders that the program and its package manager work in, and the paths given with `--copy-include`. */
  needed: string[];
  excluded: string[];
  repositories: string[];
  /** For each needed folder that is in no repository, the folders above it, nearest first. */
  surroundings: string[][];
}

export async function boundsOf(folders: readonly string[], scope: CopyScope): Promise<CopyBounds> {
  const limitBytes = scope.copyLimitBytes ?? DEFAULT_LIMIT_BYTES;
  if (!(limitBytes > 0)) throw usageError("The limit of the copy's size must be more than zero.");
  const cwd = await realpath(scope.cwd ?? ".");
  const included = (scope.copyInclude ?? []).map((path) => resolve(cwd, path));
  const excluded = (scope.copyExclude ?? []).map((path) => withRealParent(resolve(cwd, path)));
  const isShared = sharedFolders();
  for (const path of included) {
    const real = await unlessMissing(realpath(path));
    if (!real) throw usageError(`--copy-include ${path}: no such file or folder`);
    if (isShared(real)) throw usageError(`--copy-include ${path}: name a part of it`);
  }

  const repositories = new Set<string>();
  const withoutRepository: string[] = [];
  for (const folder of new Set(folders)) {
    if (isShared(folder)) {
      const hint = "Give the project a manifest of its own, in a folder of its own.";
      throw new UpgradeError("unsafe-start", `A copy of the project would have to hold all of ${folder}.`, hint);
    }
    const repository = await superprojectRoot(folder);
    if (repository && !isShared(repository)) {
      repositories.add(repository);
      continue;
    }
    withoutRepository.push(folder);
    // A repository such as the whole home folder is too much to copy, and git needs only its .git folder.
    if (repository) repositories.add(join(repository, ".git"));
  }

  const mayBeCopied = (folder: string): boolean => !isShared(folder) && !isWithin(folder, temporaryFolder());
  const surroundings = outermostOf(withoutRepository).map((folder) => ancestorsOf(dirname(folder)).filter(mayBeCopied));
  const needed = [...new Set([...folders, ...included])];
  return { cwd, limitBytes, needed, excluded, repositories: [...repositories], surroundings };
}

function outermostOf(folders: readonly string[]): string[] {
  return folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
}

/**
 * Returns a test for the home folder, `/tmp` and the like, which hold much unrelated work and are never copied whole.
 */
export function sharedFolders(): (folder: string) => boolean {
  const homeAndAbove = [homedir(), realOrGiven(homedir())].flatMap(ancestorsOf);
  const shared = new Set([...homeAndAbove, temporaryFolder(), realOrGiven("/tmp"), "/dev", "/proc", "/sys"]);
  return (folder) => shared.has(folder);
}

export function temporaryFolder(): string {
  return realOrGiven(tmpdir());
}

/** The path with its links resolved, or as it is given if it cannot be read. */
export function realOrGiven(path: string): string {
  return ifReadable(() => realpathSync(path)) ?? path;
}

/** Resolves the links above a path, but not the path itself. That is the name under which a listing meets it. */
export function withRealParent(path: string): string {
  return join(realOrGiven(dirname(path)), basename(path));
}

/**
 * Fails if a path leads out of the copy. An absolute path in the project's files could send an install to the original.
 */
export async function checkContained(copyRoot: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    const nearestExisting = (await firstExisting(ancestorsOf(path))) ?? path;
    const real = await realpath(nearestExisting);
    if (isWithin(copyRoot, real)) continue;
    const hint = "Refer to it by a relative path.";
    throw new UpgradeError("unsafe-start", `Work in a copy of the project would reach ${real}.`, hint);
  }
}
