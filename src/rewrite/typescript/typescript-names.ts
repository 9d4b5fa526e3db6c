import { soleItem } from "../../core/collections.js";
import type { Name, Sdk } from "../../core/rewrite/sdk.js";
import { encloses } from "../../core/rewrite/source-spans.js";
import type { Binding, Import, NameUse, Value } from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";
import { type ParsedFiles, spanAt, subpathIn, withoutQuotes } from "./typescript-nodes.js";

type ImportedElement = ts.Identifier | ts.ImportSpecifier | ts.BindingElement;

/** Finds a program's imports of an SDK, and the names that it reaches through them. */
export class TypeScriptNames {
  readonly imports: Import[] = [];
  readonly #bindings = new Map<ts.Symbol | undefined, Binding>();
  /** The local names of all those bindings. They spare asking the compiler about every other identifier. */
  readonly #localNames = new Set<string>();
  /** The `aws` of each `const { Role } = aws.iam`. */
  readonly #startsOfModules = new Set<ts.Node>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly files: ParsedFiles,
    private readonly sdk: Sdk,
    private readonly packageName: string,
    private readonly readValue: (expression: ts.Expression) => Value,
  ) {
    for (const { statements } of files.keys()) {
      for (const statement of statements) this.#readStatement(statement);
    }
    for (const source of files.keys()) this.#readModulesTakenApart(source);
  }

  /** The longest name of the SDK that starts with this identifier. */
  useAt(identifier: ts.Identifier): NameUse | undefined {
    if (!this.#localNames.has(identifier.text)) return undefined;
    const symbol = this.#symbolAt(identifier);
    const binding = symbol && this.#bindings.get(symbol);
    if (!binding?.name) return undefined;
    const span = spanAt(identifier, this.files);
    const isTheImportItself = binding.file === span.file && encloses(binding, span);
    if (isTheImportItself) return undefined;
    // The statement that takes a module apart is edited as an import. It only needs the name that it starts with.
    if (this.#startsOfModules.has(identifier)) return { ...span, name: binding.name, path: [...binding.name], binding };

    let name: Name = binding.name;
    let expression: ts.Node = identifier;
    for (let member = memberAfter(expression); member; member = memberAfter(expression)) {
      const longerName = [...name, member.text];
      if (this.sdk.find(longerName)) {
        name = longerName;
        expression = expression.parent;
      } else if (this.sdk.find(name)?.kind === "module") {
        // The module has this member only at run time, as with `aws.sdk`. The use still needs its import.
        return { ...span, name, path: [...name], binding };
      } else {
        break;
      }
    }
    const { parent } = identifier;
    const isFixed = ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent);
    const isModuleAsValue = this.sdk.find(name)?.kind === "module" && !ts.isTypeQueryNode(expression.parent);
    const argument = soleArgumentOf(expression);
    const soleArgument = argument && ((): Value => this.readValue(argument));
    return { ...span, end: expression.end, name, path: [...name], binding, isFixed, isModuleAsValue, soleArgument };
  }

  #symbolAt(identifier: ts.Identifier): ts.Symbol | undefined {
    const { parent } = identifier;
    if (ts.isShorthandPropertyAssignment(parent)) return this.checker.getShorthandAssignmentValueSymbol(parent);
    if (ts.isExportSpecifier(parent)) return this.checker.getExportSpecifierLocalTargetSymbol(parent);
    return this.checker.getSymbolAtLocation(identifier);
  }

  #readStatement(statement: ts.Statement): void {
    if (ts.isImportDeclaration(statement)) {
      this.#readImport(statement);
    } else if (ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference)) {
      this.#addImport(statement, statement.moduleReference.expression, "module", [statement.name]);
    } else if (ts.isVariableStatement(statement)) {
      this.#readRequire(statement);
    }
  }

  #readImport(statement: ts.ImportDeclaration): void {
    const { importClause, moduleSpecifier } = statement;
    const { name: defaultName, namedBindings } = importClause ?? {};
    if (namedBindings && ts.isNamedImports(namedBindings)) {
      this.#addImport(statement, moduleSpecifier, "as", namedBindings.elements);
    }
    if (defaultName) this.#addImport(statement, moduleSpecifier, "module", [defaultName]);
    if (namedBindings && ts.isNamespaceImport(namedBindings)) {
      this.#addImport(statement, moduleSpecifier, "module", [namedBindings.name]);
    }
  }

  #readRequire(statement: ts.VariableStatement): void {
    const declaration = soleItem(statement.declarationList.declarations);
    if (!declaration?.initializer || !ts.isCallExpression(declaration.initializer)) return;
    const { name, initializer: call } = declaration;
    const [specifier] = call.arguments;
    if (!specifier || call.expression.getText() !== "require") return;
    if (ts.isIdentifier(name)) this.#addImport(statement, specifier, "module", [name]);
    if (ts.isObjectBindingPattern(name)) this.#addImport(statement, specifier, ":", name.elements);
  }

  /** Reads `const { Role } = aws.iam`, `const iam = aws.iam` and `import iam = aws.iam`, at any depth, as imports. */
  #readModulesTakenApart(node: ts.Node): void {
    const taken = moduleTakenIn(node);
    const start = taken && firstIdentifierOf(taken.module);
    const use = start && this.useAt(start);
    if (taken && start && use?.end === taken.module.end && this.sdk.find(use.name)?.kind === "module") {
      this.#startsOfModules.add(start);
      this.imports.push({
        ...spanAt(node, this.files),
        module: spanAt(taken.module, this.files),
        form: taken.form,
        bindings: taken.elements.map((element) => this.#addBinding(element, [...use.name])),
        through: use.binding,
      });
    }
    ts.forEachChild(node, (child) => this.#readModulesTakenApart(child));
  }

  /** Does nothing for an import of another package. */
  #addImport(
    statement: ts.Node,
    specifier: ts.Expression,
    form: Import["form"],
    elements: readonly ImportedElement[],
  ): void {
    const subpath = ts.isStringLiteral(specifier) ? subpathIn(this.packageName, specifier.text) : undefined;
    if (subpath === undefined) return;
    const modulePath = this.#modulePathOf(subpath);
    this.imports.push({
      ...spanAt(statement, this.files),
      module: withoutQuotes(spanAt(specifier, this.files)),
      form,
      bindings: elements.map((element) => this.#addBinding(element, modulePath)),
    });
  }

  #modulePathOf(subpath: string): string[] {
    const withoutIndex = subpath.replace(/(\/index)?(\.js)?$/, "");
    const segments = withoutIndex.split("/").filter(Boolean);
    // The last segment may be a file within a module, as in `s3/bucket`. Its names are those of the module.
    return this.sdk.find(segments)?.kind === "module" ? segments : segments.slice(0, -1);
  }

  #addBinding(element: ImportedElement, modulePath: string[]): Binding {
    const bindsModule = ts.isIdentifier(element);
    const local = bindsModule ? element : element.name;
    const path = bindsModule ? modulePath : [...modulePath, (element.propertyName ?? element.name).getText()];
    const name = this.sdk.find(path) ? path : undefined;
    const binding = { ...spanAt(element, this.files), local: local.getText(), path, name };
    this.#bindings.set(this.checker.getSymbolAtLocation(local), binding);
    this.#localNames.add(binding.local);
    return binding;
  }
}

