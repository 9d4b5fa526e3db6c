import { chmod, mkdir, readdir, readlink, realpath, rm, symlink } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { exists, isWithin, namesIn, unlessMissing } from "../system/files.js";
import type { Processes } from "../system/processes.js";

export interface Copying {
  processes: Processes;
  /** Paths of the original have their twins below this folder. */
  copyRoot: string;
  /** Install folders that are being copied, and may not be there yet. */
  underWay: readonly string[];
  omitted?: readonly string[];
}

/**
 * Copies a folder of installed packages. Files are never hard-linked, because install scripts write in place. They keep
 * their times, or Python would compile every module again.
 */
export async function copyPackages(from: string, to: string, copying: Copying): Promise<void> {
  await copyFiles(from, to, copying);
  if (await exists(to)) await redirectLinks(from, to, copying);
}

async function copyFiles(from: string, to: string, copying: Copying): Promise<void> {
  const { processes, omitted = [] } = copying;
  const names = (await namesIn(from)).filter((name) => !omitted.includes(join(from, name)));
  if (names.length === 0) return;
  await mkdir(to, { recursive: true });
  const partial = names.filter((name) => omitted.some((path) => path.startsWith(join(from, name, sep))));
  const whole = names.filter((name) => !partial.includes(name));
  // Node's own copy takes three times as long, and holds up every other file operation meanwhile.
  if (whole.length > 0) await processes.run({ file: "cp", args: ["-RPp", "--", ...whole, to], cwd: from });
  for (const name of partial) await copyFiles(join(from, name), join(to, name), copying);
}

async function redirectLinks(from: string, to: string, copying: Copying): Promise<void> {
  // `cp` keeps a read-only folder so, and the copy could then be neither installed in nor removed.
  await chmod(to, 0o755);
  const entries = (await readdir(to, { withFileTypes: true })).filter((entry) => !entry.isFile());
  const redirections = entries.map(async (entry) => {
    const [original, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) await redirectLinks(original, copy, copying);
    if (!entry.isSymbolicLink()) return;
    await rm(copy);
    // Package managers replace a linked package, but write through a linked scope.
    await (entry.name.startsWith("@") ? copyPackages : linkToTwin)(original, copy, copying);
  });
  await Promise.all(redirections);
}

/** A target that has no twin is linked where it lies. */
async function linkToTwin(original: string, copy: string, { copyRoot, underWay }: Copying): Promise<void> {
  const target = resolve(dirname(original), await readlink(original));
  const twin = join(copyRoot, target);
  if (underWay.some((folder) => isWithin(folder, target)) || (await exists(twin)))
    return symlink(relative(dirname(copy), twin), copy);
  const real = await unlessMissing(realpath(original));
  if (real) await symlink(real, copy);
}
