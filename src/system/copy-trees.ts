import { lstat, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { IS_MACOS } from "./platform.js";
import type { Processes } from "./processes.js";
import { bytesOf, type RawPath } from "./raw-path.js";

/** This many paths fit on a command line, even if each has the greatest length. */
const PATHS_PER_CALL = 200;

/**
 * Runs after a failed `cp`. Status 1 comes with an explanation from `cp`, but any other, such as a kill, may be silent.
 */
const NOTE_FAILURE = '{ failed=$?; [ $failed = 1 ] || echo "cp ended with $failed" >&2; }';

/**
 * The `cp` of macOS clones files, which takes no time or space, only with `-c`. The script tries the flag on itself
 * first, because a GNU `cp` that comes earlier on PATH rejects it, and older systems fail on a disk that cannot clone.
 */
const TRY_CLONING = 'clone=; if cp -c "./$0" "./$0.clone" 2>/dev/null; then clone=-c; fi; rm -f "./$0.clone"';

/** Files and folders, by absolute path, and the existing folder that they are copied into. */
export interface TreesToCopy {
  sources: readonly RawPath[];
  destination: RawPath;
}

/**
 * Copies files and folders with their modes, times and links. After a failure it copies the rest, and then throws a
 * `CommandError`.
 *
 * It uses `cp`, because Node's own copy takes three times as long. The calls go into a temporary script at
 * `scriptFile`, because Node cannot pass an argument that is not UTF-8. Files are never hard-linked, because programs,
 * package managers and install scripts write in place.
 */
export async function copyTrees(
  processes: Processes,
  scriptFile: string,
  groups: readonly TreesToCopy[],
): Promise<void> {
  const calls: string[] = [];
  for (const group of groups) {
    const mayClone = IS_MACOS && (await isOnOneVolume(group));
    calls.push(...callsOfCp(mayClone ? "cp $clone" : "cp", group));
  }
  if (calls.length === 0) return;
  if (IS_MACOS) calls.unshift(TRY_CLONING);
  await writeFile(scriptFile, bytesOf(["failed=0", ...calls, "exit $failed"].join("\n")));
  try {
    await processes.run({ file: "sh", args: [basename(scriptFile)], cwd: dirname(scriptFile), env: { LC_ALL: "C" } });
  } finally {
    await rm(scriptFile);
  }
}

/** Across volumes, the `cp -c` of older systems fails instead of copying. */
async function isOnOneVolume({ sources, destination }: TreesToCopy): Promise<boolean> {
  try {
    const { dev: volume } = await stat(bytesOf(destination));
    const entries = await Promise.all(sources.map((source) => lstat(bytesOf(source))));
    return entries.every(({ dev }) => dev === volume);
  } catch {
    // The plain `cp` reports a path that cannot be read.
    return false;
  }
}

function callsOfCp(cp: string, { sources, destination }: TreesToCopy): string[] {
  const calls: string[] = [];
  for (let start = 0; start < sources.length; start += PATHS_PER_CALL) {
    const paths = [...sources.slice(start, start + PATHS_PER_CALL), destination];
    calls.push(`${cp} -RPp ${paths.map(quoteForShell).join(" ")} || ${NOTE_FAILURE}`);
  }
  return calls;
}

function quoteForShell(path: RawPath): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}
