import { execa } from "execa";

/** Removing a file mostly waits for the disk, so several can wait at once. */
const REMOVERS = 8;
const FILES_PER_REMOVER = 500;

/** In a session of its own, a command is not cut short by Ctrl-C. */
const detached = execa({ detached: true });

/**
 * Removes whole trees, given by absolute paths, and follows no link. Node's own removal takes longer over a tree of
 * packages, and holds up every other file operation meanwhile.
 */
export async function erase(paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  // A program may have left a folder that not even its owner can write in.
  const unlocking = ["-type", "d", "!", "-perm", "-700", "-exec", "chmod", "u+rwx", "{}", ";"];
  await detached("find", [...paths, ...unlocking, "-o", "-type", "f", "-print0"])
    .pipe("xargs", ["-0", "-P", `${REMOVERS}`, "-n", `${FILES_PER_REMOVER}`, "rm", "-f"], { detached: true })
    // The removal below reports what is left.
    .catch(() => {});
  await detached("rm", ["-rf", ...paths]);
}
