import { addTo, cached } from "../../core/collections.js";
import {
  type Access,
  computed,
  type Entry,
  type ProgramFile,
  type Span,
  unknownAt,
  type Value,
  type Variable,
} from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";
import type { SdkTypes } from "./sdk-types.js";
import { accessAt, bareOf, isWrapper, keyOf, spanAt } from "./typescript-nodes.js";

const { QuestionQuestionToken, BarBarToken, AmpersandAmpersandToken } = ts.SyntaxKind;

/** Turns expressions into values, following variables, loops and the program's own functions where no type is declared. */
export class TypeScriptValues {
  readonly #values = new Map<ts.Node, Value>();
  readonly #variables = new Map<ts.Symbol, Variable | undefined>();
  readonly #identifiers = new Map<string, ts.Identifier[]>();
  readonly #imported = new Set<ts.SourceFile | undefined>();
  readonly #renamed: ts.Identifier[] = [];

  constructor(
    private readonly types: SdkTypes,
    private readonly files: ReadonlyMap<ts.SourceFile, ProgramFile>,
  ) {
    const index = (node: ts.Node): void => {
      const { parent } = node;
      if (ts.isIdentifier(node)) addTo(this.#identifiers, node.text, node);
      if (ts.isIdentifier(node) && (ts.isImportSpecifier(parent) || ts.isImportClause(parent)))
        this.#renamed.push(node);
      if (ts.isStringLiteral(node) && ts.isImportDeclaration(parent))
        this.#imported.add(types.checker.getSymbolAtLocation(node)?.valueDeclaration?.getSourceFile());
      ts.forEachChild(node, index);
    };
    for (const source of files.keys()) index(source);
  }

  has(node: ts.Node): boolean {
    return this.#values.has(node);
  }

  of(node: ts.Expression): Value {
    return cached(this.#values, node, () => this.#read(node, this.#span(node)));
  }

  #span(node: ts.Node): Span {
    return spanAt(node, this.files);
  }

  #read(node: ts.Expression, span: Span): Value {
    const either = (...options: ts.Expression[]): Value => ({
      ...span,
      kind: "either",
      options: options.map((each) => this.of(each)),
    });
    if (isWrapper(node)) return either(node.expression);
    if (ts.isConditionalExpression(node)) return either(node.whenTrue, node.whenFalse);
    if (
      ts.isBinaryExpression(node) &&
      node.operatorToken.kind === AmpersandAmpersandToken &&
      ts.isSpreadAssignment(bareParent(node))
    )
      return { ...span, kind: "either", options: [this.of(node.right), { ...span, kind: "scalar", value: null }] };
    if (ts.isObjectLiteralExpression(node)) return this.#object(node, span);
    if (ts.isArrayLiteralExpression(node)) return this.#list(node.elements, span);
    if (ts.isStringLiteralLike(node)) return { ...span, kind: "scalar", value: node.text };
    if (ts.isNumericLiteral(node)) return { ...span, kind: "scalar", value: Number(node.text) };
    const word = span.end - span.start < 10 ? node.getText() : "";
    if (["true", "false", "null", "undefined"].includes(word))
      return { ...span, kind: "scalar", value: ["true", "false"].includes(word) ? word === "true" : null };

    const described = this.types.describe(span, this.types.checker.getTypeAtLocation(node));
    // A scalar holds nothing to rewrite, and its type says all that there is to know.
    if (["string", "number", "boolean"].includes(described.kinds?.at(-1) ?? "")) return described;
    if (ts.isBinaryExpression(node) && [QuestionQuestionToken, BarBarToken].includes(node.operatorToken.kind))
      return { ...span, kind: "either", options: [this.of(node.left), this.of(node.right)], fallsBack: true };
    if (ts.isCallExpression(node) && node.expression.getText().endsWith("mergeOptions"))
      return either(...node.arguments);
    if (ts.isElementAccessExpression(node) && !described.properties)
      return { ...span, kind: "itemOf", list: this.of(node.expression) };
    const mapped = ts.isCallExpression(node) ? this.#mapped(node, span) : undefined;
    const variable = this.#variable(ts.isCallExpression(node) ? node.expression : node, ts.isCallExpression(node));
    return mapped ?? (variable ? { ...span, kind: "variable", variable } : described);
  }

