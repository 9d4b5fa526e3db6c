import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { ancestorsOf, exists, firstExisting, isWithin, readIfPresent } from "../../../system/files.js";
import type { ChildCommand } from "../../../system/processes.js";
import type { Project } from "../../project.js";
import type { Checkout, Folders } from "../interface.js";
import { directives, replacementsIn } from "./manifest.js";

export const GO_MOD = "go.mod";
export const GO_WORK = "go.work";

export async function locate({ programFolder }: Project): Promise<Folders> {
  const nearest = (from: string, name: string): Promise<string | undefined> =>
    firstExisting(ancestorsOf(from).map((folder) => join(folder, name)));
  const manifest = (await nearest(programFolder, GO_MOD)) ?? join(programFolder, GO_MOD);
  const manifestFolder = dirname(manifest);
  // Go only reads a replacement, so one at an absolute path can stay where it is.
  const replacements = [...replacementsIn((await readIfPresent(manifest)) ?? "").values()]
    .filter((path) => path.startsWith("."))
    .map((path) => resolve(manifestFolder, path));

  const work = await nearest(manifestFolder, GO_WORK);
  const members = work ? await membersOf(work) : [];
  return work && members.includes(manifestFolder)
    ? { manifestFolder, workspaceRoot: dirname(work), localPackages: [...new Set([...members, ...replacements])] }
    : { manifestFolder, workspaceRoot: manifestFolder, localPackages: replacements };
}

async function membersOf(work: string): Promise<string[]> {
  const paths = directives((await readIfPresent(work)) ?? "", "use").map(({ text }) =>
    text.replace(/\s*\/\/.*|"/g, "").trim(),
  );
  return paths.map((path) => resolve(dirname(work), path));
}

/** The module's own Go files. */
export async function sourceFiles({ manifestFolder }: Checkout): Promise<string[]> {
  const ignore = ["**/vendor", "**/testdata", "**/node_modules", "**/_*"];
  const options = { cwd: manifestFolder, absolute: true, followSymbolicLinks: false, ignore };
  const found = await glob(["**/*.go", `*/**/${GO_MOD}`], options);
  const otherModules = found.filter((file) => file.endsWith(GO_MOD)).map(dirname);
  return found.filter((file) => !otherModules.some((folder) => isWithin(folder, file))).sort();
}

/** A `go` command for this module. A GOWORK in the shell would lead a copy back to the original. */
export async function goCommand({ manifestFolder, workspaceRoot }: Checkout, ...args: string[]): Promise<ChildCommand> {
  const work = join(workspaceRoot, GO_WORK);
  return { file: "go", args, cwd: manifestFolder, env: { GOWORK: (await exists(work)) ? work : "off" } };
}
