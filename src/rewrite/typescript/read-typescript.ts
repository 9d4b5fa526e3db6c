import { relative, resolve } from "node:path";
import { inBrackets, type Language, quoted } from "../../core/rewrite/language.js";
import type { Sdk } from "../../core/rewrite/sdk.js";
import type { ProgramFile } from "../../core/rewrite/uses.js";
import { lineAndColumn } from "../../core/text.js";
import type { CompileError, ProgramReading } from "../reading.js";
import type { SdkFiles } from "../sdk/sdk-files.js";
import ts from "../typescript.cjs";
import { Compiler } from "./compiler.js";
import { SdkTypes } from "./sdk-types.js";
import { commentsIn } from "./typescript-nodes.js";
import { typeScriptUses } from "./typescript-uses.js";

/** All that it writes parses under TypeScript 3.8, which Pulumi falls back to. */
function typeScriptLanguage(packageName: string): Language {
  return {
    ...inBrackets({
      scalar: (value, file) => (typeof value === "string" ? quoted(value, file) : String(value ?? undefined)),
      key: (name, file) => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : quoted(name, file)),
      padding: " ",
    }),
    property: (name) => name,
    path: (name) => [...name],
    module: (path) => [packageName, ...path].join("/"),
    withSuffix: (access, name, suffix) => ({
      ...access,
      parts: [`${name}.apply((${name}) => \`\${${name}}${suffix}\`)`],
    }),
    mapFromList(list, { key, value, where }, { file }) {
      const filter = where ? `.filter((each) => each.${where.path} === ${quoted(where.equals, file)})` : "";
      return ["Object.fromEntries(", ...list, `${filter}.map((each) => [each.${key}, each.${value}]))`];
    },
    asJson(argument, { text }) {
      const local = /^(?:import \* as (\w+) from |const (\w+) = require\()["']@pulumi\/pulumi["']/m.exec(
        text.trimStart(),
      );
      return local ? { kind: "newCall", callee: `${local[1] ?? local[2]}.jsonStringify`, argument } : undefined;
    },
    alias(token, file) {
      const entry = `aliases: [{ type: ${quoted(token, file)} }]`;
      return { entry, options: `{ ${entry} }` };
    },
    asPresent(path, file) {
      const [holder = "", ...rest] = path;
      return file.path.endsWith("js")
        ? path.join(".")
        : `${holder}.apply((${holder}) => ${[holder, ...rest].join(".")}!)`;
    },
    fallback: "??",
  };
}

export interface TypeScriptProject {
  folder: string;
  packageName: string;
  configFile?: string;
}

export function readTypeScript(
  given: readonly ProgramFile[],
  sdk: Sdk,
  old: SdkFiles,
  project: TypeScriptProject,
): ProgramReading {
  const { folder, packageName } = project;
  const compiler = new Compiler(folder, packageName, project.configFile);
  const textsOf = (files: readonly Pick<ProgramFile, "path" | "text">[]): Map<string, string> =>
    new Map(files.map(({ path, text }) => [resolve(folder, path), text]));
  // Whatever the project checks, a value that may be absent must be known as one.
  const program = compiler.compile(textsOf(given), old, { strictNullChecks: true });

  const files = new Map<ts.SourceFile, ProgramFile>();
  const unparsed: ProgramFile[] = [];
  for (const source of ownSources(program)) {
    const path = relative(folder, source.fileName);
    const file = given.find((each) => each.path === path) ?? { path, text: source.text, comments: [] };
    if (program.getSyntacticDiagnostics(source).length > 0) unparsed.push(file);
    else files.set(source, Object.assign(file, { comments: commentsIn(source) }));
  }
  const types = new SdkTypes(program.getTypeChecker(), old.root);
  const errorsIn = (each: ts.Program): CompileError[] =>
    ownSources(each).flatMap((source) => {
      const path = relative(folder, source.fileName);
      if (unparsed.some((file) => file.path === path)) return [];
      const syntactic: readonly ts.Diagnostic[] = each.getSyntacticDiagnostics(source);
      return [...syntactic, ...each.getSemanticDiagnostics(source)].map((found) => {
        const message = ts
          .flattenDiagnosticMessageText(found.messageText, "\n")
          .replace(/import\("[^"]*"\)/g, packageName);
        const lines = message.split("\n");
        // The first line names whole types, and the last what is wrong within them.
        const cause = (lines.at(-1) ?? "").trim();
        return {
          path,
          line: lineAndColumn(source.text, found.start).line,
          code: found.code,
          isSyntax: syntactic.includes(found),
          message: cause,
        };
      });
    });
  return {
    uses: typeScriptUses(types, files, sdk, packageName),
    language: typeScriptLanguage(packageName),
    unparsed,
    needsDeclarations: true,
    compileErrors: {
      before: () => errorsIn(compiler.compile(textsOf(given), old)),
      after: (rewritten, target = old) => errorsIn(compiler.compile(textsOf(rewritten), target)),
    },
  };
}

function ownSources(program: ts.Program): ts.SourceFile[] {
  return program
    .getSourceFiles()
    .filter(({ fileName, isDeclarationFile }) => !isDeclarationFile && !/\/node_modules\/|\.json$/.test(fileName));
}
