import { cached } from "../../core/collections.js";
import { isWithin } from "../../system/files.js";
import type { SdkFiles } from "../sdk/sdk-files.js";
import type ts from "../typescript.cjs";

/** The lines of a module's index that export one resource or function. */
const EXPORT_LINE =
  /^export (?:\{([^}]*)\} from "\.\/\w+"|(?:type|declare const) (\w+)(?: =|: typeof) import\("\.\/\w+"\)\.\w+);$/gm;
const SUBMODULE_LINE = /^import \* as (\w+) from "\.\/\w+";$/gm;
/** The ways in which one of the SDK's files names something in another: a named import, or a name with dots. */
const REFERENCE = /import \{[^}]*\}|\b\w+(?:\.\w+)+/g;
const DOC_COMMENT = /\/\*\*.*?\*\//gs;

/** An SDK's declarations, cut down to the parts whose names have been seen. The whole of one can take gigabytes to compile. */
export class TrimmedSdk {
  readonly words = new Set<string>();
  /** Comments are most of an SDK's text. */
  readonly #textsWithoutComments = new Map<string, string>();

  constructor(readonly files: SdkFiles) {}

  has(file: string): boolean {
    return isWithin(this.files.root, file);
  }

  addWordsIn(text: string): void {
    for (const word of text.match(/\w+/g) ?? []) this.words.add(word);
  }

  /** An index of the SDK adds no words, because it lists everything. Nor does a file of another package. */
  addWordsOfLoadedFile({ fileName, text }: ts.SourceFile): void {
    if (!this.has(fileName)) {
      if (!fileName.includes("/node_modules/")) this.addWordsIn(text);
    } else if (!isIndex(fileName)) {
      this.addWordsIn(text.match(REFERENCE)?.join() ?? "");
    }
  }

  textOf(file: string): string {
    const { common, namespaces } = this.files.split(file);
    const parts = [this.#withoutComments(file, common)];
    for (const [name, text] of namespaces) {
      if (this.words.has(name)) parts.push(this.#withoutComments(`${file} ${name}`, text));
    }
    const text = parts.join("\n");
    return isIndex(file) ? this.#trimIndex(text) : text;
  }

  #withoutComments(key: string, text: string): string {
    return cached(this.#textsWithoutComments, key, () => text.replace(DOC_COMMENT, ""));
  }

  #trimIndex(text: string): string {
    const keepIfNamed = (line: string, names: string): string => {
      const isNamed = names.split(/\W+/).some((name) => this.words.has(name));
      return isNamed ? line : "";
    };
    return text
      .replace(EXPORT_LINE, (line, list?: string, name?: string) => keepIfNamed(line, list ?? name ?? ""))
      .replace(SUBMODULE_LINE, keepIfNamed);
  }
}

function isIndex(file: string): boolean {
  return file.endsWith("index.d.ts");
}
