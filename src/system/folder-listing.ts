import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { setImmediate as pause } from "node:timers/promises";
import * as z from "zod";
import { MEGABYTE } from "./files.js";

export const folderEntry = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("folder"), mode: z.int() }),
  z.object({ kind: z.literal("file"), mode: z.int(), digest: z.string().regex(/^[0-9a-f]{64}$/) }),
  z.object({ kind: z.literal("link"), target: z.string() }),
]);

export type FolderEntry = z.output<typeof folderEntry>;

/**
 * All that a tree holds, each folder before its contents. The root is `""`, and other paths start with a slash. Paths
 * and targets are bytes as Latin-1, since a name need not be UTF-8.
 */
export type Listing = ReadonlyMap<string, FolderEntry>;

/** Build tools keep gigabytes here, and no package manager touches it. */
export const BUILD_CACHE = ".cache";

/** Reading is synchronous, which is several times faster over small files, so others get a turn this often. */
const SLICE_MS = 20;

export function pathIn(root: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(root), Buffer.from(path, "latin1")]);
}

/** Follows no link, not even at the root. It is empty if nothing is there. */
export async function listFolder(root: string): Promise<Listing> {
  const listing = new Map<string, FolderEntry>();
  let pausedAt = performance.now();
  const paths = [""];
  for (const path of paths) {
    const entry = path === `/${BUILD_CACHE}` ? undefined : entryAt(pathIn(root, path));
    if (entry) listing.set(path, entry);
    if (entry?.kind === "folder")
      for (const name of readdirSync(pathIn(root, path), "latin1").sort()) paths.push(`${path}/${name}`);
    if (performance.now() - pausedAt > SLICE_MS) pausedAt = await pause().then(() => performance.now());
  }
  return listing;
}

export function entryAt(path: Buffer): FolderEntry | undefined {
  const details = lstatSync(path, { throwIfNoEntry: false });
  const mode = (details?.mode ?? 0) & 0o7777;
  if (details?.isSymbolicLink()) return { kind: "link", target: readlinkSync(path, "latin1") };
  if (details?.isDirectory()) return { kind: "folder", mode };
  return details?.isFile() ? { kind: "file", mode, digest: digestOfFile(path) } : undefined;
}

const chunk = Buffer.allocUnsafe(MEGABYTE);

function digestOfFile(path: Buffer): string {
  const hash = createHash("sha256");
  const descriptor = openSync(path, "r");
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}

/** Python writes these whenever it runs, so they say nothing about what is installed. */
export function isBytecode(path: string): boolean {
  return /\/__pycache__(\/|$)/.test(path);
}

export function digestOfListing(listing: Listing): string {
  const hash = createHash("sha256");
  for (const item of listing) if (!isBytecode(item[0])) hash.update(JSON.stringify(item));
  return hash.digest("hex");
}
