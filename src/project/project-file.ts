import { dirname, resolve } from "node:path";
import { findUpwards } from "../system/files.js";

/** The extensions of Pulumi.yaml and the stacks' config files, in the order in which Pulumi prefers them. */
export const EXTENSIONS = [".json", ".yaml", ".yml"];
export const PROJECT_FILE_NAMES = EXTENSIONS.map((extension) => `Pulumi${extension}`);

/** Looks in `start` and the folders above it, as Pulumi does. */
export async function findProjectFile(start: string): Promise<string | undefined> {
  return findUpwards(resolve(start), PROJECT_FILE_NAMES);
}

/** The folder of the project around `start`, or `start` itself for a command that is run outside any project. */
export async function projectFolderAround(start: string): Promise<string> {
  const file = await findProjectFile(start);
  return file ? dirname(file) : resolve(start);
}
