import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { ancestorsOf } from "../../system/files.js";
import { isGitFolder, isTransientInGit, mayBePointer, pointerIn, withWorktreeBelow } from "./git-folders.js";
import { bytesOf, ifReadable, linkText, RAW, type RawPath, resolveLinks } from "./raw-path.js";

/** How one path of the original comes to be in the copy. Only a `tree` is copied as it is, with all that it holds. */
export type Entry = { path: RawPath } & (
  | { kind: "tree" }
  | { kind: "folder"; stats: Stats }
  | { kind: "link" | "file"; text: string; stats?: Stats }
);

export interface ListingRules {
  copyRoot: RawPath;
  /** A path goes by the nearest of these at or above it, and is kept if that is in both. */
  kept: ReadonlySet<RawPath>;
  omitted: ReadonlySet<RawPath>;
  /** Folders of Pulumi's or ours, which are passed over unless something leads into them. */
  passedOver: ReadonlySet<RawPath>;
  /** Folders that hold everything, which no link brings in. */
  isShared(folder: RawPath): boolean;
  /** Past this size, the listing reads only so many more paths. */
  limit: { bytes: number; morePaths: number };
  throwIfStopped(): void;
}

/** The state of a file backend, which Pulumi keeps out of archives too, and this tool's runs, lock and drafts. */
const NOT_THE_PROGRAMS = /^\.(pulumi|upgrade-stack(\..*)?)$/;
const KERNEL_FILES = /^\/(proc|sys|dev(?!\/shm))\//;
const BLOCK_BYTES = 4096;
const PATHS_PER_TURN = 1000;

/** `own` is the project's repository, whose history is borrowed. Any other may be part of an archive. */
type Repository = "own" | "other";

/** What a copy is to hold: the paths that are added, and all that their links lead to. It only reads. */
export class Listing {
  bytes = 0;
  /** The size of each path that was added or led to, and of each one that lies beside the way to a kept path. */
  readonly sizes = new Map<RawPath, number>();
  /** Links to shared folders. */
  readonly unfollowed: RawPath[] = [];
  #pathsPastLimit = 0;
  readonly #entries: Entry[] = [];
  readonly #listed = new Set<RawPath>();
  readonly #passed = new Set<RawPath>();
  readonly #pending: { path: RawPath; repository: Repository }[] = [];
  readonly #aroundKept: ReadonlySet<RawPath>;

  constructor(private readonly rules: ListingRules) {
    this.#aroundKept = new Set([...rules.kept].flatMap(ancestorsOf));
  }

  get isComplete(): boolean {
    return this.#pathsPastLimit <= this.rules.limit.morePaths;
  }

  isOmitted(path: RawPath): boolean {
    const { kept, omitted } = this.rules;
    const nearest = ancestorsOf(path).find((each) => kept.has(each) || omitted.has(each));
    return nearest !== undefined && !kept.has(nearest);
  }

