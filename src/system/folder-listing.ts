import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import * as z from "zod";
import { MEGABYTE } from "./files.js";
import { bytesOf, RAW, type RawPath, toRaw } from "./raw-path.js";

export const folderEntry = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("folder"), mode: z.int() }),
  z.object({ kind: z.literal("file"), mode: z.int(), digest: z.string().regex(/^[0-9a-f]{64}$/) }),
  z.object({ kind: z.literal("link"), target: z.string() }),
]);

/** The target of a link is a `RawPath`. */
export type FolderEntry = z.output<typeof folderEntry>;

/**
 * Everything in a folder, at any depth, with each folder before its contents. The folder itself has the path `""`, and
 * the other paths start with a slash.
 */
export type FolderListing = ReadonlyMap<RawPath, FolderEntry>;

/** Listings and backups leave this folder out. Build tools keep gigabytes in it, and no package manager touches it. */
export const BUILD_CACHE = ".cache";

/** Synchronous reads are several times faster over small files, so a listing blocks, and yields after this long. */
const MAX_BLOCKING_MS = 20;

/** Follows no link, not even if `root` is one. The listing is empty if `root` does not exist. */
export async function listFolder(root: string): Promise<FolderListing> {
  const rawRoot = toRaw(root);
  const listing = new Map<RawPath, FolderEntry>();
  let yieldedAt = performance.now();
  const queue: RawPath[] = [""];
  for (const path of queue) {
    if (path === `/${BUILD_CACHE}`) continue;
    const entry = entryAt(rawRoot + path);
    if (entry) listing.set(path, entry);
    if (entry?.kind === "folder") {
      for (const name of rawNamesIn(rawRoot + path)) queue.push(`${path}/${name}`);
    }
    if (performance.now() - yieldedAt > MAX_BLOCKING_MS) {
      await setImmediate();
      yieldedAt = performance.now();
    }
  }
  return listing;
}

export function rawNamesIn(folder: RawPath): RawPath[] {
  return readdirSync(bytesOf(folder), RAW).sort();
}

/** Returns `undefined` for a path that is missing, or is a special file such as a socket. */
export function entryAt(path: RawPath): FolderEntry | undefined {
  const stats = lstatSync(bytesOf(path), { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(bytesOf(path), RAW) };
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory()) return { kind: "folder", mode };
  if (stats.isFile()) return { kind: "file", mode, digest: digestOfFile(path) };
  return undefined;
}

const chunk = Buffer.allocUnsafe(MEGABYTE);

function digestOfFile(path: RawPath): string {
  const hash = createHash("sha256");
  const descriptor = openSync(bytesOf(path), "r");
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, size));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}

/** Python writes bytecode whenever it runs, so those files say nothing about what is installed. */
export function isBytecode(path: RawPath): boolean {
  return /\/__pycache__(\/|$)/.test(path);
}

export function digestOfListing(listing: FolderListing): string {
  const hash = createHash("sha256");
  for (const [path, entry] of listing) {
    if (!isBytecode(path)) hash.update(JSON.stringify([path, entry]));
  }
  return hash.digest("hex");
}
