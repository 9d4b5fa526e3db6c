import { existsSync, readFileSync } from "node:fs";
import { builtinModules, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached } from "../../core/collections.js";
import { dig, parseJson } from "../../core/json.js";
import { hasSdkName, MANIFEST } from "../../project/runtimes/node/manifest.js";
import { isWithin } from "../../system/files.js";
import type { SdkFiles } from "../sdk/sdk-files.js";
import ts from "../typescript.cjs";
import type { RepositoryPackages } from "./repository-packages.js";
import { TrimmedSdk } from "./trimmed-sdk.js";
import { subpathIn } from "./typescript-nodes.js";

/** The options that Pulumi compiles with if a project has no tsconfig.json. */
const PULUMI_DEFAULTS = { target: "es2020", module: "commonjs", moduleResolution: "node" };

const OVERRIDES: ts.CompilerOptions = { noEmit: true, allowJs: true, skipLibCheck: true, composite: false };

const NODE_GLOBALS = ["require", "exports", "Buffer", "__dirname", "URL", "fetch", "setTimeout"];

/** Node's own types are large, so they are loaded only for a program that has one of these words. */
const NODE_WORDS = [...builtinModules, "node", ...NODE_GLOBALS];

/** Maps the absolute path of each of a program's files to its text. */
export type ProgramTexts = ReadonlyMap<string, string>;

/** Compiles one project against one SDK after another, and parses each file only once. */
export class Compiler {
  readonly #options: ts.CompilerOptions;
  /** By path and then by text, because a file is compiled both before and after its edits. */
  readonly #parsedFiles = new Map<string, Map<string, ts.SourceFile>>();
  readonly #resolutions: ts.ModuleResolutionCache;
  readonly #optionsByConfig = new Map<string, ts.CompilerOptions>();
  /**
   * The imports in the program's own files that lead to no file, apart from Node's modules and providers' SDKs, and those of
   * an installed package that depends on the SDK.
   */
  readonly unfollowed = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly packageName: string,
    configFile: string | undefined,
    private readonly localPackages: RepositoryPackages,
  ) {
    const options = readOptions(folder, configFile);
    this.#options = { ...options, lib: options.lib ?? [libraryWithoutBrowser(options)], ...OVERRIDES };
    this.#resolutions = ts.createModuleResolutionCache(folder, (name) => name, this.#options);
  }

  /**
   * `texts` take the place of the files on disk. Only the parts of the SDK that something names are loaded. Those parts
   * may name others, so the program is loaded again until no new name turns up.
   */
  compile(texts: ProgramTexts, sdkFiles: SdkFiles, overrides: ts.CompilerOptions = {}): ts.Program {
    const sdk = new TrimmedSdk(sdkFiles);
    for (const text of texts.values()) sdk.addWordsIn(text);
    const types = NODE_WORDS.some((word) => sdk.words.has(word)) ? ["node"] : [];
    const options = { ...this.#options, types, ...overrides };
    while (true) {
      const wordsBefore = sdk.words.size;
      const program = ts.createProgram([...texts.keys()], options, this.#host(texts, sdk));
      for (const source of program.getSourceFiles()) sdk.addWordsOfLoadedFile(source);
      if (sdk.words.size === wordsBefore) return program;
    }
  }

  #host(texts: ProgramTexts, sdk: TrimmedSdk): ts.CompilerHost {
    return {
      ...ts.createCompilerHost(this.#options, true),
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      getSourceFile: (file, options) => {
        const text = sdk.has(file) ? sdk.textOf(file) : (texts.get(file) ?? readWithByteOrderMark(file));
        return text === undefined ? undefined : this.#parse(file, text, options);
      },
      resolveTypeReferenceDirectiveReferences: (references, importer, _, options) =>
        references.map((reference) => {
          // The `types` option gives strings. A `/// <reference types>` in a package gives an object, and is not followed.
          if (typeof reference !== "string") return { resolvedTypeReferenceDirective: undefined };
          return ts.resolveTypeReferenceDirective(reference, importer, options, ts.sys);
        }),
      resolveModuleNameLiterals: (literals, importer, _, options, source) =>
        literals.map((literal) => {
          const mode = ts.getModeForUsageLocation(source, literal, options);
          const resolved = this.#resolve(literal.text, importer, sdk.files, mode);
          // The compiler sets this flag wrongly for a pattern in `paths` that ends in `.ts`, and then throws.
          return { resolvedModule: resolved && { ...resolved, resolvedUsingTsExtension: false } };
        }),
    };
  }

  #parse(file: string, text: string, options: ts.ScriptTarget | ts.CreateSourceFileOptions): ts.SourceFile {
    const versions = cached(this.#parsedFiles, file, () => new Map());
    const needsParentNodes = !file.endsWith(".d.ts");
    return cached(versions, text, () => ts.createSourceFile(file, text, options, needsParentNodes));
  }

  #resolve(name: string, importer: string, sdk: SdkFiles, mode: ts.ResolutionMode): ts.ResolvedModuleFull | undefined {
    const resolveFrom = (file: string): ts.ResolvedModuleFull | undefined =>
      ts.resolveModuleName(name, file, this.#options, ts.sys, this.#resolutions, undefined, mode).resolvedModule;
    const isImportedBySdk = isWithin(sdk.root, importer);
    const isRelative = name.startsWith(".");
    if (isImportedBySdk && isRelative) return asDeclarations(sdk.resolve(importer, name));

    const subpath = subpathIn(this.packageName, name);
    if (subpath !== undefined && !importer.includes("/node_modules/")) {
      return asDeclarations(sdk.resolve(join(sdk.root, "index.d.ts"), `.${subpath}/`));
    }
    // The program and the SDK must share one copy of Pulumi. If the project has none, this tool's own copy serves.
    if (subpathIn("@pulumi/pulumi", name) !== undefined) {
      return resolveFrom(join(this.folder, "index.ts")) ?? resolveFrom(fileURLToPath(import.meta.url));
    }
    // Other providers and components are large, and keep whichever version of the SDK they depend on.
    if (isImportedBySdk || name.startsWith("@pulumi/")) return undefined;
    // Pulumi's own dependencies, such as gRPC and the compiler, never show in a program's types.
    if (importer.includes("/@pulumi/pulumi/") && !isRelative) return undefined;
    const resolved = resolveFrom(importer);
    return importer.includes("/node_modules/") ? resolved : this.#resolveOwnImport(name, importer, resolved);
  }

  /** A package of the repository is read from its source, even if it is built, or is not installed. */
  #resolveOwnImport(name: string, importer: string, usual?: ts.ResolvedModuleFull): ts.ResolvedModuleFull | undefined {
    const resolved = usual ?? this.#resolveByNearestConfig(name, importer);
    const isBuiltLocally =
      resolved?.extension === ts.Extension.Dts && !resolved.resolvedFileName.includes("/node_modules/");
    if (resolved && !hasSdkName(name) && installedDependsOn(resolved, this.packageName)) this.unfollowed.add(name);
    if (isBuiltin(name) || (resolved && !isBuiltLocally)) return resolved;

    const source = name.startsWith(".") ? undefined : this.localPackages.sourceOf(name);
    if (source)
      return { resolvedFileName: source, extension: source.endsWith(".ts") ? ts.Extension.Ts : ts.Extension.Js };
    if (!resolved && !hasSdkName(name) && !name.endsWith(".json")) this.unfollowed.add(name);
    return resolved;
  }

  /** A file of another project or library may rely on the `paths` of its own tsconfig.json. */
  #resolveByNearestConfig(name: string, importer: string): ts.ResolvedModuleFull | undefined {
    const configFile = ts.findConfigFile(dirname(importer), ts.sys.fileExists);
    if (!configFile) return undefined;
    const options = cached(this.#optionsByConfig, configFile, () => readOptions(this.folder, configFile));
    return ts.resolveModuleName(name, importer, { ...options, ...OVERRIDES }, ts.sys).resolvedModule;
  }
}

