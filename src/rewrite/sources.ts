// Gathers the source that one rewrite reads: that of one or more programs in one language, and the modules that they import.
import { relative, resolve } from "node:path";
import { distinctBy, type Group } from "../core/collections.js";
import { repositoryRoot } from "../project/git.js";
import type { Program } from "../project/program.js";
import { followPythonImports } from "../project/python-imports.js";
import { INSTALLED, readSourceFiles, type SourceFiles, type SourceText } from "../project/source-files.js";
import { ancestorsOf, firstExisting, isWithin, readSource } from "../system/files.js";

export interface Sources extends SourceFiles {
  /** The paths of all files are relative to this folder. */
  folder: string;
  /** A file that the program imports is edited too, if it lies within this folder. */
  root: string;
  /** Imports are followed as far as this folder reaches. */
  repository: string;
  /** The tsconfig.json that the type check goes by. */
  configFile?: string;
  /** The modules elsewhere in the repository that a Python program imports. The compiler finds those of TypeScript itself. */
  imported: SourceText[];
  /** The Python packages that are imported, and that are not in the repository. */
  unfollowed: string[];
}

/** The source of one project. It may be edited as far as its manifest reaches, since that much shares its SDK. */
export function sourcesOfProgram(program: Program): Promise<Sources> {
  const { folder } = program.project;
  const { manifestFolder } = program.checkout;
  return sourcesOf([program], { folder, root: isWithin(manifestFolder, folder) ? manifestFolder : folder });
}

/** `belongs` tells a program's own files from those of another package within its folder. */
export async function sourcesOf(
  programs: Group<Program>,
  { folder, root }: Pick<Sources, "folder" | "root">,
  belongs: (file: string, program: Program) => boolean = () => true,
): Promise<Sources> {
  const all: SourceFiles = { files: [], compiled: [], unreadable: [] };
  for (const program of programs) {
    const { files, compiled, unreadable } = await readSourceFiles(program.project, folder);
    const isOwn = (path: string): boolean => belongs(resolve(folder, path), program);
    all.files.push(...files.filter(({ path }) => isOwn(path)));
    all.compiled.push(...compiled.filter(isOwn));
    all.unreadable.push(...unreadable.filter(isOwn));
  }
  const files = distinctBy(all.files, ({ path }) => path);
  const [first] = programs;
  const repository = (await repositoryRoot(root)) ?? root;
  const isPython = first.project.runtime.name === "python";
  const imports = isPython ? await pythonImports(files, folder, repository) : { imported: [], unfollowed: [] };
  return { ...all, files, ...imports, folder, root, repository, configFile: await tsconfigOf(first, root) };
}

async function pythonImports(
  files: readonly SourceText[],
  folder: string,
  repository: string,
): Promise<Pick<Sources, "imported" | "unfollowed">> {
  const texts = new Map(files.map(({ path, text }) => [resolve(folder, path), text]));
  const ownPaths = [...texts.keys()];
  const unreadable: string[] = [];
  const textOf = async (file: string): Promise<string> => {
    const text = texts.get(file) ?? (await readSource(file).catch(() => undefined));
    if (text === undefined) unreadable.push(relative(folder, file));
    else texts.set(file, text);
    return text ?? "";
  };
  const { modules, unfollowed } = await followPythonImports(ownPaths, { repository, ignore: INSTALLED, textOf });
  const imported = modules.map((file) => ({ path: relative(folder, file), text: texts.get(file) ?? "" }));
  return { imported, unfollowed: [...unfollowed, ...unreadable] };
}

function tsconfigOf({ project }: Program, root: string): Promise<string | undefined> {
  const { folder, programFolder, runtime } = project;
  const name = typeof runtime.options?.tsconfig === "string" ? runtime.options.tsconfig : "tsconfig.json";
  const upToRoot = ancestorsOf(folder).filter((ancestor) => isWithin(root, ancestor));
  return firstExisting([programFolder, ...upToRoot].map((searched) => resolve(searched, name)));
}