  /** Whether the copy goes without a path that a walk would otherwise have met. */
  isLeftOut(path: RawPath): boolean {
    if (this.#listed.has(path) || path === sep) return false;
    return this.#isSkipped(path) || this.isLeftOut(dirname(path));
  }

  /** Adds what `path` leads to from `folder`, and returns the path that leads from the folder's copy to the copy of that. */
  follow(folder: RawPath, path: RawPath, repository: Repository = "other"): RawPath {
    const { steps, end, passesRoot } = resolveLinks(folder, path);
    if (steps.some((step) => KERNEL_FILES.test(step))) return isAbsolute(path) ? path : `${folder}${sep}${path}`;
    for (const step of steps) this.#pass(step);
    if (!this.rules.isShared(end) && !this.isOmitted(end)) this.#pending.push({ path: end, repository });
    return this.#redirected(passesRoot ? end : path);
  }

  /** Reads what has been added since the last call. */
  async read(): Promise<Entry[]> {
    for (const { path, repository } of this.#pending) {
      const before = this.bytes;
      if (await this.#list(path, repository)) this.#entries.push({ kind: "tree", path });
      if (this.bytes > before && !this.#aroundKept.has(path)) this.sizes.set(path, this.bytes - before);
    }
    this.#pending.length = 0;
    return this.#entries.splice(0);
  }

  #redirected(path: RawPath): RawPath {
    return isAbsolute(path) ? this.rules.copyRoot + path : path;
  }

  /** A way needs its links and its folders, but not what those hold. */
  #pass(path: RawPath): void {
    if (this.#listed.has(path) || this.#passed.has(path)) return;
    this.#passed.add(path);
    const stats = this.isOmitted(path) ? undefined : ifReadable(() => lstatSync(bytesOf(path)));
    if (stats?.isSymbolicLink()) this.#pending.push({ path, repository: "other" });
    if (stats?.isDirectory() && path !== sep) this.#entries.push({ kind: "folder", path, stats });
  }

  /** True if the path can be copied as it is, which is left to the caller. Otherwise it has its own entries, or none. */
  async #list(path: RawPath, within: Repository, isInGitFolder = false): Promise<boolean> {
    if (this.#listed.has(path) || !this.isComplete) return false;
    this.#listed.add(path);
    if (this.bytes > this.rules.limit.bytes) this.#pathsPastLimit++;
    // Calls that block are several times as fast, so other work gets its turn here.
    if (this.#listed.size % PATHS_PER_TURN === 0) await setImmediate().then(this.rules.throwIfStopped);

    const stats = ifReadable(() => lstatSync(bytesOf(path)));
    if (!stats) return false;
    const repository = basename(path) === ".git" && this.#aroundKept.has(dirname(path)) ? "own" : within;
    if (stats.isSymbolicLink()) return this.#listLink(path, stats, repository);
    this.bytes += Math.ceil(stats.size / BLOCK_BYTES) * BLOCK_BYTES;
    if (stats.isDirectory()) return this.#listFolder(path, stats, repository);
    return stats.isFile() && this.#listFile(path, stats, isInGitFolder);
  }

  #listLink(path: RawPath, stats: Stats, repository: Repository): boolean {
    const original = linkText(path);
    if (original === undefined) return false;
    const text = this.follow(dirname(path), original, repository);
    if (this.rules.isShared(resolveLinks(dirname(path), original).end)) this.unfollowed.push(path);
    if (text !== original) this.#entries.push({ kind: "link", path, text, stats });
    return text === original;
  }

  #listFile(path: RawPath, stats: Stats, isInGitFolder: boolean): boolean {
    const isConfig = isInGitFolder && /^config(\.worktree)?$/.test(basename(path));
    if (!isConfig && !mayBePointer(path, isInGitFolder)) return true;
    const original = ifReadable(() => readFileSync(bytesOf(path), RAW));
    if (original === undefined) return false;
    const text = isConfig ? withWorktreeBelow(this.rules.copyRoot, original) : this.#redirectedPointer(path, original);
    if (text !== original) this.#entries.push({ kind: "file", path, text, stats });
    return text === original;
  }

  #redirectedPointer(file: RawPath, text: string): string {
    const pointer = pointerIn(file, text);
    if (!pointer) return text;
    const path = pointer.isNeeded ? this.follow(dirname(file), pointer.path, "own") : this.#redirected(pointer.path);
    return path === pointer.path ? text : `${pointer.prefix}${path}\n`;
  }

  async #listFolder(folder: RawPath, stats: Stats, repository: Repository): Promise<boolean> {
    const names = ifReadable(() => readdirSync(bytesOf(folder), RAW));
    const isGit = isGitFolder(names ?? []);
    const isAroundKept = this.#aroundKept.has(folder);
    const trees: Entry[] = [];
    for (const name of names ?? []) {
      const path = join(folder, name);
      if (this.#isSkipped(path)) continue;
      if (isGit && repository === "own" && isTransientInGit(name)) continue;
      if (isGit && repository === "own" && name === "objects") {
        this.#entries.push({ kind: "file", path: join(path, "info", "alternates"), text: `${path}\n` });
        continue;
      }
      const before = this.bytes;
      if (await this.#list(path, repository, isGit)) trees.push({ kind: "tree", path });
      if (isAroundKept && !this.#aroundKept.has(path)) this.sizes.set(path, this.bytes - before);
    }
    // A copy that its owner cannot write in could be neither installed in nor removed.
    if (trees.length === names?.length && (stats.mode & 0o700) === 0o700 && !isAroundKept) return true;
    this.#entries.push({ kind: "folder", path: folder, stats });
    for (const tree of trees) this.#entries.push(tree);
    return false;
  }

  #isSkipped(path: RawPath): boolean {
    const { omitted, passedOver } = this.rules;
    return omitted.has(path) || passedOver.has(path) || NOT_THE_PROGRAMS.test(basename(path));
  }
}
