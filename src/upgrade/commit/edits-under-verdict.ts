import { existsSync } from "node:fs";
import { basename, dirname, extname, relative, resolve } from "node:path";
import { usageError } from "../../core/errors.js";
import { nameFiles } from "../../core/report.js";
import { atMost } from "../../core/text.js";
import type { Program } from "../../project/program.js";
import { readSourceFiles } from "../../project/source-files.js";
import { isWithin } from "../../system/files.js";
import { uncommittedPaths } from "./git-commit.js";

/** A quoted path that starts with `./` or `../`, as in an import. */
const RELATIVE_PATH = /["'`](\.\.?\/[^"'`\n$]+)["'`]/g;
const MAX_NAMED = 10;

/**
 * The rehearsal runs on the files as they are, and the commit takes only the run's own. With another edit left out, the
 * commit would be a program that nobody has checked. `configFiles` are those of the run's stacks.
 */
export async function requireProgramCommitted(program: Program, configFiles: readonly string[]): Promise<void> {
  const edited = await uncommittedInProgram(program, configFiles);
  if (edited.length === 0) return;
  const named = nameFiles(edited.map((path) => relative(program.project.folder, path)));
  throw usageError(
    `--git-commit would leave out your uncommitted changes to ${atMost(MAX_NAMED, named, "file").join(", ")}, which are part of the program that it checks.`,
    "Commit them first, or leave out --git-commit and commit everything together afterwards.",
  );
}

/** The absolute paths of the program's files that differ from HEAD. */
export async function uncommittedInProgram(program: Program, configFiles: readonly string[]): Promise<string[]> {
  const isUsed = await usedBy(program, configFiles);
  return (await uncommittedPaths(program.checkout)).filter(isUsed);
}

/** Tells the program's source, its settings and the files that it names from the rest of the repository. */
async function usedBy(program: Program, configFiles: readonly string[]): Promise<(path: string) => boolean> {
  const { project, localPackages } = program.checkout;
  const { files } = await readSourceFiles(project);
  const sources = files.map(({ path, text }) => ({ path: resolve(project.folder, path), text }));
  const known = new Set([project.file, ...configFiles, ...(await program.files()), ...sources.map(({ path }) => path)]);
  const isAboveProgram = (folder: string): boolean => isWithin(folder, project.programFolder);

  const named = sources
    .flatMap(({ path, text }) => [...text.matchAll(RELATIVE_PATH)].map(([, to = ""]) => resolve(dirname(path), to)))
    .filter((path) => !isAboveProgram(path));
  // A shared file imports its neighbours in turn.
  const libraries = [...localPackages, ...named.map(dirname)].filter((folder) => !isAboveProgram(folder));
  const extensions = new Set(sources.map(({ path }) => extname(path)));
  const withoutExtension = (path: string): string => path.slice(0, path.length - extname(path).length);
  const isQuoted = (name: string): boolean =>
    sources.some(({ text }) => ['"', "'", "`"].some((quote) => text.includes(name + quote)));
  // A source file that was deleted is no longer among the sources.
  const isOwnSourceOrData = (path: string): boolean =>
    isWithin(project.programFolder, path) &&
    ((extensions.has(extname(path)) && !existsSync(path)) || isQuoted(basename(path)));

  return (path) =>
    known.has(path) ||
    isOwnSourceOrData(path) ||
    (/^tsconfig.*\.json$/.test(basename(path)) && isAboveProgram(dirname(path))) ||
    named.some((each) => isWithin(each, path) || withoutExtension(each) === withoutExtension(path)) ||
    (extensions.has(extname(path)) && libraries.some((folder) => isWithin(folder, path)));
}
