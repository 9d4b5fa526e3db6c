import { chmod, lutimes, mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { groupBy } from "../../core/collections.js";
import { UpgradeError } from "../../core/errors.js";
import { CommandError, type Processes } from "../../system/processes.js";
import type { Entry } from "./listing.js";
import { bytesOf, type RawPath, toRaw } from "./raw-path.js";

/** Even paths of the greatest length then fit on a command line. */
const PATHS_PER_CALL = 200;

/** What `cp` says of a file that has gone since it was listed, that this user cannot read, or cannot give away. */
const HARMLESS = [
  /cp: (?!can(not|'t) create).*: (No such file or directory|Not a directory|Permission denied)$/,
  /cp: skipping file .* replaced while being copied$/,
  /cp: (failed to|can't) preserve ownership /,
  /cp: .* is a socket \(not copied\)\.$/,
];

/** Makes each entry at its own absolute path below `copyRoot`. */
export async function writeEntries(processes: Processes, copyRoot: string, entries: readonly Entry[]): Promise<void> {
  const inCopy = (path: RawPath): Buffer => bytesOf(toRaw(copyRoot) + path);
  const folders = new Set(entries.map(({ kind, path }) => (kind === "folder" ? path : dirname(path))));
  for (const folder of folders) await mkdir(inCopy(folder), { recursive: true });
  const trees = entries.filter(({ kind }) => kind === "tree").map(({ path }) => path);
  if (trees.length > 0) await copyTrees(processes, copyRoot, trees);

  for (const entry of entries) {
    if (entry.kind === "link") await symlink(bytesOf(entry.text), inCopy(entry.path));
    if (entry.kind === "file") await writeFile(inCopy(entry.path), bytesOf(entry.text), { mode: entry.stats?.mode });
  }
  for (const entry of entries) {
    if (entry.kind === "tree" || !entry.stats) continue;
    if (entry.kind === "folder") await chmod(inCopy(entry.path), entry.stats.mode | 0o700);
    await lutimes(inCopy(entry.path), entry.stats.atime, entry.stats.mtime);
  }
}

/**
 * Node's own copy takes three times as long as `cp`, and a script can name files that are not UTF-8, as Node's arguments
 * cannot. Files are cloned or copied but never hard-linked, because programs and install scripts write in place.
 */
async function copyTrees(processes: Processes, copyRoot: string, trees: readonly RawPath[]): Promise<void> {
  const quoted = (path: RawPath): string => `'${path.replaceAll("'", "'\\''")}'`;
  const calls = groupBy(trees, dirname).flatMap((paths) => {
    const destination = quoted(toRaw(copyRoot) + dirname(paths[0]));
    return Array.from({ length: Math.ceil(paths.length / PATHS_PER_CALL) }, (_, index) => {
      const sources = paths.slice(index * PATHS_PER_CALL, (index + 1) * PATHS_PER_CALL).map(quoted);
      return `cp -RPp ${sources.join(" ")} ${destination} || { failed=$?; [ $failed = 1 ] || echo "cp ended with $failed" >&2; }`;
    });
  });
  const script = join(copyRoot, ".upgrade-stack.sh");
  await writeFile(script, bytesOf(["failed=0", ...calls, "exit $failed"].join("\n")));
  try {
    await processes.run({ file: "sh", args: [basename(script)], cwd: copyRoot, env: { LC_ALL: "C" } });
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    const lines = error.output.stderr.trim().split("\n");
    const fault = lines.find((line) => !HARMLESS.some((pattern) => pattern.test(line)));
    if (fault !== undefined)
      throw new UpgradeError("system", `Could not copy the project: ${fault || error.complaint}`);
  } finally {
    await rm(script);
  }
}
