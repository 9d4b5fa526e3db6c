// A project's neighbours are the other Pulumi projects and local packages that share its lockfile or an included file.
// An upgrade of the project can move their SDKs too.

import { relative } from "node:path";
import { glob } from "tinyglobby";
import { UpgradeError } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import { ancestorsOf, isWithin } from "../../system/files.js";
import { type Project, readProject } from "../project.js";
import { PROJECT_FILE_NAMES } from "../project-file.js";
import type { Checkout, Dependency, Runtime } from "./interface.js";

/** An SDK as the neighbour in `folder` resolves it. */
interface NeighbourSdk extends Dependency {
  folder: string;
}

/** Runs `edit`, and adds a notice for each SDK of a neighbour that it moves. */
export async function namingMovedNeighbours(
  checkout: Checkout,
  runtime: Runtime,
  edit: () => Promise<Notice[]>,
): Promise<Notice[]> {
  const before = await sdksOfNeighbours(checkout, runtime);
  const notices = [...(await edit())];
  if (before.length === 0) return notices;

  for (const { folder, packageName, version } of await sdksOfNeighbours(checkout, runtime)) {
    const from = before.find((sdk) => sdk.folder === folder && sdk.packageName === packageName)?.version;
    if (!from || !version || from === version) continue;
    const message = `${relative(checkout.project.folder, folder)} shares this project's dependencies, and moves from ${packageName} ${from} to ${version} too. Upgrade its stacks before its next \`pulumi up\`.`;
    notices.push({ kind: "project", message });
  }
  return notices;
}

/** A neighbour whose files cannot be read is skipped, since it is no concern of this upgrade. */
async function sdksOfNeighbours(checkout: Checkout, runtime: Runtime): Promise<NeighbourSdk[]> {
  // A file that is included from outside the workspace may be included by others as well.
  const files = await runtime.files(checkout);
  const outsideFiles = files.filter((file) => !isWithin(checkout.workspaceRoot, file));
  const projects = await otherProjectsAround(checkout, outsideFiles);

  const sdksOf = async (project: Project): Promise<NeighbourSdk[]> => {
    try {
      const folders = await runtime.locate(project);
      const mayShare = folders.workspaceRoot === checkout.workspaceRoot || outsideFiles.length > 0;
      if (!mayShare) return [];
      const dependencies = await runtime.dependencies({ ...checkout, ...folders, project });
      return dependencies.map((dependency) => ({ ...dependency, folder: project.folder }));
    } catch (error) {
      if (isBadInput(error)) return [];
      throw error;
    }
  };

  const sdks: NeighbourSdk[] = [];
  for (const project of projects) sdks.push(...(await sdksOf(project)));
  for (const folder of librariesOf(checkout, projects)) {
    const resolved = await sdksOf({ ...checkout.project, folder, programFolder: folder, packages: undefined });
    // A library is taken to use only what it declares itself, and not what the workspace's root declares.
    sdks.push(...resolved.filter(({ file }) => isWithin(folder, file)));
  }
  return sdks;
}

/** The other projects of the same runtime, below the nearest folder that holds the workspace and `outsideFiles`. */
async function otherProjectsAround(checkout: Checkout, outsideFiles: readonly string[]): Promise<Project[]> {
  const holdsAll = (folder: string): boolean => outsideFiles.every((file) => isWithin(folder, file));
  const cwd = ancestorsOf(checkout.workspaceRoot).find(holdsAll);
  const options = { cwd, absolute: true, followSymbolicLinks: false, ignore: "**/node_modules" };
  const files = await glob(`**/{${PROJECT_FILE_NAMES.join()}}`, options);

  const projects: Project[] = [];
  for (const file of files.sort()) {
    if (file === checkout.project.file) continue;
    try {
      const project = await readProject(file);
      if (project.runtime.name === checkout.project.runtime.name) projects.push(project);
    } catch (error) {
      if (!isBadInput(error)) throw error;
    }
  }
  return projects;
}

/** The local packages that are not Pulumi programs. */
function librariesOf({ manifestFolder, localPackages }: Checkout, projects: readonly Project[]): string[] {
  const programFolders = [manifestFolder, ...projects.flatMap(({ folder, programFolder }) => [folder, programFolder])];
  return localPackages.filter((folder) => !programFolders.includes(folder));
}

function isBadInput(error: unknown): boolean {
  return error instanceof UpgradeError && error.code === "bad-input";
}
