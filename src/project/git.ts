import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unlessInterrupted, usageError } from "../core/errors.js";
import { findUpwards } from "../system/files.js";
import { CommandError } from "../system/processes.js";
import type { Checkout } from "./runtimes/interface.js";

export async function repositoryRoot(folder: string): Promise<string | undefined> {
  const marker = await findUpwards(folder, [".git"]);
  return marker && dirname(marker);
}

/** The repository around a folder or, if that is a submodule, the outermost one that it is part of. */
export async function superprojectRoot(folder: string): Promise<string | undefined> {
  const root = await repositoryRoot(folder);
  if (!root || root === dirname(root)) return root;
  const pointer = await readFile(join(root, ".git"), "utf8").catch(() => "");
  const isSubmodule = /^gitdir: .*\/modules\//.test(pointer);
  if (!isSubmodule) return root;
  return (await superprojectRoot(dirname(root))) ?? root;
}

/** Runs a git command that only reads. Returns its output, or `undefined` if it fails or git is not installed. */
export function askGit({ processes, project }: Checkout, ...args: string[]): Promise<string | undefined> {
  return processes.run({ file: "git", args, cwd: project.folder }).then(
    ({ stdout }) => stdout,
    unlessInterrupted(() => undefined),
  );
}

/** The id of the commit that a ref names. */
export async function resolveRef({ processes, project }: Checkout, ref: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`];
  try {
    const { stdout } = await processes.run({ file: "git", args, cwd: project.folder });
    return stdout.trim();
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    throw usageError(
      `${JSON.stringify(ref)} is not a commit here: ${error.complaint}`,
      "A shallow clone may need `git fetch` first.",
    );
  }
}