function readOptions(folder: string, configFile: string | undefined): ts.CompilerOptions {
  // The list of files is not needed, so no folder is searched for them.
  const host = { ...ts.sys, readDirectory: (): string[] => [] };
  if (!configFile) return ts.parseJsonConfigFileContent({ compilerOptions: PULUMI_DEFAULTS }, host, folder).options;
  const { config } = ts.readConfigFile(configFile, ts.sys.readFile);
  return ts.parseJsonConfigFileContent(config, host, dirname(configFile)).options;
}

/**
 * The default library includes the browser's types, which would be half of all that there is to parse. Node's types, which
 * are not loaded here, give a real project ES2020 at least.
 */
function libraryWithoutBrowser(options: ts.CompilerOptions): string {
  if ((options.target ?? ts.ScriptTarget.ES5) < ts.ScriptTarget.ES2020) return "lib.es2020.d.ts";
  return ts.getDefaultLibFileName(options).replace(".full.d.ts", ".d.ts");
}

function installedDependsOn({ resolvedFileName }: ts.ResolvedModuleFull, packageName: string): boolean {
  const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(resolvedFileName)?.[0];
  const manifest = folder && parseJson(ts.sys.readFile(join(folder, MANIFEST)) ?? "");
  return ["dependencies", "peerDependencies"].some((section) => dig(manifest, section, packageName) !== undefined);
}

function asDeclarations(file: string | undefined): ts.ResolvedModuleFull | undefined {
  return file ? { resolvedFileName: file, extension: ts.Extension.Dts } : undefined;
}

/** The compiler's own way of reading a file drops a byte order mark, which would move every offset. */
function readWithByteOrderMark(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}
