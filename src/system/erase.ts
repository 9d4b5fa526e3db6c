import { chmod, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "./files.js";
import { bytesOf, RAW, type RawPath, toRaw } from "./raw-path.js";

/** Removes files and whole folders, and follows no link. If one cannot be removed, the others still are. */
export async function erase(paths: readonly string[]): Promise<void> {
  const removals = paths.map(eraseTree);
  await Promise.allSettled(removals);
  await Promise.all(removals);
}

async function eraseTree(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  try {
    await remove();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EACCES") throw error;
    await makeFoldersWritable(toRaw(path));
    await remove();
  }
}

/**
 * Not even its owner can empty a read-only folder. Go makes its module cache of such folders, and a backup of installed
 * packages keeps any that the original has.
 */
async function makeFoldersWritable(path: RawPath): Promise<void> {
  // Parts of the removal that failed may still be running, so any path can vanish.
  const stats = await unlessMissing(lstat(bytesOf(path)));
  if (!stats?.isDirectory()) return;
  await unlessMissing(chmod(bytesOf(path), stats.mode | 0o700));
  const names = (await unlessMissing(readdir(bytesOf(path), RAW))) ?? [];
  for (const name of names) await makeFoldersWritable(join(path, name));
}
