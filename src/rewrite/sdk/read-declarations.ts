import { cached } from "../../core/collections.js";
import type { SdkExport } from "../../core/rewrite/sdk.js";
import ts from "../typescript.cjs";
import { ClassReader, parseDeclarations } from "./read-classes.js";
import { deprecationOf } from "./read-properties.js";
import type { SdkFiles } from "./sdk-files.js";

export interface DeclaredExport extends SdkExport {
  members?: () => LazyMembers;
}

/** Each member is read when it is first asked for, since a program uses a thousandth of an SDK. */
export type LazyMembers = Map<string, ReadMember>;

type ReadMember = () => DeclaredExport | undefined;

function functionTokenIn(code: string): string | undefined {
  return /runtime\.invoke\w*\("([^"]+)/.exec(code)?.[1];
}

/** The statements of one file or namespace, as they are being read. */
interface ExportScope {
  file: string;
  members: LazyMembers;
  /** The specifier of each `import * as name`, by that name. */
  importedModules: Map<string, string>;
}

/** Reads the exports of an SDK's `.d.ts` files. It only parses them, since a type check of a whole SDK takes gigabytes. */
export class DeclarationReader {
  readonly #exportsByFile = new Map<string, LazyMembers>();
  readonly #classes: ClassReader;

  constructor(
    private readonly files: SdkFiles,
    findAtTopLevel: (name: string) => SdkExport | undefined,
  ) {
    this.#classes = new ClassReader(files, findAtTopLevel);
  }

