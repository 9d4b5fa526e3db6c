import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { copyTrees } from "./copy-trees.js";
import { erase } from "./erase.js";
import { readJsonIfValid, writePrivate } from "./files.js";
import {
  BUILD_CACHE,
  digestOfListing,
  entryAt,
  type FolderEntry,
  type FolderListing,
  folderEntry,
  isBytecode,
  listFolder,
  rawNamesIn,
} from "./folder-listing.js";
import type { Processes } from "./processes.js";
import { bytesOf, type RawPath, toRaw } from "./raw-path.js";

/** A path in a listing has no `.` or `..`, so it cannot lead out of the folder. */
const listedPath = z.string().regex(/^(\/(?!\.\.?(\/|$))[^/]+)*$/);
const storedListing = z.array(z.tuple([listedPath, folderEntry]));

/** An entry that the folder has lost, or holds in another form. */
interface EntryToRestore {
  path: RawPath;
  entry: FolderEntry;
  /** For a file: where the backup has its content, if that is intact. */
  savedFile?: RawPath;
}

/**
 * The backup of a folder of installed packages: its listing and its files. The backup starts as a whole copy, and after
 * the install it is cut down to the files that changed.
 */
export class SavedFolder {
  readonly #listingFile: string;
  /**
   * The whole copy keeps the original's name, such as `node_modules`, so that tools that search for sources skip it.
   */
  readonly #wholeCopy: string;
  /** Holds the earlier content of each changed file, under its digest. */
  readonly #changedFiles: string;

  constructor(
    private readonly backupFolder: string,
    original: string,
  ) {
    this.#listingFile = join(backupFolder, "listing.json");
    this.#wholeCopy = join(backupFolder, "whole", basename(original));
    this.#changedFiles = join(backupFolder, "changed");
  }

  async save(folder: string, processes: Processes): Promise<FolderListing> {
    await mkdir(this.#wholeCopy, { recursive: true, mode: 0o700 });
    const copying = this.#copyContents(toRaw(folder), processes);
    const listing = listFolder(folder);
    // If one fails, the other must have ended before the caller removes the backup.
    await Promise.allSettled([copying, listing]);
    await copying;
    await writePrivate(this.#listingFile, JSON.stringify([...(await listing)]));
    return listing;
  }

  /** Returns the saved listing, or `undefined` if it is missing or does not have this digest. */
  async listing(digest: string): Promise<FolderListing | undefined> {
    const listing = new Map(await readJsonIfValid(this.#listingFile, storedListing));
    return digestOfListing(listing) === digest ? listing : undefined;
  }

  /** Drops the saved files that the folder still has unchanged. A kill at any point loses none of the changed ones. */
  async keepOnlyChanged(before: FolderListing, now: FolderListing): Promise<void> {
    await mkdir(this.#changedFiles, { recursive: true });
    for (const [path, entry] of before) {
      if (entry.kind !== "file" || isDeepStrictEqual(now.get(path), entry)) continue;
      renameSync(bytesOf(toRaw(this.#wholeCopy) + path), join(this.#changedFiles, entry.digest));
    }
    await erase([join(this.backupFolder, "whole")]);
  }

  /**
   * Makes the folder match `before`, and can be repeated after a kill. If the backup lacks a file, nothing is changed.
   */
  putBack(folder: string, before: FolderListing, now: FolderListing): void {
    const toRestore: EntryToRestore[] = [];
    for (const [path, entry] of before) {
      if (isDeepStrictEqual(now.get(path), entry)) continue;
      const savedFile = entry.kind === "file" ? this.#findSavedFile(path, entry.digest) : undefined;
      if (entry.kind === "file" && !savedFile && !isBytecode(path)) return;
      toRestore.push({ path, entry, savedFile });
    }

    const root = toRaw(folder);
    removeChangedEntries(root, before, now);
    for (const each of toRestore) restoreEntry(root, each);
    // Folders get their modes last, since a mode may forbid writing.
    for (const { path, entry } of toRestore.toReversed()) {
      if (entry.kind === "folder") chmodSync(bytesOf(root + path), entry.mode);
    }
  }

  async #copyContents(folder: RawPath, processes: Processes): Promise<void> {
    if (entryAt(folder)?.kind !== "folder") return;
    const names = rawNamesIn(folder).filter((name) => name !== BUILD_CACHE);
    const sources = names.map((name) => join(folder, name));
    await copyTrees(processes, join(this.backupFolder, "copy.sh"), [{ sources, destination: toRaw(this.#wholeCopy) }]);
  }

  #findSavedFile(path: RawPath, digest: string): RawPath | undefined {
    const candidates = [toRaw(join(this.#changedFiles, digest)), toRaw(this.#wholeCopy) + path];
    return candidates.find((candidate) => {
      const found = entryAt(candidate);
      return found?.kind === "file" && found.digest === digest;
    });
  }
}

/** A changed file is removed and not overwritten, since it may be a hard link into a package manager's store. */
function removeChangedEntries(root: RawPath, before: FolderListing, now: FolderListing): void {
  const contentsFirst = [...now].reverse();
  for (const [path, entry] of contentsFirst) {
    const wanted = before.get(path);
    const staysAFolder = entry.kind === "folder" && wanted?.kind === "folder";
    if (staysAFolder || isDeepStrictEqual(entry, wanted)) continue;
    rmSync(bytesOf(root + path), { recursive: true, force: true });
  }
}

function restoreEntry(root: RawPath, { path, entry, savedFile }: EntryToRestore): void {
  const destination = bytesOf(root + path);
  if (entry.kind === "folder") mkdirSync(destination, { recursive: true });
  if (entry.kind === "link") symlinkSync(bytesOf(entry.target), destination);
  if (entry.kind !== "file" || !savedFile) return;
  copyFileSync(bytesOf(savedFile), destination, constants.COPYFILE_FICLONE);
  chmodSync(destination, entry.mode);
  // Python compares a module's modification time with its bytecode, to tell whether that is current.
  const { atime, mtime } = statSync(bytesOf(savedFile));
  utimesSync(destination, atime, mtime);
}
