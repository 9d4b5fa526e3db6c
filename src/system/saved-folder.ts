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
import { parseJson } from "../core/json.js";
import { erase } from "./erase.js";
import { namesIn, readIfPresent, writePrivate } from "./files.js";
import {
  BUILD_CACHE,
  digestOfListing,
  entryAt,
  type FolderEntry,
  folderEntry,
  isBytecode,
  type Listing,
  listFolder,
  pathIn,
} from "./folder-listing.js";
import type { Processes } from "./processes.js";

const storedListing = z.array(z.tuple([z.string().regex(/^(\/(?!\.\.?(\/|$))[^/]+)*$/), folderEntry]));

/** A tree as it was: its listing, and its files. At first those are a whole copy, and later only the ones that changed. */
export class SavedFolder {
  readonly #listingFile: string;
  /** Under the original's name, which tools that search for sources know to pass over. */
  readonly #whole: string;
  /** By digest. */
  readonly #changed: string;

  constructor(
    private readonly place: string,
    original: string,
  ) {
    this.#listingFile = join(place, "listing.json");
    this.#whole = join(place, "whole", basename(original));
    this.#changed = join(place, "changed");
  }

  /** Files are copied, not hard-linked, because package managers and install scripts write in place. */
  async save(folder: string, processes: Processes): Promise<Listing> {
    await mkdir(this.#whole, { recursive: true, mode: 0o700 });
    const isFolder = entryAt(Buffer.from(folder))?.kind === "folder";
    const names = isFolder ? (await namesIn(folder)).filter((name) => name !== BUILD_CACHE) : [];
    const copying =
      names.length > 0 && processes.run({ file: "cp", args: ["-RPp", "--", ...names, this.#whole], cwd: folder });
    const listing = listFolder(folder);
    await Promise.allSettled([copying, listing]);
    await copying;
    await writePrivate(this.#listingFile, JSON.stringify([...(await listing)]));
    return listing;
  }

  /** `undefined` if it is missing or damaged. */
  async listing(digest: string): Promise<Listing | undefined> {
    const listing = new Map(storedListing.safeParse(parseJson((await readIfPresent(this.#listingFile)) ?? "")).data);
    return digestOfListing(listing) === digest ? listing : undefined;
  }

  /** Drops the files that the folder still holds. Cut off at any point, it has lost no other. */
  async keepOnlyChanged(before: Listing, now: Listing): Promise<void> {
    await mkdir(this.#changed, { recursive: true });
    for (const [path, entry] of before) {
      if (entry.kind === "file" && !isDeepStrictEqual(now.get(path), entry))
        renameSync(pathIn(this.#whole, path), join(this.#changed, entry.digest));
    }
    await erase([join(this.place, "whole")]);
  }

  /** Makes the folder match `before`, and can be repeated after a kill. If a saved file is lacking, it changes nothing. */
  putBack(folder: string, before: Listing, now: Listing): void {
    const due = [...before]
      .filter(([path, entry]) => !isDeepStrictEqual(now.get(path), entry))
      .map(([path, entry]) => ({ path, entry, source: this.#sourceOf(path, entry) }));
    if (due.some(({ path, entry, source }) => entry.kind === "file" && !source && !isBytecode(path))) return;

    // Contents before their folders. A file is never written in place, since it may be a link into a manager's store.
    for (const [path, entry] of [...now].reverse()) {
      const wanted = before.get(path);
      const stays = isDeepStrictEqual(entry, wanted) || (entry.kind === "folder" && wanted?.kind === "folder");
      if (!stays) rmSync(pathIn(folder, path), { recursive: true, force: true });
    }
    for (const { path, entry, source } of due) make(pathIn(folder, path), entry, source);
    // Last, since a mode may forbid writing.
    for (const { path, entry } of due.reverse())
      if (entry.kind === "folder") chmodSync(pathIn(folder, path), entry.mode);
  }

  #sourceOf(path: string, entry: FolderEntry): Buffer | undefined {
    if (entry.kind !== "file") return undefined;
    return [Buffer.from(join(this.#changed, entry.digest)), pathIn(this.#whole, path)].find((source) => {
      const found = entryAt(source);
      return found?.kind === "file" && found.digest === entry.digest;
    });
  }
}

function make(path: Buffer, entry: FolderEntry, source: Buffer | undefined): void {
  if (entry.kind === "folder") mkdirSync(path, { recursive: true });
  if (entry.kind === "link") symlinkSync(Buffer.from(entry.target, "latin1"), path);
  if (entry.kind !== "file" || !source) return;
  copyFileSync(source, path, constants.COPYFILE_FICLONE);
  chmodSync(path, entry.mode);
  // Python takes a module's time for its identity.
  const { atime, mtime } = statSync(source);
  utimesSync(path, atime, mtime);
}
