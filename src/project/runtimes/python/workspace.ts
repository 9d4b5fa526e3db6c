import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { ancestorsOf, findUpwards, isFolder, readSource } from "../../../system/files.js";
import type { Project } from "../../project.js";
import type { Checkout, Folders } from "../interface.js";
import type { Requirement } from "./manifest.js";
import { PYPROJECT, parsePyproject } from "./pyproject.js";
import { parseRequirements, REQUIREMENTS } from "./requirements.js";

export type Toolchain = "pip" | "uv" | "poetry";

/** A file that declares dependencies, as it was read. */
export interface Manifest {
  file: string;
  text: string;
  requirements: Requirement[];
  /** The absolute paths of the packages that are given by path. */
  paths: string[];
  indexUrl?: string;
}

type PythonProjectFolders = Pick<Checkout, "project" | "manifestFolder" | "workspaceRoot">;

export async function locate(project: Project): Promise<Folders> {
  const { manifestFolder, workspaceRoot, members } = await findWorkspace(project);
  const manifests = await manifestsOf({ project, manifestFolder, workspaceRoot });
  if (workspaceRoot !== manifestFolder) manifests.push(...(await readPyproject(workspaceRoot)));
  const localPackages = [...members];
  for (const path of manifests.flatMap(({ paths }) => paths)) {
    if ((await isFolder(path)) && !localPackages.includes(path)) localPackages.push(path);
  }
  return { manifestFolder, workspaceRoot, localPackages };
}

/** Only uv has workspaces. With the other toolchains, the manifest's folder is the root. */
async function findWorkspace(project: Project): Promise<Omit<Folders, "localPackages"> & { members: string[] }> {
  const nearest = await nearestFolderWith(project, [REQUIREMENTS, PYPROJECT]);
  const { root, members } = await uvWorkspaceOf(nearest);
  const toolchain = toolchainOf({ project, manifestFolder: nearest, workspaceRoot: root });
  if (toolchain === "uv") return { manifestFolder: nearest, workspaceRoot: root, members };
  // For pip, a nearer pyproject.toml only configures other tools.
  const manifestFolder = toolchain === "pip" ? await nearestFolderWith(project, [REQUIREMENTS]) : nearest;
  return { manifestFolder, workspaceRoot: manifestFolder, members: [] };
}

/** Returns the program's own folder if no folder at or above it has one of the files. */
async function nearestFolderWith({ programFolder }: Project, names: readonly string[]): Promise<string> {
  const file = await findUpwards(programFolder, names);
  return file ? dirname(file) : programFolder;
}

/** Chooses the toolchain as Pulumi does: by the project's option, or else by the lockfile. */
export function toolchainOf({ project, manifestFolder, workspaceRoot }: PythonProjectFolders): Toolchain {
  const chosen = project.runtime.options?.toolchain;
  if (chosen === "pip" || chosen === "uv" || chosen === "poetry") return chosen;
  if (existsSync(join(workspaceRoot, "uv.lock"))) return "uv";
  return existsSync(join(manifestFolder, "poetry.lock")) ? "poetry" : "pip";
}

export function manifestsOf(checkout: PythonProjectFolders): Promise<Manifest[]> {
  const { manifestFolder } = checkout;
  return toolchainOf(checkout) === "pip" ? readRequirements(manifestFolder) : readPyproject(manifestFolder);
}

async function uvWorkspaceOf(manifestFolder: string): Promise<{ root: string; members: string[] }> {
  for (const root of ancestorsOf(manifestFolder)) {
    const file = join(root, PYPROJECT);
    const pyproject = parsePyproject((await readSource(file)) ?? "", file);
    const patterns = pyproject.members.map((pattern) => `${pattern}/${PYPROJECT}`);
    if (patterns.length === 0) continue;
    const memberFiles = await glob(patterns, { cwd: root, absolute: true });
    const members = memberFiles.map(dirname).sort();
    if (root === manifestFolder || members.includes(manifestFolder)) return { root, members };
  }
  return { root: manifestFolder, members: [] };
}

async function readPyproject(folder: string): Promise<Manifest[]> {
  const file = join(folder, PYPROJECT);
  const text = await readSource(file);
  if (text === undefined) return [];
  const { requirements, paths } = parsePyproject(text, file);
  return [{ file, text, requirements, paths: paths.map((path) => resolve(folder, path)) }];
}

/** Reads requirements.txt, and the files that it includes. */
async function readRequirements(cwd: string): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  // A map's loop also visits what is added to it, and each key only once, so a cycle of includes ends.
  const filesToRead = new Map([[join(cwd, REQUIREMENTS), { isConstraint: false }]]);
  for (const [file, { isConstraint }] of filesToRead) {
    const text = await readSource(file);
    if (text === undefined) continue;
    const { requirements, includes, paths, indexUrl } = parseRequirements(text);
    for (const include of includes) {
      filesToRead.set(resolve(dirname(file), include.path), { isConstraint: isConstraint || include.isConstraint });
    }
    manifests.push({
      file,
      text,
      requirements: requirements.map((requirement) => ({ ...requirement, isConstraint })),
      paths: paths.map((path) => resolve(cwd, path)),
      indexUrl,
    });
  }
  return manifests;
}
