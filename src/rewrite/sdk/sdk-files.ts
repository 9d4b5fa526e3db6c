import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cached } from "../../core/collections.js";

/** The types of all modules lie in two files of up to 50 MB, a namespace for each. */
export interface SplitFile {
  /** What is in no namespace. */
  common: string;
  namespaces: Map<string, string>;
}

const NAMESPACE = /^export declare namespace (\w+) \{$/gm;

/** The files of a provider's Node SDK. None of its code is run. */
export class SdkFiles {
  readonly #split = new Map<string, SplitFile>();

  /** The folder that has `index.d.ts`. */
  readonly root: string;

  constructor(folder: string) {
    // An SDK that Pulumi has generated locally is compiled into `bin`.
    this.root = existsSync(join(folder, "bin", "index.d.ts")) ? join(folder, "bin") : folder;
  }

  /** The declarations that an import from one of the SDK's files means. */
  resolve(from: string, specifier: string): string | undefined {
    const path = resolve(dirname(from), specifier.replace(/\.js$/, ""));
    return [`${path}.d.ts`, join(path, "index.d.ts")].find((each) => existsSync(each));
  }

  split(file: string): SplitFile {
    return cached(this.#split, file, () => {
      const text = readFileSync(file, "utf8");
      const split: SplitFile = { common: "", namespaces: new Map() };
      let at = 0;
      for (const { 1: name = "", index } of /types.(in|out)put\.d\.ts$/.test(file) ? text.matchAll(NAMESPACE) : []) {
        split.common += text.slice(at, index);
        at = text.indexOf("\n}", index) + 2;
        split.namespaces.set(name, text.slice(index, at));
      }
      split.common += text.slice(at);
      return split;
    });
  }

  /** The JavaScript beside a file of declarations. */
  codeOf(file: string): string {
    const path = file.replace(/\.d\.ts$/, ".js");
    return existsSync(path) ? readFileSync(path, "utf8") : "";
  }

  /** The JavaScript of every resource, and more. */
  *allCode(folder = this.root): Generator<string> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !["node_modules", "types"].includes(entry.name)) yield* this.allCode(path);
      else if (entry.name.endsWith(".js")) yield readFileSync(path, "latin1");
    }
  }
}
