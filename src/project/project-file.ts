import { dirname, join, resolve } from "node:path";
import { ancestorsOf, firstExisting } from "../system/files.js";

/** Of Pulumi.yaml and the stacks' config files, in the order in which Pulumi prefers them. */
export const EXTENSIONS = [".json", ".yaml", ".yml"];
export const PROJECT_FILE_NAMES = EXTENSIONS.map((extension) => `Pulumi${extension}`);

/** Looks in `start` and the folders above it, as Pulumi does. */
export async function findProjectFile(start: string): Promise<string | undefined> {
  return firstExisting(
    ancestorsOf(resolve(start)).flatMap((folder) => PROJECT_FILE_NAMES.map((name) => join(folder, name))),
  );
}

/** For commands that also work outside a project, where `start` itself takes its place. */
export async function projectFolderAround(start: string): Promise<string> {
  const file = await findProjectFile(start);
  return file ? dirname(file) : resolve(start);
}
