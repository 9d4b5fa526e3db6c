import { lstat, readdir, statfs } from "node:fs/promises";
import { join } from "node:path";
import { ancestorsOf, firstExisting, MEGABYTE } from "./files.js";

export const GIGABYTE = 1024 * MEGABYTE;

export function inUnits(bytes: number): string {
  const rounded = (amount: number): number => Number(amount.toFixed(1));
  return bytes < GIGABYTE ? `${rounded(bytes / MEGABYTE)} MB` : `${rounded(bytes / GIGABYTE)} GB`;
}

/** The free bytes on the disk that a folder is on, or would be made on. `undefined` if the disk does not tell. */
export async function freeBytesAt(folder: string): Promise<number | undefined> {
  const nearest = (await firstExisting(ancestorsOf(folder))) ?? folder;
  const disk = await statfs(nearest).catch(() => undefined);
  // Some network file systems report a disk of no size.
  if (!disk || disk.blocks === 0) return undefined;
  return disk.bavail * disk.bsize;
}

/** The size of all files in a folder, at any depth. Those that cannot be read count as empty. */
export async function bytesInFolder(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  let bytes = 0;
  for (const name of names) {
    const stats = await lstat(join(folder, name)).catch(() => undefined);
    if (stats?.isFile()) bytes += stats.size;
  }
  return bytes;
}
