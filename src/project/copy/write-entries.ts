import { chmod, lutimes, mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { groupBy } from "../../core/collections.js";
import { UpgradeError } from "../../core/errors.js";
import { copyTrees } from "../../system/copy-trees.js";
import { CommandError, type Processes } from "../../system/processes.js";
import { bytesOf, type RawPath, toRaw } from "../../system/raw-path.js";
import type { CopyEntry } from "./listing.js";

/**
 * Complaints of `cp` that do not spoil a copy: a file has gone since it was listed, this user cannot read it or set its
 * owner, or it is a socket.
 */
const HARMLESS_COMPLAINTS = [
  /cp: (?!can(not|'t) create).*: (No such file or directory|Not a directory|Permission denied)$/,
  /cp: skipping file .* replaced while being copied$/,
  /cp: (failed to|can't) preserve ownership /,
  /cp: .* is a socket \(not copied\)\.$/,
];

/** Makes each entry at its own absolute path below `copyRoot`. */
export async function writeEntries(
  processes: Processes,
  copyRoot: string,
  entries: readonly CopyEntry[],
): Promise<void> {
  const inCopy = (path: RawPath): Buffer => bytesOf(toRaw(copyRoot) + path);
  const folders = new Set(entries.map(({ kind, path }) => (kind === "folder" ? path : dirname(path))));
  for (const folder of folders) await mkdir(inCopy(folder), { recursive: true });

  const trees = entries.filter(({ kind }) => kind === "tree").map(({ path }) => path);
  await copyReadableTrees(processes, copyRoot, trees);

  for (const entry of entries) {
    if (entry.kind === "link") await symlink(bytesOf(entry.text), inCopy(entry.path));
    if (entry.kind === "file") await writeFile(inCopy(entry.path), bytesOf(entry.text), { mode: entry.stats?.mode });
  }
  // Times are set last, because writing in a folder changes its time.
  for (const entry of entries) {
    if (entry.kind === "tree" || !entry.stats) continue;
    if (entry.kind === "folder") await chmod(inCopy(entry.path), entry.stats.mode | 0o700);
    await lutimes(inCopy(entry.path), entry.stats.atime, entry.stats.mtime);
  }
}

async function copyReadableTrees(processes: Processes, copyRoot: string, trees: readonly RawPath[]): Promise<void> {
  const groups = groupBy(trees, dirname).map((siblings) => ({
    sources: siblings,
    destination: toRaw(copyRoot) + dirname(siblings[0]),
  }));
  try {
    await copyTrees(processes, join(copyRoot, ".upgrade-stack.sh"), groups);
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    const complaints = error.output.stderr.trim().split("\n");
    const fault = complaints.find((line) => !HARMLESS_COMPLAINTS.some((pattern) => pattern.test(line)));
    if (fault === undefined) return;
    throw new UpgradeError("system", `Could not copy the project: ${fault || error.complaint}`);
  }
}
