import { readFile } from "node:fs/promises";
import { basename, relative } from "node:path";
import { glob } from "tinyglobby";
import type { ProgramSource, SourceFile } from "../core/advice/source-places.js";
import { own } from "../core/json.js";
import type { Project } from "./project.js";

const EXTENSIONS: Readonly<Record<string, string>> = {
  nodejs: "{ts,mts,cts,js,mjs,cjs}",
  bun: "{ts,mts,js,mjs}",
  python: "py",
  go: "go",
  dotnet: "cs",
  java: "java",
};

/** Installed, generated and built code, which the user does not edit. */
const NOT_SOURCE = ["**/{node_modules,site-packages,vendor,sdks,bin,obj,dist,target}/**", "**/*.d.ts"];

/** Enough for any program, and a bound for a project whose folder holds much else. */
const MAX_FILES = 2000;

/** The program's own files, for saying where an edit goes. One that cannot be read is passed over. */
export async function readProgramSource(project: Project): Promise<ProgramSource> {
  const files: SourceFile[] = [];
  for (const path of await sourcePaths(project))
    files.push({ path: relative(project.folder, path), text: await readFile(path, "utf8").catch(() => "") });
  return { language: project.runtime.name, files };
}

async function sourcePaths(project: Project): Promise<string[]> {
  const found = await glob(sourcePatterns(project), {
    cwd: project.programFolder,
    absolute: true,
    ignore: NOT_SOURCE,
    followSymbolicLinks: false,
  });
  return found.sort().slice(0, MAX_FILES);
}

export function sourcePatterns({ file, runtime }: Project): string[] {
  const extensions = own(EXTENSIONS, runtime.name);
  return runtime.name === "yaml" ? [basename(file), "Main.yaml"] : extensions ? [`**/*.${extensions}`] : [];
}

export function isRewritable({ runtime }: Project): boolean {
  return ["nodejs", "bun", "python", "yaml"].includes(runtime.name);
}
