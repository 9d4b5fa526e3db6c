import { rm, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import type { Processes } from "./processes.js";
import { bytesOf, type RawPath } from "./raw-path.js";

/** This many paths fit on a command line, even if each has the greatest length. */
const PATHS_PER_CALL = 200;

/**
 * Runs after a failed `cp`. Status 1 comes with an explanation from `cp`, but any other, such as a kill, may be silent.
 */
const NOTE_FAILURE = '{ failed=$?; [ $failed = 1 ] || echo "cp ended with $failed" >&2; }';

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
  const calls = groups.flatMap(callsOfCp);
  if (calls.length === 0) return;
  await writeFile(scriptFile, bytesOf(["failed=0", ...calls, "exit $failed"].join("\n")));
  try {
    await processes.run({ file: "sh", args: [basename(scriptFile)], cwd: dirname(scriptFile), env: { LC_ALL: "C" } });
  } finally {
    await rm(scriptFile);
  }
}

function callsOfCp({ sources, destination }: TreesToCopy): string[] {
  const calls: string[] = [];
  for (let start = 0; start < sources.length; start += PATHS_PER_CALL) {
    const paths = [...sources.slice(start, start + PATHS_PER_CALL), destination];
    calls.push(`cp -RPp ${paths.map(quoteForShell).join(" ")} || ${NOTE_FAILURE}`);
  }
  return calls;
}

function quoteForShell(path: RawPath): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}
