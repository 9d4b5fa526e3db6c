import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { exists, findUpwards, isWithin, readIfPresent } from "../../../system/files.js";
import type { ChildCommand } from "../../../system/processes.js";
import type { Project } from "../../project.js";
import type { Checkout, Folders } from "../interface.js";
import { directives, replacementsIn } from "./manifest.js";

export const GO_MOD = "go.mod";
export const GO_WORK = "go.work";

export async function locate({ programFolder }: Project): Promise<Folders> {
  const manifest = (await findUpwards(programFolder, [GO_MOD])) ?? join(programFolder, GO_MOD);
  const manifestFolder = dirname(manifest);
  const replacements = await relativeReplacements(manifest);

  const workFile = await findUpwards(manifestFolder, [GO_WORK]);
  const members = workFile ? await membersOf(workFile) : [];
  if (!workFile || !members.includes(manifestFolder)) {
    return { manifestFolder, workspaceRoot: manifestFolder, localPackages: replacements };
  }
  const localPackages = [...new Set([...members, ...replacements])];
  return { manifestFolder, workspaceRoot: dirname(workFile), localPackages };
}

/**
 * The folders that replace modules by a relative path. Go only reads them, so one at an absolute path needs no copy.
 */
async function relativeReplacements(manifest: string): Promise<string[]> {
  const replacements = replacementsIn((await readIfPresent(manifest)) ?? "");
  const relativePaths = [...replacements.values()].filter((path) => path.startsWith("."));
  return relativePaths.map((path) => resolve(dirname(manifest), path));
}

async function membersOf(workFile: string): Promise<string[]> {
  const uses = directives((await readIfPresent(workFile)) ?? "", "use");
  return uses.map(({ text }) => {
    const withoutCommentOrQuotes = text.replace(/\s*\/\/.*|"/g, "").trim();
    return resolve(dirname(workFile), withoutCommentOrQuotes);
  });
}

/** The module's Go files, without those of any module that is nested in it. */
export async function sourceFiles({ manifestFolder }: Checkout): Promise<string[]> {
  const ignore = ["**/vendor", "**/testdata", "**/node_modules", "**/_*"];
  const options = { cwd: manifestFolder, absolute: true, followSymbolicLinks: false, ignore };
  const found = await glob(["**/*.go", `*/**/${GO_MOD}`], options);
  const otherModules = found.filter((file) => file.endsWith(GO_MOD)).map(dirname);
  return found.filter((file) => !otherModules.some((folder) => isWithin(folder, file))).sort();
}

/** A `go` command for this module. It sets GOWORK, because the shell's value would lead a copy back to the original. */
export async function goCommand({ manifestFolder, workspaceRoot }: Checkout, ...args: string[]): Promise<ChildCommand> {
  const workFile = join(workspaceRoot, GO_WORK);
  const env = { GOWORK: (await exists(workFile)) ? workFile : "off" };
  return { file: "go", args, cwd: manifestFolder, env };
}
