import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cached } from "../../core/collections.js";

/** A declaration file, cut up so that each of its namespaces can be parsed by itself. */
export interface SplitFile {
  /** The text outside the namespaces. */
  common: string;
  namespaces: Map<string, string>;
}

const NAMESPACE_START = /^export declare namespace (\w+) \{$/gm;
const NAMESPACE_END = "\n}";

/** An SDK has all its nested types in two files of up to 50 MB, with a namespace for each module. */
export function isNestedTypesFile(file: string): boolean {
  return /types.(in|out)put\.d\.ts$/.test(file);
}

/** The files of a provider's Node SDK. None of its code is run. */
export class SdkFiles {
  readonly #splitFiles = new Map<string, SplitFile>();
  #topLevelInterfaces?: Set<string>;

  /** The folder that has `index.d.ts`. */
  readonly root: string;

  constructor(folder: string) {
    // An SDK that Pulumi has generated locally is compiled into `bin`.
    this.root = existsSync(join(folder, "bin", "index.d.ts")) ? join(folder, "bin") : folder;
  }

  /** Finds the declaration file for a relative import in one of the SDK's files. */
  resolve(importer: string, specifier: string): string | undefined {
    const path = resolve(dirname(importer), specifier.replace(/\.js$/, ""));
    return [`${path}.d.ts`, join(path, "index.d.ts")].find((candidate) => existsSync(candidate));
  }

  split(file: string): SplitFile {
    return cached(this.#splitFiles, file, () => {
      const text = readFileSync(file, "utf8");
      return isNestedTypesFile(file) ? splitAtNamespaces(text) : { common: text, namespaces: new Map() };
    });
  }

  /** The names of the interfaces that the files in the root folder export. */
  interfacesAtTopLevel(): Set<string> {
    const namesIn = (file: string): string[] =>
      this.split(join(this.root, file)).common.match(/(?<=^export interface )\w+/gm) ?? [];
    const isDeclaration = (file: string): boolean => file.endsWith(".d.ts");
    this.#topLevelInterfaces ??= new Set(readdirSync(this.root).filter(isDeclaration).flatMap(namesIn));
    return this.#topLevelInterfaces;
  }

  /** The JavaScript that lies beside a declaration file. */
  codeOf(file: string): string {
    const path = file.replace(/\.d\.ts$/, ".js");
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  }

  /** The text of each of the SDK's JavaScript files, apart from those for types. */
  *allCode(folder = this.root): Generator<string> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !["node_modules", "types"].includes(entry.name)) yield* this.allCode(path);
      else if (entry.name.endsWith(".js")) yield readFileSync(path, "utf8");
    }
  }
}

function splitAtNamespaces(text: string): SplitFile {
  const namespaces = new Map<string, string>();
  let common = "";
  let offset = 0;
  for (const match of text.matchAll(NAMESPACE_START)) {
    common += text.slice(offset, match.index);
    offset = text.indexOf(NAMESPACE_END, match.index) + NAMESPACE_END.length;
    namespaces.set(match[1] ?? "", text.slice(match.index, offset));
  }
  return { common: common + text.slice(offset), namespaces };
}
