import type { Name, Sdk } from "../../core/rewrite/sdk.js";
import type { Binding, Import, NameUse } from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";
import { type Files, spanAt } from "./typescript-nodes.js";

/** Finds a program's imports of an SDK, and the names that it reaches through them. */
export class TypeScriptNames {
  readonly imports: Import[] = [];
  readonly #bindings = new Map<ts.Symbol | undefined, Binding>();
  readonly #locals = new Set<string>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly files: Files,
    private readonly sdk: Sdk,
    private readonly packageName: string,
  ) {
    for (const { statements } of files.keys()) for (const statement of statements) this.#statement(statement);
  }

  #statement(node: ts.Statement): void {
    if (ts.isImportDeclaration(node) && node.importClause) {
      const { name, namedBindings } = node.importClause;
      if (namedBindings && ts.isNamedImports(namedBindings))
        this.#add(node, node.moduleSpecifier, "as", namedBindings.elements);
      for (const each of [name, namedBindings && ts.isNamespaceImport(namedBindings) ? namedBindings.name : undefined])
        if (each) this.#add(node, node.moduleSpecifier, "module", [each]);
    } else if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference))
      this.#add(node, node.moduleReference.expression, "module", [node.name]);
    else if (ts.isVariableStatement(node) && node.declarationList.declarations.length === 1) {
      const { name, initializer } = node.declarationList.declarations[0] ?? {};
      const module =
        initializer &&
        ts.isCallExpression(initializer) &&
        initializer.expression.getText() === "require" &&
        initializer.arguments[0];
      if (module && name && ts.isIdentifier(name)) this.#add(node, module, "module", [name]);
      if (module && name && ts.isObjectBindingPattern(name)) this.#add(node, module, ":", name.elements);
    }
  }

  #add(
    node: ts.Node,
    module: ts.Expression,
    form: Import["form"],
    elements: readonly (ts.Identifier | ts.ImportSpecifier | ts.BindingElement)[],
  ): void {
    if (!ts.isStringLiteral(module) || !`${module.text}/`.startsWith(`${this.packageName}/`)) return;
    const folders = module.text
      .slice(this.packageName.length)
      .replace(/(\/index)?(\.js)?$/, "")
      .split("/")
      .filter(Boolean);
    // A file within a module has the same names as the module.
    const base = folders.filter((_, index) => index < folders.length - 1 || this.sdk.find(folders)?.kind === "module");
    const bindings = elements.map((element): Binding => {
      const local = ts.isIdentifier(element) ? element : element.name;
      const path = ts.isIdentifier(element) ? base : [...base, (element.propertyName ?? element.name).getText()];
      const binding = {
        ...spanAt(element, this.files),
        local: local.getText(),
        path,
        name: this.sdk.find(path) && path,
      };
      this.#bindings.set(this.checker.getSymbolAtLocation(local), binding);
      this.#locals.add(binding.local);
      return binding;
    });
    const { file, start, end } = spanAt(module, this.files);
    this.imports.push({
      ...spanAt(node, this.files),
      module: { file, start: start + 1, end: end - 1 },
      form,
      bindings,
    });
  }

  /** The longest name of the SDK that starts with this identifier. */
  at(node: ts.Identifier): NameUse | undefined {
    if (!this.#locals.has(node.text)) return undefined;
    const { checker, sdk } = this;
    const { parent } = node;
    const symbol = ts.isShorthandPropertyAssignment(parent)
      ? checker.getShorthandAssignmentValueSymbol(parent)
      : ts.isExportSpecifier(parent)
        ? checker.getExportSpecifierLocalTargetSymbol(parent)
        : checker.getSymbolAtLocation(node);
    const binding = symbol && this.#bindings.get(symbol);
    const span = spanAt(node, this.files);
    if (!binding?.name || (binding.file === span.file && binding.start <= span.start && span.end <= binding.end))
      return undefined;

    let name: Name = binding.name;
    let whole: ts.Node = node;
    for (;;) {
      const outer = whole.parent;
      const next = ts.isPropertyAccessExpression(outer)
        ? outer.name
        : ts.isQualifiedName(outer)
          ? outer.right
          : undefined;
      // What a module has only at run time, as `aws.sdk`, is a name of it all the same.
      if (!next || next === whole || !(sdk.find([...name, next.text]) || sdk.find(name)?.kind === "module")) break;
      if (!sdk.find([...name, next.text])) return { ...span, name, path: [...name], binding };
      [name, whole] = [[...name, next.text], outer];
    }
    const isFixed = ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent);
    return { ...span, end: whole.end, name, path: [...name], binding, isFixed };
  }
}