/** A statement that gives local names to a module or to its members. Other files could use an exported one, so that is none. */
function moduleTakenIn(
  node: ts.Node,
): { module: ts.Node; form: Import["form"]; elements: readonly ImportedElement[] } | undefined {
  if (!ts.isVariableStatement(node) && !ts.isImportEqualsDeclaration(node)) return undefined;
  if (node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword)) return undefined;
  if (ts.isImportEqualsDeclaration(node))
    return { module: node.moduleReference, form: "module", elements: [node.name] };

  const { name, initializer: module } = soleItem(node.declarationList.declarations) ?? {};
  if (!name || !module || ts.isArrayBindingPattern(name)) return undefined;
  if (ts.isIdentifier(name)) return { module, form: "module", elements: [name] };
  const isFlat = name.elements.every((element) => ts.isIdentifier(element.name) && !element.dotDotDotToken);
  return isFlat ? { module, form: ":", elements: name.elements } : undefined;
}

/** The `a` of `a.b.c`, in an expression or in a type. */
function firstIdentifierOf(node: ts.Node): ts.Identifier | undefined {
  if (ts.isPropertyAccessExpression(node)) return firstIdentifierOf(node.expression);
  if (ts.isQualifiedName(node)) return firstIdentifierOf(node.left);
  return ts.isIdentifier(node) ? node : undefined;
}

/** The `b` of `a.b`, given the `a`, in an expression or in a type. */
function memberAfter(node: ts.Node): ts.MemberName | undefined {
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent) && parent.expression === node) return parent.name;
  return ts.isQualifiedName(parent) && parent.left === node ? parent.right : undefined;
}

function soleArgumentOf(callee: ts.Node): ts.Expression | undefined {
  const { parent } = callee;
  const argument = ts.isCallExpression(parent) && parent.expression === callee ? soleItem(parent.arguments) : undefined;
  return argument && !ts.isSpreadElement(argument) ? argument : undefined;
}
