import type { Language } from "../core/rewrite/language.js";
import type { ProgramFile, Uses } from "../core/rewrite/uses.js";
import type { SdkFiles } from "./sdk/sdk-files.js";

export interface CompileError {
  path: string;
  line: number;
  code?: number;
  isSyntax: boolean;
  message: string;
}

/** What one language's reader has made of a program. */
export interface ProgramReading {
  uses: Uses;
  language: Language;
  unparsed: ProgramFile[];
  /** The edits cannot be checked against a schema alone. */
  needsDeclarations?: boolean;
  /** Under the old SDK, and of the rewritten files under the target's. For Python and YAML, only whether they parse. */
  compileErrors: {
    before(): CompileError[];
    after(rewritten: readonly Pick<ProgramFile, "path" | "text">[], target?: SdkFiles): CompileError[];
  };
}

/** For a language that has no types to check. */
export function onlyParsed(parse: (file: ProgramFile) => unknown): ProgramReading["compileErrors"] {
  return {
    before: () => [],
    after: (files) =>
      files.flatMap(({ path, text }) =>
        parse({ path, text, comments: [] }) ? [] : [{ path, line: 1, isSyntax: true, message: "" }],
      ),
  };
}
