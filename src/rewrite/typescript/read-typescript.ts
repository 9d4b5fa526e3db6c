import { relative, resolve } from "node:path";
import { type Sdk, sdkOf } from "../../core/rewrite/sdk.js";
import type { ProgramFile } from "../../core/rewrite/source-spans.js";
import { lineAndColumn } from "../../core/text.js";
import type { SourceText } from "../../project/source-files.js";
import type { CompileError, ProgramReading } from "../reading.js";
import type { SdkFiles } from "../sdk/sdk-files.js";
import ts from "../typescript.cjs";
import { Compiler, type ProgramTexts } from "./compiler.js";
import { RepositoryPackages } from "./repository-packages.js";
import { hasFlag, SdkTypes } from "./sdk-types.js";
import { typeScriptLanguage } from "./typescript-language.js";
import { commentsIn, identifiersIn, isImport } from "./typescript-nodes.js";
import { typeScriptUses } from "./typescript-uses.js";

export interface TypeScriptProject {
  folder: string;
  packageName: string;
  configFile?: string;
  root: string;
  repository?: string;
}

export function readTypeScript(
  listedFiles: readonly ProgramFile[],
  sdk: Sdk,
  oldFiles: SdkFiles,
  project: TypeScriptProject,
): ProgramReading {
  const { folder, packageName } = project;
  const compiler = new Compiler(
    folder,
    packageName,
    project.configFile,
    new RepositoryPackages(project.repository ?? project.root),
  );
  const textsOf = (files: readonly SourceText[]): ProgramTexts =>
    new Map(files.map(({ path, text }) => [resolve(folder, path), text]));
  // The rewriter must know which values may be absent, even if the project does not check for that.
  const program = compiler.compile(textsOf(listedFiles), oldFiles, { strictNullChecks: true });

  const files = new Map<ts.SourceFile, ProgramFile>();
  const unparsed: ProgramFile[] = [];
  for (const source of ownSources(program)) {
    // The program may import files that were not listed, such as those outside the project's folder.
    const path = relative(folder, source.fileName);
    const file = listedFiles.find((listed) => listed.path === path) ?? { path, text: source.text, comments: [] };
    if (program.getSyntacticDiagnostics(source).length > 0) {
      unparsed.push(file);
    } else {
      file.comments = commentsIn(source);
      file.firstImportEnd = source.statements.find(isImport)?.end;
      file.findIdentifiers = () => identifiersIn(source);
      files.set(source, file);
    }
  }

  const errorsOf = (texts: readonly SourceText[], sdkFiles: SdkFiles): CompileError[] => {
    const compiled = compiler.compile(textsOf(texts), sdkFiles);
    const parsed = ownSources(compiled).filter(
      ({ fileName }) => !unparsed.some(({ path }) => path === relative(folder, fileName)),
    );
    return parsed.flatMap((source) => errorsInFile(compiled, source, project));
  };
  let errorsBefore: CompileError[] | undefined;
  const types = new SdkTypes(program.getTypeChecker(), oldFiles.root, sdk);
  return {
    uses: typeScriptUses(types, files, sdk, packageName),
    language: typeScriptLanguage(packageName),
    unparsed,
    imports: { read: [...files.values()].map(({ path }) => path), unfollowed: [...compiler.unfollowed] },
    needsDeclarations: true,
    compileErrors: {
      before: () => {
        errorsBefore ??= errorsOf(listedFiles, oldFiles);
        return errorsBefore;
      },
      after: (rewritten, targetFiles = oldFiles) => errorsOf(rewritten, targetFiles),
    },
  };
}

function ownSources(program: ts.Program): ts.SourceFile[] {
  return program
    .getSourceFiles()
    .filter(({ fileName, isDeclarationFile }) => !isDeclarationFile && !/\/node_modules\/|\.json$/.test(fileName));
}

function errorsInFile(program: ts.Program, source: ts.SourceFile, project: TypeScriptProject): CompileError[] {
  const syntactic: readonly ts.Diagnostic[] = program.getSyntacticDiagnostics(source);
  const semantic = program.getSemanticDiagnostics(source).filter((each) => !isAboutUnloadedType(each, program));
  return [...syntactic, ...semantic].map((diagnostic) => ({
    path: relative(project.folder, source.fileName),
    line: lineAndColumn(source.text, diagnostic.start).line,
    code: diagnostic.code,
    isSyntax: syntactic.includes(diagnostic),
    message: causeOf(diagnostic, project.packageName),
  }));
}

const NO_SUCH_PROPERTY = 2339;
const UNTYPED_PARAMETER = 7006;

/**
 * Other providers' SDKs are not loaded. So an output of one of their types seems to have no properties, and gives no type to
 * the parameter of a callback.
 */
function isAboutUnloadedType({ code, file, start = 0 }: ts.Diagnostic, program: ts.Program): boolean {
  if ((code !== NO_SUCH_PROPERTY && code !== UNTYPED_PARAMETER) || !file) return false;
  const { parent } = innermostAt(file, start);
  const call = ts.isParameter(parent) ? parent.parent.parent : undefined;
  const access = call && ts.isCallExpression(call) ? call.expression : parent;
  if (!ts.isPropertyAccessExpression(access)) return false;
  const checker = program.getTypeChecker();
  const holders = new SdkTypes(checker, "", sdkOf("", [])).resolvedTypes(checker.getTypeAtLocation(access.expression));
  return holders.some((type) => hasFlag(type, ts.TypeFlags.Any));
}

function innermostAt(node: ts.Node, offset: number): ts.Node {
  const inner = ts.forEachChild(node, (child) =>
    child.getStart() <= offset && offset < child.end ? child : undefined,
  );
  return inner ? innermostAt(inner, offset) : node;
}

/** The first line of a diagnostic names whole types. Its last line says what is wrong within them. */
function causeOf({ messageText }: ts.Diagnostic, packageName: string): string {
  const message = ts.flattenDiagnosticMessageText(messageText, "\n");
  const lines = message.replace(/import\("[^"]*"\)/g, packageName).split("\n");
  return (lines.at(-1) ?? "").trim();
}
