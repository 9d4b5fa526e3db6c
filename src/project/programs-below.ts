// Finds the Pulumi projects and the libraries below a folder, for a command that reads their source and runs none of them.
import { basename, dirname, join, relative } from "node:path";
import { glob } from "tinyglobby";
import { messageOf, UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { ancestorsOf, readIfPresent } from "../system/files.js";
import { Program } from "./program.js";
import { type Project, readProject } from "./project.js";
import { PROJECT_FILE_NAMES } from "./project-file.js";
import type { RuntimeTools } from "./runtimes/interface.js";
import { INSTALLED } from "./source-files.js";

/** The runtime that a library is read with, by its manifest. Pulumi's pip toolchain reads no pyproject.toml, and its uv one does. */
const LIBRARY_RUNTIMES: Readonly<Record<string, Project["runtime"]>> = {
  "package.json": { name: "nodejs" },
  "requirements.txt": { name: "python", options: { toolchain: "pip" } },
  "pyproject.toml": { name: "python", options: { toolchain: "uv" } },
  "setup.py": { name: "python", options: { toolchain: "pip" } },
};

export interface ProgramsBelow {
  programs: Program[];
  /** Whether a file is a program's own, and not that of another package within the program's folder. */
  belongs(file: string, program: Program): boolean;
  notices: Notice[];
}

/** A folder that has no Pulumi.yaml, in the form of a project. */
export function folderAsProject(folder: string, runtime: Project["runtime"] = { name: "" }): Project {
  return { name: basename(folder), runtime, file: join(folder, "Pulumi.yaml"), folder, programFolder: folder };
}

/** A library counts if its manifest names one of the providers. */
export async function programsBelow(
  folder: string,
  providers: readonly string[],
  tools: RuntimeTools,
): Promise<ProgramsBelow> {
  const find = async (names: readonly string[]): Promise<string[]> => {
    const patterns = names.map((name) => `**/${name}`);
    return (
      await glob(patterns, { cwd: folder, absolute: true, ignore: INSTALLED, followSymbolicLinks: false })
    ).sort();
  };
  const programs: Program[] = [];
  const notices: Notice[] = [];
  const open = async (file: string, project: Promise<Project> | Project): Promise<void> => {
    try {
      programs.push(await Program.open(await project, tools));
    } catch (error) {
      if (!(error instanceof UpgradeError) || error.code !== "bad-input") throw error;
      notices.push({ kind: "not-checked", message: `Not checked: ${relative(folder, file)}. ${messageOf(error)}` });
    }
  };

  for (const file of await find(PROJECT_FILE_NAMES)) await open(file, readProject(file));
  const manifests = await find(Object.keys(LIBRARY_RUNTIMES));
  for (const file of manifests) {
    const runtime = LIBRARY_RUNTIMES[basename(file)];
    const isOpen = programs.some(
      ({ project }) => isProgramIn(dirname(file), project) && project.runtime.name === runtime?.name,
    );
    if (!isOpen && (await namesAnySdk(file, providers))) await open(file, folderAsProject(dirname(file), runtime));
  }

  const packageFolders = new Set(manifests.map(dirname));
  const belongs = (file: string, { project }: Program): boolean => {
    const nearest = ancestorsOf(dirname(file)).find((each) => packageFolders.has(each) || isProgramIn(each, project));
    return nearest === undefined || isProgramIn(nearest, project);
  };
  return { programs, belongs, notices };
}

function isProgramIn(folder: string, project: Project): boolean {
  return folder === project.folder || folder === project.programFolder;
}

async function namesAnySdk(manifest: string, providers: readonly string[]): Promise<boolean> {
  const text = ((await readIfPresent(manifest)) ?? "").toLowerCase().replaceAll("_", "-");
  return providers.some((provider) => new RegExp(`pulumi(verse)?[/-]${provider}(?![\\w-])`).test(text));
}
