// Small real file systems, which can be filled. Mounting takes the private namespace that `run.mjs` enters.
import { execFileSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const BALLAST = "ballast";

/** The project, the temporary folder and the backend each get a disk. Returns the function that takes them away. */
export function mountDisks({ dir, tmp, backend }) {
  const folders = [dir, tmp, backend];
  for (const folder of folders) execFileSync("mount", ["-t", "tmpfs", "-o", "size=32m", "tmpfs", folder]);
  return () => execFileSync("umount", ["--lazy", ...folders]);
}

/** Returns the function that frees the space again. */
export function fillDisk(folder, bytesLeft) {
  const { bavail, bsize } = statfsSync(folder);
  const file = join(folder, BALLAST);
  try {
    writeFileSync(file, Buffer.alloc(Math.max(bavail * bsize - bytesLeft, 0)));
  } catch (error) {
    if (error.code !== "ENOSPC") throw error;
  }
  return () => rmSync(file);
}
