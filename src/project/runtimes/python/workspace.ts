import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { ancestorsOf, firstExisting, readSource, unlessMissing } from "../../../system/files.js";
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
  /** The absolute paths of the packages that it gives by path. */
  paths: string[];
  indexUrl?: string;
}

type Layout = Pick<Checkout, "project" | "manifestFolder" | "workspaceRoot">;

export async function locate(project: Project): Promise<Folders> {
  const nearest = async (...names: string[]): Promise<string | undefined> => {
    const folders = ancestorsOf(project.programFolder);
    const file = await firstExisting(folders.flatMap((folder) => names.map((name) => join(folder, name))));
    return file && dirname(file);
  };
  const first = (await nearest(REQUIREMENTS, PYPROJECT)) ?? project.programFolder;
  const uv = await uvWorkspaceOf(first);
  const toolchain = toolchainOf({ project, manifestFolder: first, workspaceRoot: uv.root });
  // For pip, a nearer pyproject.toml only configures other tools.
  const manifestFolder = toolchain === "pip" ? ((await nearest(REQUIREMENTS)) ?? project.programFolder) : first;
  const { root, members } = toolchain === "uv" ? uv : { root: manifestFolder, members: [] };

  const manifests = await manifestsOf({ project, manifestFolder, workspaceRoot: root });
  const shared = root === manifestFolder ? [] : await readPyproject(root);
  const localPackages = [...members];
  for (const path of [...manifests, ...shared].flatMap(({ paths }) => paths))
    if ((await unlessMissing(stat(path)))?.isDirectory() && !localPackages.includes(path)) localPackages.push(path);
  return { manifestFolder, workspaceRoot: root, localPackages };
}

/** As Pulumi chooses: by the project's option, or else by the lockfile. */
export function toolchainOf({ project, manifestFolder, workspaceRoot }: Layout): Toolchain {
  const chosen = project.runtime.options?.toolchain;
  if (chosen === "pip" || chosen === "uv" || chosen === "poetry") return chosen;
  if (existsSync(join(workspaceRoot, "uv.lock"))) return "uv";
  return existsSync(join(manifestFolder, "poetry.lock")) ? "poetry" : "pip";
}

export function manifestsOf(checkout: Layout): Promise<Manifest[]> {
  const { manifestFolder } = checkout;
  return toolchainOf(checkout) === "pip" ? readRequirements(manifestFolder) : readPyproject(manifestFolder);
}

async function uvWorkspaceOf(manifestFolder: string): Promise<{ root: string; members: string[] }> {
  for (const root of ancestorsOf(manifestFolder)) {
    const file = join(root, PYPROJECT);
    const patterns = parsePyproject((await readSource(file)) ?? "", file).members.map((each) => `${each}/${PYPROJECT}`);
    if (patterns.length === 0) continue;
    const members = (await glob(patterns, { cwd: root, absolute: true })).map(dirname).sort();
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

/** requirements.txt, and the files that it includes. */
async function readRequirements(cwd: string): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  const queue = new Map([[join(cwd, REQUIREMENTS), false]]);
  for (const [file, isConstraint] of queue) {
    const text = await readSource(file);
    if (text === undefined) continue;
    const { requirements, includes, paths, indexUrl } = parseRequirements(text);
    for (const include of includes)
      queue.set(resolve(dirname(file), include.path), isConstraint || include.isConstraint);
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
