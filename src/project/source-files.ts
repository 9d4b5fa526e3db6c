import { basename, dirname, join, relative } from "node:path";
import { glob } from "tinyglobby";
import { UpgradeError } from "../core/errors.js";
import { own } from "../core/json.js";
import { isWithin, readSource } from "../system/files.js";
import type { Project } from "./project.js";
import { PROJECT_FILE_NAMES } from "./project-file.js";

const EXTENSIONS: Readonly<Record<string, string>> = {
  nodejs: "{ts,mts,cts,js,mjs,cjs}",
  bun: "{ts,mts,js,mjs}",
  python: "py",
  go: "go",
  dotnet: "cs",
  java: "java",
};

/** Installed and generated code, which the user does not edit. */
export const INSTALLED = ["**/{node_modules,site-packages,vendor,sdks,obj}/**", "**/*.d.{ts,mts,cts}"];

const SOURCE_MAP_COMMENT = /^\/\/# sourceMappingURL=/m;

export interface SourceText {
  /** Relative to the project's folder. */
  path: string;
  text: string;
}

export interface SourceFiles {
  files: SourceText[];
  /** What a compiler made from the other files. */
  compiled: string[];
  /** Not UTF-8, and so not safe to write back. */
  unreadable: string[];
}

/** The program's source, with paths relative to `folder`. A folder with a Pulumi.yaml of its own is another project's. */
export async function readSourceFiles(project: Project, folder = project.folder): Promise<SourceFiles> {
  const paths = await sourcePaths(project);
  const isCompiled = compiledTest(project, paths);
  const found: SourceFiles = { files: [], compiled: [], unreadable: [] };
  for (const absolute of paths) {
    const path = relative(folder, absolute);
    try {
      const text = (await readSource(absolute)) ?? "";
      if (isCompiled(absolute, text)) found.compiled.push(path);
      else found.files.push({ path, text });
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      found.unreadable.push(path);
    }
  }
  return found;
}

export function isOnNode({ runtime }: Project): boolean {
  return runtime.name === "nodejs" || runtime.name === "bun";
}

export function isRewritable(project: Project): boolean {
  return isOnNode(project) || ["python", "yaml"].includes(project.runtime.name);
}

/** Whether a preview checks the program's types first, as it does for TypeScript on Node. */
export async function isTypeChecked(project: Project): Promise<boolean> {
  return project.runtime.name === "nodejs" && (await sourcePaths(project)).some(isTypeScript);
}

function isTypeScript(path: string): boolean {
  return /\.[cm]?ts$/.test(path);
}

async function sourcePaths(project: Project): Promise<string[]> {
  const nestedProjectFiles = await findFiles(
    project,
    PROJECT_FILE_NAMES.map((name) => `*/**/${name}`),
  );
  const otherProjects = nestedProjectFiles.map(dirname).filter((folder) => folder !== project.programFolder);
  const paths = await findFiles(project, sourcePatterns(project));
  return paths.filter((path) => !otherProjects.some((folder) => isWithin(folder, path)));
}

function sourcePatterns({ file, runtime }: Project): string[] {
  if (runtime.name === "yaml") return [basename(file), "Main.yaml"];
  const extensions = own(EXTENSIONS, runtime.name);
  return extensions ? [`**/*.${extensions}`] : [];
}

async function findFiles({ folder, programFolder, runtime }: Project, patterns: string[]): Promise<string[]> {
  const roots = runtime.name === "yaml" ? [programFolder] : [folder, programFolder];
  const options = { absolute: true, ignore: INSTALLED, followSymbolicLinks: false };
  const found = await Promise.all(roots.map((cwd) => glob(patterns, { cwd, ...options })));
  return [...new Set(found.flat())].sort();
}

/** Tells the JavaScript that was compiled from a program's TypeScript from JavaScript that someone wrote. */
function compiledTest({ folder }: Project, paths: readonly string[]): (path: string, text: string) => boolean {
  const hasTypeScript = paths.some(isTypeScript);
  return (path, text) => {
    if (!hasTypeScript || !path.endsWith("js")) return false;
    const isInOutputFolder = ["bin", "dist"].some((name) => isWithin(join(folder, name), path));
    return isInOutputFolder || SOURCE_MAP_COMMENT.test(text) || paths.includes(path.replace(/js$/, "ts"));
  };
}
