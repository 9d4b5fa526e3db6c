import { posix } from "node:path";
import { glob } from "tinyglobby";
import { UpgradeError } from "../core/errors.js";
import { PROJECT_FILE_NAMES } from "../project/project-file.js";
import type { Fleet } from "./config/open-fleet.js";

/** Installed packages can ship example projects. */
const INSTALLED = ["**/node_modules/**", "**/site-packages/**"];

/** The folders of the fleet's projects, relative to its root, in order. */
export async function discoverProjects({ root, file }: Fleet): Promise<string[]> {
  const filesIn = (folders: string): string[] => PROJECT_FILE_NAMES.map((name) => posix.join(folders, name));
  const wanted = file.projects.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = file.projects.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const files = await glob((wanted.length > 0 ? wanted : ["**"]).flatMap(filesIn), {
    cwd: root,
    ignore: [...INSTALLED, ...unwanted.map((folders) => posix.join(folders, "**"))],
    expandDirectories: false,
    followSymbolicLinks: false,
  });
  if (files.length > 0) return [...new Set(files.map((path) => posix.dirname(path)))].sort();
  throw new UpgradeError("usage", `No Pulumi project in ${root} matches ${file.projects.join(", ")}.`);
}
