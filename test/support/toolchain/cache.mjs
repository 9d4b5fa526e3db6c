import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import lockfile from "proper-lockfile";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "upgrade-stack-tests");

/**
 * Returns the cache entry `name`, first making it with `build(folder, scratch)` if need be.
 * An entry appears by rename, so one that exists is whole.
 */
export async function cached(name, build) {
  const entry = join(cache, name);
  if (existsSync(entry)) return entry;

  mkdirSync(cache, { recursive: true });
  const release = await lockfile.lock(entry, {
    realpath: false,
    stale: 60_000,
    retries: { retries: 3600, factor: 1, minTimeout: 1000 },
  });
  const work = `${entry}.partial`;
  try {
    if (existsSync(entry)) return entry;
    console.error(`Installing ${name} into ${cache}`);
    rmSync(work, { recursive: true, force: true });
    const [folder, scratch] = [join(work, "entry"), join(work, "scratch")];
    for (const path of [folder, scratch]) mkdirSync(path, { recursive: true });
    await build(folder, scratch);
    renameSync(folder, entry);
    return entry;
  } finally {
    rmSync(work, { recursive: true, force: true });
    await release();
  }
}

/** The folder on PATH that holds `command`, if any. */
export function folderOnPath(command) {
  return (process.env.PATH ?? "").split(delimiter).find((folder) => folder && existsSync(join(folder, command)));
}

export function need(command, purpose) {
  if (!folderOnPath(command)) throw new Error(`\`${command}\` must be on PATH to install ${purpose}.`);
}
