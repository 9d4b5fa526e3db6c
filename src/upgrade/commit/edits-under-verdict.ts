import { existsSync } from "node:fs";
import { basename, dirname, extname, relative, resolve } from "node:path";
import { usageError } from "../../core/errors.js";
import { nameFiles } from "../../core/report.js";
import { atMost } from "../../core/text.js";
import type { Program } from "../../project/program.js";
import { readSourceFiles, type SourceText } from "../../project/source-files.js";
import { isWithin } from "../../system/files.js";
import { uncommittedPaths } from "./git-commit.js";

/** A quoted path that starts with `./` or `../`, as in an import. */
const RELATIVE_PATH = /["'`](\.\.?\/[^"'`\n$]+)["'`]/g;
const MAX_NAMED = 10;

/**
 * Refuses `--git-commit` if the program has uncommitted edits. The rehearsal checks the files as they are on disk, but the git
 * commit takes only those that the run changes, so it would hold a program that nobody has checked. `configFiles` are those
 * of the run's stacks.
 */
export async function requireProgramCommitted(program: Program, configFiles: readonly string[]): Promise<void> {
  const edited = await uncommittedInProgram(program, configFiles);
  if (edited.length === 0) return;
  const named = nameFiles(edited.map((path) => relative(program.project.folder, path)));
  const listed = atMost(MAX_NAMED, named, "file").join(", ");
  throw usageError(
    `--git-commit would leave out your uncommitted changes to ${listed}, which are part of the program that it checks.`,
    "Commit them first, or leave out --git-commit and commit everything together afterwards.",
  );
}

/** The absolute paths of the program's files that differ from HEAD. */
export async function uncommittedInProgram(program: Program, configFiles: readonly string[]): Promise<string[]> {
  const isPartOfProgram = await testForProgramFiles(program, configFiles);
  return (await uncommittedPaths(program.checkout)).filter(isPartOfProgram);
}

/** Makes a test that tells the program's source, its settings and the files that it names from the rest of the repository. */
async function testForProgramFiles(
  program: Program,
  configFiles: readonly string[],
): Promise<(path: string) => boolean> {
  const { project, localPackages } = program.checkout;
  const { files } = await readSourceFiles(project);
  const sources = files.map(({ path, text }) => ({ path: resolve(project.folder, path), text }));
  const sourcePaths = sources.map(({ path }) => path);
  const listedFiles = new Set([project.file, ...configFiles, ...(await program.files()), ...sourcePaths]);
  const sourceExtensions = new Set(sourcePaths.map((path) => extname(path)));

  const holdsProgram = (folder: string): boolean => isWithin(folder, project.programFolder);
  const namedPaths = sources.flatMap(relativePathsIn).filter((path) => !holdsProgram(path));
  // A shared file may import its neighbours in turn, so all the source in its folder counts.
  const libraryFolders = [...localPackages, ...namedPaths.map(dirname)].filter((folder) => !holdsProgram(folder));

  return (path) => {
    if (listedFiles.has(path)) return true;
    const looksLikeSource = sourceExtensions.has(extname(path));
    if (isWithin(project.programFolder, path)) {
      const isDeletedSource = looksLikeSource && !existsSync(path);
      if (isDeletedSource || sources.some(({ text }) => quotesFileName(text, basename(path)))) return true;
    }
    if (/^tsconfig.*\.json$/.test(basename(path)) && holdsProgram(dirname(path))) return true;
    if (namedPaths.some((named) => refersTo(named, path))) return true;
    return looksLikeSource && libraryFolders.some((folder) => isWithin(folder, path));
  };
}

/** The relative paths that a source file quotes, resolved from its folder. */
function relativePathsIn({ path, text }: SourceText): string[] {
  return [...text.matchAll(RELATIVE_PATH)].map(([, quoted = ""]) => resolve(dirname(path), quoted));
}

function quotesFileName(text: string, name: string): boolean {
  return ['"', "'", "`"].some((closingQuote) => text.includes(name + closingQuote));
}

/** A path in the source may be that of a folder. An import may also have no extension, or another than its file has. */
function refersTo(named: string, path: string): boolean {
  return isWithin(named, path) || withoutExtension(named) === withoutExtension(path);
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}
