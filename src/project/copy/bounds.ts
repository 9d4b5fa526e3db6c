import { realpathSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UpgradeError, usageError } from "../../core/errors.js";
import { ancestorsOf, firstExisting, isWithin, unlessMissing } from "../../system/files.js";
import { superprojectRoot } from "../git.js";
import { ifReadable } from "./raw-path.js";
import { DEFAULT_LIMIT_BYTES } from "./size.js";

/** What the user says about copies of the project. Relative paths start at `cwd`. */
export interface CopyScope {
  cwd?: string;
  copyExclude?: readonly string[];
  copyInclude?: readonly string[];
  copyLimitBytes?: number;
}

/** Where a copy ends. */
export interface Bounds {
  cwd: string;
  limitBytes: number;
  /** What the program and its package manager work in, and what the user adds. */
  needed: string[];
  excluded: string[];
  repositories: string[];
  /** For each needed folder that is in no repository, the folders above it, nearest first. */
  surroundings: string[][];
}

export async function boundsOf(folders: readonly string[], scope: CopyScope): Promise<Bounds> {
  const { copyExclude = [], copyInclude = [], copyLimitBytes: limitBytes = DEFAULT_LIMIT_BYTES } = scope;
  if (!(limitBytes > 0)) throw usageError("The limit of the copy's size must be more than zero.");
  const cwd = await realpath(scope.cwd ?? ".");
  const included = copyInclude.map((path) => resolve(cwd, path));
  const isShared = sharedFolders();
  for (const path of included) {
    const real = await unlessMissing(realpath(path));
    if (!real || isShared(real))
      throw usageError(`--copy-include ${path}: ${real ? "name a part of it" : "no such file or folder"}`);
  }

  const repositories = new Set<string>();
  const loose: string[] = [];
  for (const folder of new Set(folders)) {
    if (isShared(folder)) {
      const hint = "Give the project a manifest of its own, in a folder of its own.";
      throw new UpgradeError("unsafe-start", `A copy of the project would have to hold all of ${folder}.`, hint);
    }
    const repository = await superprojectRoot(folder);
    // Of a repository that is the whole home folder, git needs only this.
    if (repository) repositories.add(isShared(repository) ? join(repository, ".git") : repository);
    if (!repository || isShared(repository)) loose.push(folder);
  }
  const outermost = loose.filter((folder) => !loose.some((other) => other !== folder && isWithin(other, folder)));
  const isPrivate = (folder: string): boolean => !isShared(folder) && !isWithin(folder, temporaryFolder());
  return {
    cwd,
    limitBytes,
    needed: [...new Set([...folders, ...included])],
    excluded: copyExclude.map((path) => withRealParent(resolve(cwd, path))),
    repositories: [...repositories],
    surroundings: outermost.map((folder) => ancestorsOf(dirname(folder)).filter(isPrivate)),
  };
}

/** Tells the home folder, `/tmp` and the like, which hold everything and not one piece of work. */
export function sharedFolders(): (folder: string) => boolean {
  const homes = [homedir(), realOrGiven(homedir())].flatMap(ancestorsOf);
  const shared = new Set([...homes, temporaryFolder(), realOrGiven("/tmp"), "/dev", "/proc", "/sys"]);
  return (folder) => shared.has(folder);
}

export const temporaryFolder = (): string => realOrGiven(tmpdir());

export const realOrGiven = (path: string): string => ifReadable(() => realpathSync(path)) ?? path;

/** The path under which a walk meets a file or a link. */
export function withRealParent(path: string): string {
  return join(realOrGiven(dirname(path)), basename(path));
}

/** An absolute path in the project's files could lead an install out of the copy. */
export async function checkContained(copyRoot: string, paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    const real = await realpath((await firstExisting(ancestorsOf(path))) ?? path);
    if (isWithin(copyRoot, real)) continue;
    const hint = "Refer to it by a relative path.";
    throw new UpgradeError("unsafe-start", `Work in a copy of the project would reach ${real}.`, hint);
  }
}
