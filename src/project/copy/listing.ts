import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { ancestorsOf } from "../../system/files.js";
import { bytesOf, RAW, type RawPath } from "../../system/raw-path.js";
import { isGitFolder, isNeedlessInCopy, mayBePointer, pointerIn, withWorktreeBelow } from "./git-folders.js";
import { ifReadable, linkTarget, resolveLinks } from "./resolve-links.js";

/**
 * How one path of the original gets into the copy. A `tree` is copied as it is, with all its contents. A `folder` is
 * made empty, since its contents have entries of their own. A `link` or a `file` is made with a new target or new
 * content.
 */
export type CopyEntry = { path: RawPath } & (
  | { kind: "tree" }
  | { kind: "folder"; stats: Stats }
  | { kind: "link" | "file"; text: string; stats?: Stats }
);

export interface ListingRules {
  copyRoot: RawPath;
  /**
   * The nearest path in `kept` or `omitted`, at or above a path, decides whether it is copied. In a tie, `kept` wins.
   */
  kept: ReadonlySet<RawPath>;
  omitted: ReadonlySet<RawPath>;
  /** Folders of Pulumi and of this tool. A walk does not enter them, but a link into one is still followed. */
  passedOver: ReadonlySet<RawPath>;
  /**
   * True for the home folder, `/tmp` and the like. A link to such a folder does not bring its contents into the copy.
   */
  isShared(folder: RawPath): boolean;
  /** Once the listing has passed `bytes`, it reads `morePaths` further paths and stops. */
  limit: { bytes: number; morePaths: number };
  throwIfStopped(): void;
}

/** The state of a file backend, which Pulumi keeps out of archives too, and this tool's runs, lock and drafts. */
const NEVER_COPIED = /^\.(pulumi|upgrade-stack(\..*)?)$/;
const KERNEL_FILES = /^\/(proc|sys|dev(?!\/shm))\//;
const BLOCK_BYTES = 4096;
const PATHS_BETWEEN_YIELDS = 1000;

/**
 * Whose git repository a path belongs to. The copy of the project's repository reads git's objects from the original.
 * Any other repository is copied whole, because the program may put it in an archive.
 */
type RepositoryOwner = "project" | "other";

/** Works out what a copy must hold: the paths given to `add`, and all that their links lead to. It writes nothing. */
export class CopyListing {
  bytes = 0;
  /**
   * For naming a copy's largest parts: the size of each added path, and of each entry in a folder at or above a kept
   * one.
   */
  readonly sizes = new Map<RawPath, number>();
  /** The links whose targets are not copied, because those are shared folders. */
  readonly unfollowedLinks: RawPath[] = [];
  #pathsPastLimit = 0;
  readonly #entries: CopyEntry[] = [];
  readonly #listed = new Set<RawPath>();
  readonly #addedSteps = new Set<RawPath>();
  readonly #pending: { path: RawPath; owner: RepositoryOwner }[] = [];
  readonly #keptAndAbove: ReadonlySet<RawPath>;

  constructor(private readonly rules: ListingRules) {
    this.#keptAndAbove = new Set([...rules.kept].flatMap(ancestorsOf));
  }

  get isComplete(): boolean {
    return this.#pathsPastLimit <= this.rules.limit.morePaths;
  }

  isOmitted(path: RawPath): boolean {
    const { kept, omitted } = this.rules;
    const nearest = ancestorsOf(path).find((each) => kept.has(each) || omitted.has(each));
    return nearest !== undefined && !kept.has(nearest);
  }

