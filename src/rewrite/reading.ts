import type { Language } from "../core/rewrite/language.js";
import type { ProgramFile } from "../core/rewrite/source-spans.js";
import type { Uses } from "../core/rewrite/uses.js";
import type { SourceText } from "../project/source-files.js";
import type { SdkFiles } from "./sdk/sdk-files.js";

export interface CompileError {
  path: string;
  line: number;
  code?: number;
  isSyntax: boolean;
  message: string;
}

/** The result of reading a program, in any language. */
export interface ProgramReading {
  uses: Uses;
  language: Language;
  unparsed: ProgramFile[];
  /** Present if the reader follows imports itself: the paths of all the files that it has read, and the imports that it could not follow. */
  imports?: { read: string[]; unfollowed: string[] };
  /** The edits are made only if they can be type-checked, which needs the target's SDK and not just its schema. */
  needsDeclarations?: boolean;
  compileErrors: {
    /** The errors of the source as it was, with the old SDK. */
    before(): CompileError[];
    /** The errors of the rewritten source, with the target's SDK. */
    after(rewritten: readonly SourceText[], target?: SdkFiles): CompileError[];
  };
}

/** For a language that has no types to check. `parse` returns `undefined` for a file that does not parse. */
export function syntaxErrorsOnly(parse: (file: ProgramFile) => unknown): ProgramReading["compileErrors"] {
  return {
    before: () => [],
    after(files) {
      const broken = files.filter(({ path, text }) => !parse({ path, text, comments: [] }));
      return broken.map(({ path }) => ({ path, line: 1, isSyntax: true, message: "" }));
    },
  };
}