  module(file: string): DeclaredExport {
    return { kind: "module", members: () => this.#exportsOf(file) };
  }

  #exportsOf(file: string): LazyMembers {
    return cached(this.#exportsByFile, file, () => {
      const { common, namespaces } = this.files.split(file);
      const membersIn = (text: string): LazyMembers => this.#membersOf(file, parseDeclarations(file, text).statements);
      const members = membersIn(common);
      for (const [name, text] of namespaces) members.set(name, () => membersIn(text).get(name)?.());
      return members;
    });
  }

  #importedFrom(importer: string, specifier: string): LazyMembers {
    const file = this.files.resolve(importer, specifier);
    return file ? this.#exportsOf(file) : new Map();
  }

  #membersOf(file: string, statements: readonly ts.Statement[]): LazyMembers {
    const scope: ExportScope = { file, members: new Map(), importedModules: new Map() };
    for (const statement of statements) this.#readStatement(scope, statement);
    return scope.members;
  }

  #readStatement(scope: ExportScope, node: ts.Statement): void {
    if (ts.isImportDeclaration(node)) {
      const bindings = node.importClause?.namedBindings;
      if (bindings && ts.isNamespaceImport(bindings)) {
        scope.importedModules.set(bindings.name.text, stringIn(node.moduleSpecifier));
      }
    } else if (ts.isExportDeclaration(node)) {
      this.#readExport(scope, node);
    } else if (ts.isVariableStatement(node)) {
      for (const variable of node.declarationList.declarations) {
        addMember(scope, variable.name, () => this.#variable(scope.file, variable, node));
      }
    } else if (ts.isClassDeclaration(node)) {
      addMember(scope, node.name, () => this.#classes.class(scope.file, node));
    } else if (ts.isFunctionDeclaration(node)) {
      addMember(scope, node.name, () => this.#function(scope.file, node));
    } else if (ts.isTypeAliasDeclaration(node)) {
      addMemberIfNew(scope, node.name, () => ({ kind: "type" }));
    } else if (ts.isInterfaceDeclaration(node)) {
      addMemberIfNew(scope, node.name, () => this.#classes.interface(scope.file, node));
    } else if (ts.isModuleDeclaration(node)) {
      this.#readNamespace(scope, node);
    }
  }

  #readExport(scope: ExportScope, { exportClause, moduleSpecifier }: ts.ExportDeclaration): void {
    const specifier = stringIn(moduleSpecifier);
    if (!exportClause) {
      addAllMembers(scope, this.#importedFrom(scope.file, specifier));
    } else if (ts.isNamedExports(exportClause)) {
      for (const { name, propertyName } of exportClause.elements) {
        addMember(scope, name, () => this.#reexported(scope, (propertyName ?? name).text, specifier));
      }
    }
  }

  /** Reads the `name` in `export { name } from "specifier"`, or in `export { name }` if the specifier is empty. */
  #reexported({ file, importedModules }: ExportScope, name: string, specifier: string): DeclaredExport | undefined {
    if (specifier) return this.#importedFrom(file, specifier).get(name)?.();
    const moduleSpecifier = importedModules.get(name);
    const moduleFile = moduleSpecifier === undefined ? undefined : this.files.resolve(file, moduleSpecifier);
    return moduleFile ? this.module(moduleFile) : { kind: "value" };
  }

  #readNamespace(scope: ExportScope, { name, body }: ts.ModuleDeclaration): void {
    if (!body || !ts.isModuleBlock(body)) {
      addMemberIfNew(scope, name, () => ({ kind: "value" }));
      return;
    }
    const members = (): LazyMembers => this.#membersOf(scope.file, body.statements);
    // With `declare module "."`, a file that was written by hand adds to the module around it.
    if (stringIn(name) === ".") addAllMembers(scope, members());
    const hasOnlyTypes = scope.file.includes("types") && !body.statements.some(ts.isVariableStatement);
    addMemberIfNew(scope, name, () => ({ kind: hasOnlyTypes ? "module" : "value", members }));
  }

  #variable(file: string, { name, type }: ts.VariableDeclaration, statement: ts.Node): DeclaredExport | undefined {
    // An index that loads its files lazily has `export declare const Bucket: typeof import("./bucket").Bucket`.
    if (type && ts.isImportTypeNode(type) && ts.isLiteralTypeNode(type.argument) && type.qualifier) {
      const members = this.#importedFrom(file, stringIn(type.argument.literal));
      return members.get(type.qualifier.getText())?.();
    }
    return this.#value(file, name.getText(), type, statement);
  }

  #function(file: string, node: ts.FunctionDeclaration): DeclaredExport {
    const token = functionTokenIn(this.files.codeOf(file));
    // The file also has the function's `Output` form, which gets no token.
    const isOwnToken = token?.endsWith(`:${node.name?.text}`);
    return { kind: "function", deprecation: deprecationOf(node), token: isOwnToken ? token : undefined };
  }

  /** A constant, or an object of constants such as an enum. `commented` is the node that has its comment. */
  #value(file: string, name: string, type: ts.TypeNode | undefined, commented: ts.Node): DeclaredExport {
    if (type && ts.isTypeLiteralNode(type)) {
      const members: LazyMembers = new Map();
      for (const member of type.members.filter(ts.isPropertySignature)) {
        const memberName = member.name.getText();
        members.set(memberName, () => this.#value(file, memberName, member.type, member));
      }
      return { kind: "value", members: () => members };
    }
    return { kind: "value", deprecation: deprecationOf(commented), constant: this.#constantOf(file, name, type) };
  }

  /** A constant's text is its type, or else is assigned in the JavaScript. */
  #constantOf(file: string, name: string, type: ts.TypeNode | undefined): string | undefined {
    if (type && ts.isLiteralTypeNode(type) && ts.isStringLiteral(type.literal)) return type.literal.text;
    const assignment = new RegExp(String.raw`\.${name.replace(/\W/g, "")} = "([^"\\]*)";`);
    return assignment.exec(this.files.codeOf(file))?.[1];
  }
}

function addMember({ members }: ExportScope, name: ts.Node | undefined, read: ReadMember): void {
  if (name && ts.isIdentifier(name)) members.set(name.text, read);
}

/** An enum is declared as a constant and as a type of the same name. The constant says more, so a type does not replace it. */
function addMemberIfNew({ members }: ExportScope, name: ts.Node, read: ReadMember): void {
  if (ts.isIdentifier(name) && !members.has(name.text)) members.set(name.text, read);
}

function addAllMembers({ members }: ExportScope, added: LazyMembers): void {
  for (const [name, read] of added) members.set(name, read);
}

/** The text of a string literal. Any other node gives an empty string. */
function stringIn(node: ts.Node | undefined): string {
  return node && ts.isStringLiteral(node) ? node.text : "";
}