  /** Whether the copy lacks a path because the walk skipped it, or skipped a folder above it. */
  isLeftOut(path: RawPath): boolean {
    if (this.#listed.has(path) || path === sep) return false;
    return this.#isSkipped(path) || this.isLeftOut(dirname(path));
  }

  /**
   * Adds the file or folder that `path` leads to from `folder`. Returns the path to use in its place within the copy,
   * which differs if `path` would lead out of the copy.
   */
  add(folder: RawPath, path: RawPath, owner: RepositoryOwner = "other"): RawPath {
    const { steps, end, climbsAboveRoot } = resolveLinks(folder, path);
    // The kernel's files cannot be copied, so the copy uses the real ones.
    if (steps.some((step) => KERNEL_FILES.test(step))) return isAbsolute(path) ? path : `${folder}${sep}${path}`;
    for (const step of steps) this.#addStep(step);
    if (!this.rules.isShared(end) && !this.isOmitted(end)) this.#pending.push({ path: end, owner });
    return this.#redirected(climbsAboveRoot ? end : path);
  }

  /** Walks the paths that were added since the last call, and returns their entries. */
  async read(): Promise<CopyEntry[]> {
    for (const { path, owner } of this.#pending) {
      const bytesBefore = this.bytes;
      const isCopiedAsItIs = await this.#list(path, owner);
      if (isCopiedAsItIs) this.#entries.push({ kind: "tree", path });
      if (this.bytes > bytesBefore && !this.#keptAndAbove.has(path)) this.sizes.set(path, this.bytes - bytesBefore);
    }
    this.#pending.length = 0;
    return this.#entries.splice(0);
  }

  #redirected(path: RawPath): RawPath {
    return isAbsolute(path) ? this.rules.copyRoot + path : path;
  }

  /**
   * Adds a link or a folder that an added path goes through. The path resolves in the copy only if each of those exists
   * there, but it does not need the other contents of such a folder.
   */
  #addStep(path: RawPath): void {
    if (this.#listed.has(path) || this.#addedSteps.has(path)) return;
    this.#addedSteps.add(path);
    if (this.isOmitted(path)) return;
    const stats = ifReadable(() => lstatSync(bytesOf(path)));
    if (stats?.isSymbolicLink()) this.#pending.push({ path, owner: "other" });
    if (stats?.isDirectory() && path !== sep) this.#entries.push({ kind: "folder", path, stats });
  }

  /**
   * Returns true if the path can be copied as it is, and leaves its entry to the caller, which may be able to copy the
   * whole parent folder. Otherwise it adds the entries that the path needs, if any.
   */
  async #list(path: RawPath, ownerOfParent: RepositoryOwner, isInGitFolder = false): Promise<boolean> {
    if (this.#listed.has(path) || !this.isComplete) return false;
    this.#listed.add(path);
    if (this.bytes > this.rules.limit.bytes) this.#pathsPastLimit++;
    // The walk uses synchronous calls, which are several times as fast, so it must yield to other work now and then.
    if (this.#listed.size % PATHS_BETWEEN_YIELDS === 0) {
      await setImmediate();
      this.rules.throwIfStopped();
    }

    const stats = ifReadable(() => lstatSync(bytesOf(path)));
    if (!stats) return false;
    const isGitOfProject = basename(path) === ".git" && this.#keptAndAbove.has(dirname(path));
    const owner = isGitOfProject ? "project" : ownerOfParent;
    if (stats.isSymbolicLink()) return this.#listLink(path, stats, owner);
    this.bytes += Math.ceil(stats.size / BLOCK_BYTES) * BLOCK_BYTES;
    if (stats.isDirectory()) return this.#listFolder(path, stats, owner);
    if (stats.isFile()) return this.#listFile(path, stats, isInGitFolder);
    return false;
  }

  #listLink(path: RawPath, stats: Stats, owner: RepositoryOwner): boolean {
    const target = linkTarget(path);
    if (target === undefined) return false;
    const targetInCopy = this.add(dirname(path), target, owner);
    if (this.rules.isShared(resolveLinks(dirname(path), target).end)) this.unfollowedLinks.push(path);
    if (targetInCopy === target) return true;
    this.#entries.push({ kind: "link", path, text: targetInCopy, stats });
    return false;
  }

  /** A file is copied as it is, unless git keeps a path in it that would lead back to the original. */
  #listFile(path: RawPath, stats: Stats, isInGitFolder: boolean): boolean {
    const isGitConfig = isInGitFolder && /^config(\.worktree)?$/.test(basename(path));
    if (!isGitConfig && !mayBePointer(path, isInGitFolder)) return true;
    const text = ifReadable(() => readFileSync(bytesOf(path), RAW));
    if (text === undefined) return false;
    const textInCopy = isGitConfig ? withWorktreeBelow(this.rules.copyRoot, text) : this.#redirectedPointer(path, text);
    if (textInCopy === text) return true;
    this.#entries.push({ kind: "file", path, text: textInCopy, stats });
    return false;
  }

  #redirectedPointer(file: RawPath, text: string): string {
    const pointer = pointerIn(file, text);
    if (!pointer) return text;
    const path = pointer.isNeeded ? this.add(dirname(file), pointer.path, "project") : this.#redirected(pointer.path);
    return path === pointer.path ? text : `${pointer.prefix}${path}\n`;
  }

  async #listFolder(folder: RawPath, stats: Stats, owner: RepositoryOwner): Promise<boolean> {
    const names = ifReadable(() => readdirSync(bytesOf(folder), RAW));
    const isGit = isGitFolder(names ?? []);
    const isGitOfProject = isGit && owner === "project";
    const isKeptOrAbove = this.#keptAndAbove.has(folder);
    const copiedAsTheyAre: RawPath[] = [];
    for (const name of names ?? []) {
      const path = join(folder, name);
      if (this.#isSkipped(path)) continue;
      if (isGitOfProject && isNeedlessInCopy(name)) continue;
      if (isGitOfProject && name === "objects") {
        // This file has git read the original's objects, and write new ones only in the copy.
        this.#entries.push({ kind: "file", path: join(path, "info", "alternates"), text: `${path}\n` });
        continue;
      }
      const bytesBefore = this.bytes;
      if (await this.#list(path, owner, isGit)) copiedAsTheyAre.push(path);
      if (isKeptOrAbove && !this.#keptAndAbove.has(path)) this.sizes.set(path, this.bytes - bytesBefore);
    }
    // A read-only folder is made anew and writable, because an install may have to write in it.
    const isWritable = (stats.mode & 0o700) === 0o700;
    if (copiedAsTheyAre.length === names?.length && isWritable && !isKeptOrAbove) return true;
    this.#entries.push({ kind: "folder", path: folder, stats });
    for (const path of copiedAsTheyAre) this.#entries.push({ kind: "tree", path });
    return false;
  }

  #isSkipped(path: RawPath): boolean {
    const { omitted, passedOver } = this.rules;
    return omitted.has(path) || passedOver.has(path) || NEVER_COPIED.test(basename(path));
  }
}