  #object({ properties }: ts.ObjectLiteralExpression, span: Span): Value {
    const entries: Entry[] = [];
    const spreads: Value[] = [];
    for (const property of properties) {
      const key = property.name && keyOf(property.name, this.files);
      const value = ts.isPropertyAssignment(property)
        ? property.initializer
        : ts.isShorthandPropertyAssignment(property) && property.name;
      if (key && value) entries.push({ ...this.#span(property), name: key.name, key, value: this.of(value) });
      else
        spreads.push(ts.isSpreadAssignment(property) ? this.of(property.expression) : unknownAt(this.#span(property)));
    }
    return {
      ...span,
      kind: "object",
      style: "brackets",
      items: properties.map((each) => this.#span(each)),
      entries,
      spreads,
    };
  }

  #list(elements: readonly ts.Expression[], span: Span): Value {
    const items = elements.map(
      (each): Value =>
        ts.isSpreadElement(each)
          ? { ...this.#span(each), kind: "itemOf", list: this.of(each.expression) }
          : this.of(each),
    );
    return { ...span, kind: "list", style: "brackets", items };
  }

  /** `names.map((name) => ({ name }))` and `output.apply(…)` give what their function returns. */
  #mapped({ expression, arguments: [callback] }: ts.CallExpression, span: Span): Value | undefined {
    const method = ts.isPropertyAccessExpression(expression) ? expression.name.text : "";
    if (!callback || !["map", "flatMap", "apply", "then"].includes(method)) return undefined;
    const results = this.#results(bareOf(callback));
    if (!results) return undefined;
    return computed(
      method === "map" ? { ...span, kind: "list", style: "brackets", items: [results] } : { ...results, ...span },
    );
  }

  #results(node: ts.Node): Value | undefined {
    const isFunction = ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isFunctionDeclaration(node);
    if (!isFunction || !node.body || node.type || node.asteriskToken) return undefined;
    const returned: ts.Expression[] = ts.isBlock(node.body) ? [] : [node.body];
    const collect = (inner: ts.Node): void => {
      if (ts.isReturnStatement(inner) && inner.expression) returned.push(inner.expression);
      else if (!ts.isFunctionLike(inner)) ts.forEachChild(inner, collect);
    };
    if (ts.isBlock(node.body)) collect(node.body);
    return { ...this.#span(node), kind: "either", options: returned.map((each) => this.of(each)) };
  }

  #symbolAt(node: ts.Node): ts.Symbol | undefined {
    const { checker } = this.types;
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return target && checker.getExportSymbolOfSymbol(target);
  }

  #variable(node: ts.Expression, isCalled: boolean): Variable | undefined {
    const symbol = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) ? this.#symbolAt(node) : undefined;
    const declaration = symbol?.valueDeclaration;
    if (!symbol || !declaration || !this.files.has(declaration.getSourceFile())) return undefined;
    if (this.#variables.has(symbol)) return this.#variables.get(symbol);
    const variable: Variable = { value: unknownAt(this.#span(node)), references: 0, accesses: [] };
    this.#variables.set(symbol, variable);

    const initializer = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    const value = isCalled
      ? this.#results(initializer ? bareOf(initializer) : declaration)
      : this.#declaredValue(declaration);
    if (!value) {
      this.#variables.set(symbol, undefined);
      return undefined;
    }
    const options = [value, ...this.#referencesTo(symbol, declaration).flatMap((each) => this.#note(variable, each))];
    variable.value = { ...value, kind: "either", options };
    // What the program's entry point exports is an output of the stack.
    const isExported = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export;
    if (isExported && !isCalled && !this.#imported.has(declaration.getSourceFile())) variable.references++;
    return variable;
  }

  #declaredValue(declaration: ts.Declaration): Value | undefined {
    const holdsValue =
      ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) || ts.isPropertyDeclaration(declaration);
    if (!holdsValue || !ts.isIdentifier(declaration.name)) return undefined;
    const span = this.#span(declaration);
    // A declared type stands for the value, unless it says nothing.
    if (declaration.type && this.types.describe(span, this.types.checker.getTypeAtLocation(declaration)).properties)
      return undefined;
    const owner = declaration.parent.parent;
    if (ts.isForOfStatement(owner)) return { ...span, kind: "itemOf", list: this.of(owner.expression) };
    if (!ts.isParameter(declaration))
      return declaration.initializer ? this.of(declaration.initializer) : { ...span, kind: "scalar", value: null };
    const callee =
      ts.isCallExpression(owner) && declaration.parent.parameters[0] === declaration ? owner.expression : undefined;
    const isLoop =
      callee && ts.isPropertyAccessExpression(callee) && ["map", "flatMap", "forEach"].includes(callee.name.text);
    if (isLoop) return { ...span, kind: "itemOf", list: this.of(callee.expression) };
    const given = this.#argumentsFor(declaration);
    return (
      given && {
        ...span,
        kind: "either",
        options: given.map((each) => (each ? this.of(each) : { ...span, kind: "scalar", value: null })),
      }
    );
  }

  /** What each call gives for a parameter, if all uses of the function are calls that can be seen. */
  #argumentsFor(parameter: ts.ParameterDeclaration): (ts.Expression | undefined)[] | undefined {
    const { parent: callable } = parameter;
    const named: ts.Declaration = ts.isConstructorDeclaration(callable)
      ? callable.parent
      : ts.isVariableDeclaration(callable.parent)
        ? callable.parent
        : callable;
    const name = ts.getNameOfDeclaration(named);
    const symbol = name && this.#symbolAt(name);
    const references = symbol && !parameter.dotDotDotToken ? this.#referencesTo(symbol, named) : [];
    const calls = references.flatMap((reference) => {
      const { parent } = reference;
      const isCall = (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === reference;
      return isCall && !parent.arguments?.some(ts.isSpreadElement) ? [parent] : [];
    });
    if (calls.length === 0 || calls.length < references.length) return undefined;
    return calls.map((call) => call.arguments?.[callable.parameters.indexOf(parameter)] ?? parameter.initializer);
  }

  #referencesTo(symbol: ts.Symbol, declaration: ts.Declaration): ts.Node[] {
    const name = ts.getNameOfDeclaration(declaration);
    const aliases = this.#renamed.filter((each) => this.#symbolAt(each) === symbol).map(({ text }) => text);
    return [...new Set([name?.getText() ?? "", ...aliases])]
      .flatMap((text) => this.#identifiers.get(text) ?? [])
      .filter((each) => each !== name && !this.#renamed.includes(each) && this.#symbolAt(each) === symbol)
      .map((each) => (ts.isPropertyAccessExpression(each.parent) && each.parent.name === each ? each.parent : each));
  }

  /** Records one reference to a variable, and gives what it may add to the variable's value. */
  #note(variable: Variable, reference: ts.Node): Value[] {
    const { parent } = reference;
    const span = this.#span(parent);
    if (
      ts.isBinaryExpression(parent) &&
      parent.left === reference &&
      parent.operatorToken.kind === ts.SyntaxKind.EqualsToken
    )
      return [this.of(parent.right)];
    const isReceiver =
      (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) &&
      parent.expression === reference;
    const access: Access | undefined = isReceiver ? accessAt(parent, this.files) : undefined;
    const outer = parent.parent;
    const assigned =
      isReceiver &&
      ts.isBinaryExpression(outer) &&
      outer.left === parent &&
      outer.operatorToken.kind === ts.SyntaxKind.EqualsToken
        ? outer.right
        : undefined;
    const call = ts.isCallExpression(outer) && outer.expression === parent ? outer : undefined;
    if (call && ["push", "unshift"].includes(access?.name ?? "")) return [this.#list(call.arguments, span)];
    if (access && !call) {
      variable.accesses.push({ ...access, assigned: assigned && this.of(assigned) });
      return [];
    }
    variable.references++;
    const isTarget =
      ts.isCallExpression(parent) &&
      parent.arguments[0] === reference &&
      parent.expression.getText() === "Object.assign";
    if (assigned) return [{ ...span, kind: "either", options: [unknownAt(span), this.#list([assigned], span)] }];
    return isTarget ? [unknownAt(span)] : [];
  }
}

function bareParent(node: ts.Node): ts.Node {
  return isWrapper(node.parent) ? bareParent(node.parent) : node.parent;
}
