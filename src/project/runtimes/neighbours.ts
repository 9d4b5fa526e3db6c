import { relative } from "node:path";
import { glob } from "tinyglobby";
import { UpgradeError } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import { ancestorsOf, isWithin } from "../../system/files.js";
import { type Project, readProject } from "../project.js";
import { PROJECT_FILE_NAMES } from "../project-file.js";
import type { Checkout, Runtime } from "./interface.js";

/** The version of one SDK that another project or package resolves. */
interface Use {
  folder: string;
  packageName: string;
  version?: string;
}

/** Runs `edit`, and adds a notice for each other project or package of the workspace that it moves. */
export async function namingMovedNeighbours(
  checkout: Checkout,
  runtime: Runtime,
  edit: () => Promise<Notice[]>,
): Promise<Notice[]> {
  const before = await usesByNeighbours(checkout, runtime);
  const notices = await edit();
  const after = before.length > 0 ? await usesByNeighbours(checkout, runtime) : [];
  const moves = after.flatMap(({ folder, packageName, version }): Notice[] => {
    const from = before.find((use) => use.folder === folder && use.packageName === packageName)?.version;
    if (!from || !version || from === version) return [];
    const message = `${relative(checkout.project.folder, folder)} shares this project's dependencies, and moves from ${packageName} ${from} to ${version} too. Upgrade its stacks before its next \`pulumi up\`.`;
    return [{ kind: "project", message }];
  });
  return [...notices, ...moves];
}

/** What the others in the project's workspace resolve. One whose files cannot be read is no concern of this upgrade. */
async function usesByNeighbours(checkout: Checkout, runtime: Runtime): Promise<Use[]> {
  // A file that is included from outside the workspace may be included by others as well.
  const included = (await runtime.files(checkout)).filter((file) => !isWithin(checkout.workspaceRoot, file));
  const cwd = ancestorsOf(checkout.workspaceRoot).find((folder) => included.every((file) => isWithin(folder, file)));
  const options = { cwd, absolute: true, followSymbolicLinks: false, ignore: "**/node_modules" };
  const files = await glob(`**/{${PROJECT_FILE_NAMES.join()}}`, options);
  const projects = (await Promise.all(files.sort().map((file) => readProject(file).catch(unlessBadInput))))
    .filter((project) => project !== undefined)
    .filter(({ file, runtime }) => file !== checkout.project.file && runtime.name === checkout.project.runtime.name);
  const taken = [checkout.manifestFolder, ...projects.flatMap(({ folder, programFolder }) => [folder, programFolder])];
  const libraries = checkout.localPackages.filter((folder) => !taken.includes(folder));

  const usesBy = async (project: Project): Promise<(Use & { file: string })[]> => {
    const folders = await runtime.locate(project);
    if (folders.workspaceRoot !== checkout.workspaceRoot && included.length === 0) return [];
    const dependencies = await runtime.dependencies({ ...checkout, ...folders, project });
    return dependencies.map((dependency) => ({ ...dependency, folder: project.folder }));
  };
  const uses: Use[] = [];
  for (const project of projects) uses.push(...((await usesBy(project).catch(unlessBadInput)) ?? []));
  for (const folder of libraries) {
    const library = { ...checkout.project, folder, programFolder: folder, packages: undefined };
    // A library is not taken to use what the workspace's root declares.
    uses.push(...((await usesBy(library).catch(unlessBadInput)) ?? []).filter(({ file }) => isWithin(folder, file)));
  }
  return uses;
}

function unlessBadInput(error: unknown): undefined {
  if (error instanceof UpgradeError && error.code === "bad-input") return undefined;
  throw error;
}
