// Follows a Python program's imports to the modules that it uses elsewhere in its repository.
import { dirname, join, relative, resolve, sep } from "node:path";
import { glob } from "tinyglobby";
import { cached } from "../core/collections.js";
import { STANDARD_MODULES } from "./python-standard-modules.js";

/** `import a.b as c, d` or `from .a import (b, c)`. A match within a string only costs the reading of one more file. */
const IMPORT = /^[ \t]*(?:from +([\w.]+) +import *(?:\(([^)]*)\)|((?:.*\\\r?\n)*.*))|import +(.+))/gm;

export interface FollowedImports {
  /** The absolute paths of the modules that the given files reach, apart from those files themselves. */
  modules: string[];
  /** The top-level names of the imported packages that are neither in the repository nor Python's or Pulumi's own. */
  unfollowed: string[];
}

export interface ImportSearch {
  repository: string;
  /** The patterns of installed and generated code. */
  ignore: string[];
  /** Returns an empty text for a file that cannot be read. */
  textOf(file: string): Promise<string>;
}

export async function followPythonImports(files: readonly string[], search: ImportSearch): Promise<FollowedImports> {
  const options = { cwd: search.repository, absolute: true, ignore: search.ignore, followSymbolicLinks: false };
  const modules = new RepositoryModules([...files, ...(await glob("**/*.py", options))]);
  const unfollowed = new Set<string>();
  // A set's loop also visits what is added to it.
  const reached = new Set(files);
  for (const file of reached) {
    for (const name of importedNames(await search.textOf(file))) {
      const found = modules.filesOf(name, file);
      for (const module of found) reached.add(module);
      const [topLevel = ""] = name.split(".");
      if (found.length === 0 && isForeign(topLevel)) unfollowed.add(topLevel);
    }
  }
  return { modules: [...reached].slice(files.length), unfollowed: [...unfollowed].sort() };
}

function isForeign(topLevel: string): boolean {
  return topLevel !== "" && !STANDARD_MODULES.has(topLevel) && !/^pulumi(verse)?(_|$)/.test(topLevel);
}

/** The dotted names that a file imports. `from a import b` gives `a.b`, since `b` may be a module. */
function importedNames(text: string): string[] {
  return [...text.matchAll(IMPORT)].flatMap(([, from, inParentheses, onLine, plain]) => {
    const list = (plain ?? inParentheses ?? onLine ?? "").replace(/#.*/g, "");
    const names = list.split(",").flatMap((item) => /^[\s\\]*([\w.*]+)(?:\s+as\s+\w+)?[\s\\;]*$/.exec(item)?.[1] ?? []);
    if (!from) return names;
    return names.map((name) => (from.endsWith(".") ? from + name : `${from}.${name}`));
  });
}

class RepositoryModules {
  readonly #files: ReadonlySet<string>;
  /** By the name of a module or of a folder of modules: the folders that have it, and that are not packages themselves. */
  readonly #searchFolders = new Map<string, Set<string>>();

  constructor(files: readonly string[]) {
    this.#files = new Set(files);
    for (const file of files) {
      for (let path = file.replace(/\.py$/, ""); path !== dirname(path); path = dirname(path)) {
        const folder = dirname(path);
        cached(this.#searchFolders, relative(folder, path), () => new Set()).add(folder);
      }
    }
  }

  /** The files that an import runs: each package's `__init__.py` on the way, and the module itself. */
  filesOf(name: string, importer: string): string[] {
    const leadingDots = name.search(/[^.]|$/);
    const segments = name.slice(leadingDots).split(".");
    if (leadingDots > 0) return this.#below(resolve(dirname(importer), "../".repeat(leadingDots - 1)), segments);

    const [topLevel = ""] = segments;
    if (STANDARD_MODULES.has(topLevel)) return [];
    // The program's search path is not known, so the nearest folder that has the module is taken for it.
    const folders = [...(this.#searchFolders.get(topLevel) ?? [])].filter(
      (folder) => folder === dirname(importer) || !this.#files.has(join(folder, "__init__.py")),
    );
    const distance = (folder: string): number => relative(dirname(importer), folder).split(sep).filter(Boolean).length;
    const candidates = folders.sort((a, b) => distance(a) - distance(b)).map((folder) => this.#below(folder, segments));
    return candidates.find((files) => files.length > 0) ?? [];
  }

  #below(folder: string, segments: readonly string[]): string[] {
    const paths = segments.map((_, index) => join(folder, ...segments.slice(0, index + 1)));
    const candidates = paths.flatMap((path) => [join(path, "__init__.py"), `${path}.py`]);
    return candidates.filter((file) => this.#files.has(file));
  }
}
