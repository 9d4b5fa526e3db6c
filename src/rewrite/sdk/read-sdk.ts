import { join } from "node:path";
import { addTo, cached } from "../../core/collections.js";
import { dotted, type Export, type Name, nameOfToken, type Sdk } from "../../core/rewrite/sdk.js";
import ts from "../typescript.cjs";
import { deprecationOf, propertiesOf } from "./read-properties.js";
import type { SdkFiles } from "./sdk-files.js";

/** Each is read when it is first asked for, since a program uses a thousandth of an SDK. */
type Members = Map<string, () => Declared | undefined>;

interface Declared extends Export {
  members?: () => Members;
}

const RESOURCE_TOKEN = /__pulumiType = ['"]([^'"]+)/;
const FUNCTION_TOKEN = /runtime\.invoke\w*\("([^"]+)/;

/** What an SDK offers, from its declarations. */
export function readSdk(files: SdkFiles, version: string): Sdk {
  const reader = new DeclarationReader(files);
  const found = new Map<string, Declared | undefined>();
  const members = new Map<Declared | undefined, Members>();
  const membersOf = (name: Name): Members => {
    const declared = find(name);
    return cached(members, declared, () => declared?.members?.() ?? new Map());
  };
  const find = (name: Name): Declared | undefined =>
    cached(found, dotted(name), () =>
      name.length === 0
        ? reader.module(join(files.root, "index.d.ts"))
        : membersOf(name.slice(0, -1)).get(name.at(-1) ?? "")?.(),
    );
  let aliases: Map<string, Name[]> | undefined;
  return {
    version,
    find,
    namesIn: (name) => [...membersOf(name).keys()],
    aliases() {
      aliases ??= aliasesIn(files);
      return aliases;
    },
  };
}

function aliasesIn(files: SdkFiles): Map<string, Name[]> {
  const aliases = new Map<string, Name[]>();
  for (const code of files.allCode()) {
    const list = /aliases: \[.*/.exec(code)?.[0];
    const token = list && RESOURCE_TOKEN.exec(code)?.[1];
    for (const [, alias = ""] of token ? list.matchAll(/type: "([^"]+)"/g) : [])
      if (token && alias !== token) addTo(aliases, alias, nameOfToken(token));
  }
  return aliases;
}

class DeclarationReader {
  readonly #exports = new Map<string, Members>();

  constructor(private readonly files: SdkFiles) {}

  module(file: string): Declared {
    return { kind: "module", members: () => this.#exportsOf(file) };
  }

  #exportsOf(file: string | undefined): Members {
    if (!file) return new Map();
    return cached(this.#exports, file, () => {
      const { common, namespaces } = this.files.split(file);
      const members = this.#members(file, parse(file, common).statements);
      for (const [name, text] of namespaces)
        members.set(name, () => this.#members(file, parse(file, text).statements).get(name)?.());
      return members;
    });
  }

  #members(file: string, statements: readonly ts.Statement[]): Members {
    const members: Members = new Map();
    const modules = new Map<string, string>();
    const from = (specifier: string): Members => this.#exportsOf(this.files.resolve(file, specifier));
    const specifierOf = (node: ts.Node | undefined): string => (node && ts.isStringLiteral(node) ? node.text : "");
    // An enum is a constant and a type of one name, and the constant says more.
    const add = (name: ts.Node | undefined, read: () => Declared | undefined, isWeak = false): void => {
      if (name && ts.isIdentifier(name) && !(isWeak && members.has(name.text))) members.set(name.text, read);
    };

    for (const node of statements) {
      if (ts.isImportDeclaration(node)) {
        const bindings = node.importClause?.namedBindings;
        if (bindings && ts.isNamespaceImport(bindings))
          modules.set(bindings.name.text, specifierOf(node.moduleSpecifier));
      } else if (ts.isExportDeclaration(node)) {
        const specifier = specifierOf(node.moduleSpecifier);
        if (!node.exportClause) for (const [name, read] of from(specifier)) members.set(name, read);
        else if (ts.isNamedExports(node.exportClause))
          for (const { name, propertyName = name } of node.exportClause.elements)
            add(name, () => {
              if (specifier) return from(specifier).get(propertyName.text)?.();
              const module = this.files.resolve(file, modules.get(propertyName.text) ?? "");
              return module && modules.has(propertyName.text) ? this.module(module) : { kind: "value" };
            });
      } else if (ts.isVariableStatement(node)) {
        for (const { name, type } of node.declarationList.declarations)
          add(name, () =>
            type && ts.isImportTypeNode(type) && ts.isLiteralTypeNode(type.argument) && type.qualifier
              ? from(specifierOf(type.argument.literal)).get(type.qualifier.getText())?.()
              : this.#value(file, name.getText(), type, node),
          );
      } else if (ts.isTypeAliasDeclaration(node)) add(node.name, () => ({ kind: "type" }), true);
      else if (ts.isInterfaceDeclaration(node))
        add(node.name, () => ({ kind: "type", properties: propertiesOf(node) }), true);
      else if (ts.isClassDeclaration(node) || ts.isFunctionDeclaration(node))
        add(node.name, () => this.#callable(file, node));
      else if (ts.isModuleDeclaration(node) && node.body && ts.isModuleBlock(node.body)) {
        const { statements: inner } = node.body;
        // A mixin adds to the module around it.
        if (specifierOf(node.name) === ".")
          for (const [name, read] of this.#members(file, inner)) members.set(name, read);
        const kind = file.includes("types") && !inner.some(ts.isVariableStatement) ? "module" : "value";
        add(node.name, () => ({ kind, members: () => this.#members(file, inner) }), true);
      } else if (ts.isModuleDeclaration(node)) add(node.name, () => ({ kind: "value" }), true);
    }
    return members;
  }

  #callable(file: string, node: ts.ClassDeclaration | ts.FunctionDeclaration): Declared {
    const code = this.files.codeOf(file);
    const deprecation = deprecationOf(node);
    if (ts.isFunctionDeclaration(node)) {
      const token = FUNCTION_TOKEN.exec(code)?.[1];
      return { kind: "function", deprecation, token: token?.endsWith(`:${node.name?.text}`) ? token : undefined };
    }
    const token = RESOURCE_TOKEN.exec(code)?.[1];
    if (!token) return { kind: "type", deprecation };
    // A provider's own class records only the package's name.
    const whole = token.includes(":") ? token : `pulumi:providers:${token}`;
    return { kind: "resource", deprecation, token: whole, properties: propertiesOf(node) };
  }

  #value(file: string, name: string, type: ts.TypeNode | undefined, node: ts.Node): Declared {
    if (type && ts.isTypeLiteralNode(type)) {
      const members = type.members.filter(ts.isPropertySignature).map((member) => {
        const name = member.name.getText();
        return [name, (): Declared => this.#value(file, name, member.type, member)] as const;
      });
      return { kind: "value", members: () => new Map(members) };
    }
    const literal =
      type && ts.isLiteralTypeNode(type) && ts.isStringLiteral(type.literal) ? type.literal.text : undefined;
    const assigned = new RegExp(String.raw`\.${name.replace(/\W/g, "")} = "([^"\\]*)";`);
    return {
      kind: "value",
      deprecation: deprecationOf(node),
      constant: literal ?? assigned.exec(this.files.codeOf(file))?.[1],
    };
  }
}

function parse(file: string, text: string): ts.SourceFile {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  return ts.createSourceFile(file, text, options, true);
}
