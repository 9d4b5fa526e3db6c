import { dirname, join, relative } from "node:path";
import { glob } from "tinyglobby";
import { UpgradeError } from "../core/errors.js";
import type { Project } from "../project/project.js";
import { PROJECT_FILE_NAMES } from "../project/project-file.js";
import { sourcePatterns } from "../project/source-files.js";
import { isWithin, readSource } from "../system/files.js";
import type { SourceText } from "./job.js";

const INSTALLED = ["**/{node_modules,site-packages,vendor,sdks,obj}/**", "**/*.d.{ts,mts,cts}"];
const COMPILED = /^\/\/# sourceMappingURL=/m;

export interface ProgramFiles {
  files: SourceText[];
  /** What a compiler made from the other files. */
  compiled: string[];
  /** Not UTF-8, and so not safe to write back. */
  unreadable: string[];
}

/** The program's source. A folder with a Pulumi.yaml of its own is another project's. */
export async function readProgramFiles(project: Project): Promise<ProgramFiles> {
  const { folder, programFolder, runtime } = project;
  const find = async (patterns: string[]): Promise<string[]> => {
    const roots = runtime.name === "yaml" ? [programFolder] : [folder, programFolder];
    const options = { absolute: true, ignore: INSTALLED, followSymbolicLinks: false };
    return [...new Set((await Promise.all(roots.map((cwd) => glob(patterns, { cwd, ...options })))).flat())].sort();
  };
  const others = (await find(PROJECT_FILE_NAMES.map((name) => `*/**/${name}`)))
    .map(dirname)
    .filter((each) => each !== programFolder);
  const paths = (await find(sourcePatterns(project))).filter((path) => !others.some((other) => isWithin(other, path)));
  const hasTypeScript = paths.some((path) => /\.[cm]?ts$/.test(path));
  const isBuilt = (path: string, text: string): boolean =>
    /js$/.test(path) &&
    hasTypeScript &&
    (COMPILED.test(text) ||
      paths.includes(path.replace(/js$/, "ts")) ||
      ["bin", "dist"].some((name) => isWithin(join(folder, name), path)));

  const found: ProgramFiles = { files: [], compiled: [], unreadable: [] };
  for (const absolute of paths) {
    const path = relative(folder, absolute);
    const text = await readSource(absolute).catch((error) => {
      if (!(error instanceof UpgradeError)) throw error;
      found.unreadable.push(path);
      return undefined;
    });
    if (text !== undefined && isBuilt(absolute, text)) found.compiled.push(path);
    else if (text !== undefined) found.files.push({ path, text });
  }
  return found;
}
