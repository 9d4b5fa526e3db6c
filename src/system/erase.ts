import { execa } from "execa";
import pLimit from "p-limit";
import pRetry from "p-retry";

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
  const { stdout = "" } = await detached("find", [...paths, ...unlocking, "-o", "-type", "f", "-print0"], {
    reject: false,
  });
  // After the last separator there is nothing, or a path that was cut short.
  const files = stdout.split("\0").slice(0, -1);
  const batches = Array.from({ length: Math.floor(files.length / FILES_PER_REMOVER) }, () =>
    files.splice(0, FILES_PER_REMOVER),
  );
  // These give way to a preview that runs meanwhile. The last removal takes what they leave, and reports any failure.
  await pLimit(REMOVERS).map(batches, (batch) =>
    execa("nice", ["-n", "19", "rm", "-f", ...batch], { stdio: "ignore", reject: false }),
  );
  // A remover that was killed is no reason to leave anything behind.
  await pRetry(() => detached("rm", ["-rf", ...paths]), { retries: 1, minTimeout: 0 });
}
