import { existsSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached } from "../../core/collections.js";
import { isWithin } from "../../system/files.js";
import type { SdkFiles } from "../sdk/sdk-files.js";
import ts from "../typescript.cjs";

/** What Pulumi compiles with where a project has no tsconfig.json. */
const DEFAULTS = { target: "es2020", module: "commonjs", moduleResolution: "node" };

const OVERRIDES: ts.CompilerOptions = {
  noEmit: true,
  allowJs: true,
  skipLibCheck: true,

  composite: false,
};

/** Node's own types are large, and are loaded only for a program that seems to need them. */
const NODE_WORDS = [
  ...builtinModules,
  "node",
  "require",
  "exports",
  "Buffer",
  "__dirname",
  "URL",
  "fetch",
  "setTimeout",
];

/** The lines of a module's index that stand for one resource or function. */
const EXPORT_LINE =
  /^export (?:\{([^}]*)\} from "\.\/\w+"|(?:type|declare const) (\w+)(?: =|: typeof) import\("\.\/\w+"\)\.\w+);$/gm;
const MODULE_LINE = /^import \* as (\w+) from "\.\/\w+";$/gm;
const REFERENCE = /import \{[^}]*\}|\b\w+(?:\.\w+)+/g;

/** Compiles one project against one SDK after another, parsing each file once. */
export class Compiler {
  readonly #options: ts.CompilerOptions;
  readonly #parsed = new Map<string, Map<string, ts.SourceFile>>();
  readonly #resolutions: ts.ModuleResolutionCache;

  constructor(
    private readonly folder: string,
    private readonly packageName: string,
    configFile: string | undefined,
  ) {
    const config = configFile ? ts.readConfigFile(configFile, ts.sys.readFile).config : { compilerOptions: DEFAULTS };
    const host = { ...ts.sys, readDirectory: (): string[] => [] };
    const { options } = ts.parseJsonConfigFileContent(config, host, configFile ? dirname(configFile) : folder);
    // Without the browser's library, which is half of all that there is to parse.
    const lib = options.lib ?? [
      ts
        .getDefaultLibFileName(options)
        .replace(/(\.full)?\.d/, ".d")
        .replace(/^lib\.(es6\.)?d/, "lib.es2020.d"),
    ];
    this.#options = { ...options, lib, ...OVERRIDES };
    this.#resolutions = ts.createModuleResolutionCache(folder, (name) => name, this.#options);
  }

  /**
   * `texts` holds the program's files, and takes the place of those on disk. Only the parts of the SDK that something
   * names are loaded, since the whole of one can take gigabytes.
   */
  compile(texts: ReadonlyMap<string, string>, sdk: SdkFiles, overrides: ts.CompilerOptions = {}): ts.Program {
    const words = new Set<string>();
    for (const text of texts.values()) addWords(words, text);
    const types = NODE_WORDS.some((word) => words.has(word)) ? ["node"] : [];
    const trimmed = new Map<string, string>();
    for (;;) {
      const known = words.size;
      const program = ts.createProgram(
        [...texts.keys()],
        { ...this.#options, types, ...overrides },
        this.#host(texts, sdk, words, trimmed),
      );
      for (const { fileName, text } of program.getSourceFiles())
        if (isWithin(sdk.root, fileName) && !fileName.endsWith("index.d.ts"))
          addWords(words, text.match(REFERENCE)?.join() ?? "");
        else if (!fileName.includes("/node_modules/") && !isWithin(sdk.root, fileName)) addWords(words, text);
      if (words.size === known) return program;
    }
  }

  #host(
    texts: ReadonlyMap<string, string>,
    sdk: SdkFiles,
    words: ReadonlySet<string>,
    bare: Map<string, string>,
  ): ts.CompilerHost {
    const host = ts.createCompilerHost(this.#options, true);
    const read = (file: string): string | undefined =>
      isWithin(sdk.root, file) ? trim(sdk, file, words, bare) : (texts.get(file) ?? readIfThere(file));
    return {
      ...host,
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      getSourceFile: (file, options) => {
        const text = read(file);
        const versions = cached(this.#parsed, file, () => new Map());
        return text === undefined
          ? undefined
          : cached(versions, text, () => ts.createSourceFile(file, text, options, !file.endsWith(".d.ts")));
      },
      resolveTypeReferenceDirectiveReferences: (references, from, _, options) =>
        references.map((each) =>
          typeof each === "string"
            ? ts.resolveTypeReferenceDirective(each, from, options, ts.sys)
            : { resolvedTypeReferenceDirective: undefined },
        ),
      resolveModuleNameLiterals: (literals, from, _, options, source) =>
        literals.map((literal) => ({
          resolvedModule: this.#resolve(literal.text, from, sdk, ts.getModeForUsageLocation(source, literal, options)),
        })),
    };
  }

  #resolve(name: string, from: string, sdk: SdkFiles, mode: ts.ResolutionMode): ts.ResolvedModuleFull | undefined {
    const declared = (file: string | undefined): ts.ResolvedModuleFull | undefined =>
      file ? { resolvedFileName: file, extension: ts.Extension.Dts } : undefined;
    const usual = (importer: string): ts.ResolvedModuleFull | undefined =>
      ts.resolveModuleName(name, importer, this.#options, ts.sys, this.#resolutions, undefined, mode).resolvedModule;
    const [isInSdk, isInstalled] = [isWithin(sdk.root, from), from.includes("/node_modules/")];
    if (isInSdk && name.startsWith(".")) return declared(sdk.resolve(from, name));
    if (`${name}/`.startsWith(`${this.packageName}/`) && !isInstalled)
      return declared(sdk.resolve(join(sdk.root, "index.d.ts"), `.${name.slice(this.packageName.length)}/`));
    // The program and the SDK must share one copy of Pulumi, and this tool has one if the project does not.
    if (/^@pulumi\/pulumi(\/|$)/.test(name))
      return usual(join(this.folder, "index.ts")) ?? usual(fileURLToPath(import.meta.url));
    // Other providers and components are large, and keep whichever SDK they have.
    if (isInSdk || name.startsWith("@pulumi/")) return undefined;
    // Pulumi's own dependencies, such as gRPC and the compiler, never show in a program's types.
    if (from.includes("/@pulumi/pulumi/") && !name.startsWith(".")) return undefined;
    return usual(from);
  }
}

/** The compiler's own reading would drop a byte order mark, and so move every offset. */
function readIfThere(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

function addWords(words: Set<string>, text: string): void {
  for (const word of text.match(/\w+/g) ?? []) words.add(word);
}

/** `bare` keeps texts without their comments, which are most of an SDK. */
function trim(sdk: SdkFiles, file: string, words: ReadonlySet<string>, bare: Map<string, string>): string {
  const { common, namespaces } = sdk.split(file);
  const parts = [["", common], ...[...namespaces].filter(([name]) => words.has(name))];
  const text = parts
    .map(([name, part = ""]) => cached(bare, `${file} ${name}`, () => part.replace(/\/\*\*.*?\*\//gs, "")))
    .join("\n");
  if (!file.endsWith("index.d.ts")) return text;
  const isNamed = (names: string): boolean => names.split(/\W+/).some((name) => words.has(name));
  return text
    .replace(EXPORT_LINE, (line, list?: string, name?: string) => (isNamed(list ?? name ?? "") ? line : ""))
    .replace(MODULE_LINE, (line, name: string) => (words.has(name) ? line : ""));
}
