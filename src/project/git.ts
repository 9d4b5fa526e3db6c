import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UpgradeError } from "../core/errors.js";
import { ancestorsOf, firstExisting } from "../system/files.js";
import { CommandError } from "../system/processes.js";
import type { Site } from "./runtime.js";

export async function repositoryRoot(folder: string): Promise<string | undefined> {
  const marker = await firstExisting(ancestorsOf(folder).map((each) => join(each, ".git")));
  return marker && dirname(marker);
}

/** The id of the commit that a ref names. */
export async function resolveRef({ processes, project }: Site, ref: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`];
  try {
    return (await processes.run({ file: "git", args, cwd: project.folder })).stdout.trim();
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    throw new UpgradeError(
      "usage",
      `${JSON.stringify(ref)} is not a commit here: ${error.complaint}`,
      "A shallow clone may need `git fetch` first.",
    );
  }
}

/** Writes a commit's files under `destination`, at their own absolute paths. The repository is only read. */
export async function checkOut(site: Site, ref: string, destination: string): Promise<void> {
  const commit = await resolveRef(site, ref);
  const cwd = (await repositoryRoot(site.project.folder)) ?? site.project.folder;
  const tree = join(destination, cwd);
  await mkdir(tree, { recursive: true });
  const env = { GIT_INDEX_FILE: join(destination, ".index") };
  await site.processes.run({ file: "git", args: ["read-tree", commit], cwd, env });
  await site.processes.run({ file: "git", args: ["checkout-index", "--all", `--prefix=${tree}/`], cwd, env });
}
