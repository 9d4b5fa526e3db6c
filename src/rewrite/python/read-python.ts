import { distinctBy, soleItem } from "../../core/collections.js";
import { alternatives } from "../../core/rewrite/alternatives.js";
import { companion, dotted, isInputType, lastOf, type Name, type Sdk } from "../../core/rewrite/sdk.js";
import { containerOf, type ProgramFile, type Span, spanOf, startsLine } from "../../core/rewrite/source-spans.js";
import type {
  Access,
  Binding,
  Declaration,
  NameUse,
  ObjectValue,
  Statement,
  Uses,
  Value,
} from "../../core/rewrite/uses.js";
import { type ProgramReading, syntaxErrorsOnly } from "../reading.js";
import { pythonLanguage } from "./python-language.js";
import { translatePath } from "./python-names.js";
import {
  argumentsOf,
  attributeName,
  attributesAfter,
  calleeName,
  child,
  descendants,
  isImportStatement,
  keywordArgument,
  loadPythonParser,
  type PythonNode,
  positionalArguments,
  receiverOf,
  sourceOf,
  stringContent,
} from "./python-nodes.js";
import { PythonScopes, scopeOf } from "./python-scopes.js";
import { PythonTypes } from "./python-types.js";
import { PythonValues } from "./python-values.js";

/** The keyword arguments of a resource or function that are Pulumi's, and not properties of the provider. */
const PULUMI_KEYWORDS = ["resource_name", "opts", "args"];

export async function readPython(
  files: readonly ProgramFile[],
  sdk: Sdk,
  { packageName, folder }: { packageName: string; folder: string },
): Promise<ProgramReading> {
  const parse = await loadPythonParser();
  const modules = files.flatMap((file) => parse(file) ?? []);
  return {
    uses: new PythonReader(modules, sdk, packageName, folder).read(),
    language: pythonLanguage(packageName),
    unparsed: files.filter((file) => !modules.some((module) => module.file === file)),
    compileErrors: syntaxErrorsOnly(parse),
  };
}

class PythonReader {
  readonly #uses: Uses = { given: [], properties: [], names: [], imports: [], lookupIds: [], untraced: [] };
  /** By the node within an import statement that makes the binding. */
  readonly #bindings = new Map<PythonNode | undefined, Binding>();
  readonly #scopes: PythonScopes;
  readonly #types: PythonTypes;
  readonly #values: PythonValues;

  constructor(
    private readonly modules: readonly PythonNode[],
    private readonly sdk: Sdk,
    private readonly packageName: string,
    folder: string,
  ) {
    this.#scopes = new PythonScopes(modules, folder);
    this.#types = new PythonTypes(this.#scopes, sdk, packageName);
    this.#values = new PythonValues(this.#types);
  }

  read(): Uses {
    const nodes = this.modules.flatMap((module) => [...descendants(module)]);
    for (const statement of nodes.filter(isImportStatement)) this.#readImport(statement);
    for (const node of nodes) {
      if (this.#scopes.isReference(node)) this.#readName(node);
      if (node.type === "attribute" || node.type === "subscript") this.#readAccess(node);
      if (node.type === "call") this.#readCall(node);
    }
    // An instance of an input class is rewritten even if it is never seen to reach a resource or function.
    for (const call of nodes.filter(({ type }) => type === "call")) {
      const type = this.#types.nameAt(child(call, "function"));
      if (isInputType(type, this.sdk))
        this.#uses.given.push({ type, value: this.#values.of(call), isLastResort: true });
    }
    return this.#uses;
  }

  #readImport(statement: PythonNode): void {
    const fromModule = child(statement, "module_name");
    const imported = statement.children.filter((node) => node !== fromModule && node.type !== "wildcard_import");
    const bindings = imported.flatMap((node) => this.#readImportedName(node, statement) ?? []);
    const module = fromModule ?? child(statement.children[0], "name");
    if (!module || bindings.length === 0) return;
    const form = fromModule ? "as" : "module";
    this.#uses.imports.push({ ...spanOf(statement), module: spanOf(module), form, bindings });
  }

  /** Returns the binding if the statement has a form that can be edited: `from a import b`, or a lone `import a as b`. */
  #readImportedName(node: PythonNode, statement: PythonNode): Binding | undefined {
    const fromModule = child(statement, "module_name");
    const written = child(node, "name") ?? node;
    const alias = child(node, "alias");
    const fullName = fromModule ? `${sourceOf(fromModule)}.${sourceOf(written)}` : sourceOf(written);
    const [packageName, ...path] = fullName.split(".");
    if (packageName !== this.packageName) return undefined;

    const translated = translatePath(this.sdk, path);
    const name = translated.length === path.length ? translated.name : undefined;
    let binding: Binding;
    if (fromModule) binding = { ...spanOf(node), local: alias ? sourceOf(alias) : lastOf(path), path, name };
    else if (alias) binding = { ...spanOf(alias), local: sourceOf(alias), path, name };
    // `import a.b` binds only `a`.
    else binding = { ...spanOf(node), local: packageName, path: [], name: [] };
    this.#bindings.set(node, binding);
    if (fromModule || (alias && statement.children.length === 1)) return binding;

    // The statement stays as it is, so the target must still have the module that it names.
    const usedPath = path.slice(0, translated.length);
    this.#uses.names.push({ ...spanOf(written), name: translated.name, path: usedPath, isFixed: true });
    return undefined;
  }

  /** Records the longest name of the SDK that starts with this identifier. */
  #readName(identifier: PythonNode): void {
    const [meaning] = this.#types.of(identifier);
    if (meaning?.kind !== "sdkName") return;
    const variable = this.#scopes.resolve(identifier);
    const binding = this.#bindings.get(variable?.origins[0]?.node);
    const attributes = attributesAfter(identifier);
    const path = [...meaning.path, ...attributes.map(attributeName)];
    const { name, length } = translatePath(this.sdk, path);
    if (variable && !binding) {
      this.#readThroughVariable(identifier, meaning.path, { name, path: path.slice(0, length) });
      return;
    }
    const expression = [identifier, ...attributes][length - meaning.path.length];
    // A name from a star import, or from an import in another file, has no statement here that could be edited.
    const isFixed = binding?.file !== identifier.file;
    if (expression) this.#addName(expression, { name, path: path.slice(0, length), binding, isFixed });
  }

  #addName(expression: PythonNode, use: Omit<NameUse, keyof Span>): void {
    const isModuleAsValue = this.sdk.find(use.name)?.kind === "module" && !isFollowedFurther(expression);
    const call = expression.field === "function" ? expression.parent : undefined;
    const argument = call && soleItem(argumentsOf(call));
    const isPositional =
      call && argument && positionalArguments(call).includes(argument) && argument.type !== "list_splat";
    const soleArgument = isPositional ? (): Value => this.#values.of(argument) : undefined;
    this.#uses.names.push({ ...spanOf(expression), ...use, isModuleAsValue, soleArgument });
  }

  /**
   * A variable that holds a whole name is rewritten where it is assigned. One that holds a module, as after `iam = aws.iam`,
   * is followed like an import.
   */
  #readThroughVariable(identifier: PythonNode, held: string[], used: Pick<NameUse, "name" | "path">): void {
    const expression = attributesAfter(identifier)[used.path.length - held.length - 1];
    if (!expression) return;
    const binding = { ...spanOf(identifier), local: sourceOf(identifier), path: held };
    this.#addName(expression, { ...used, binding, isVariable: true });
  }

  /** Reads `a.b` or `a["b"]`. */
  #readAccess(node: PythonNode): void {
    const isAttribute = node.type === "attribute";
    const key = isAttribute ? child(node, "attribute") : stringContent(child(node, "subscript"));
    // The methods of the Node SDK, by which the rewriter goes, say nothing about those of Python's.
    if (!key || node.field === "function") return;
    const holders = this.#types.holdersOf(node);
    const sdkTypes = holders.flatMap((holder) =>
      holder.kind === "sdkObject" && holder.depth === 0 ? [holder.type] : [],
    );
    const distinctTypes = distinctBy(sdkTypes, dotted);

    const isCertain = distinctTypes.length === 1 && sdkTypes.length === holders.length;
    const form = isAttribute && node.field !== "left" ? "member" : "key";
    const [receiver] = node.children;
    const arePlain = holders.map((holder) => ("isPlain" in holder ? holder.isPlain : undefined));
    const isPlain = soleItem([...new Set(arePlain)]);
    const access: Access = {
      ...spanOf(key),
      name: sourceOf(key),
      form: isCertain ? form : "uncertain",
      next: readAfter(node),
      receiver: receiver && spanOf(receiver),
      ...(isPlain !== undefined && { readsFrom: isPlain ? "plain" : "output" }),
    };
    for (const type of distinctTypes) this.#uses.properties.push({ ...access, type });
    const isUntraced = holders.every(({ kind }) => kind === "other");
    if (form === "member" && isUntraced) this.#uses.untraced?.push(access);
  }

  /** Reads a call that makes a resource, looks one up with `get`, or calls one of the SDK's functions. */
  #readCall(call: PythonNode): void {
    const name = this.#calledName(call);
    const kind = name && this.sdk.find(name)?.kind;
    if (!name || (kind !== "resource" && kind !== "function")) return;

    const isLookup = calleeName(call) === "get";
    const type = companion(name, isLookup ? "State" : "Args");
    const keywords = this.#keywordsOf(call, isLookup ? [...PULUMI_KEYWORDS, "id"] : PULUMI_KEYWORDS);
    const positional = positionalArguments(call);
    if (kind === "function") {
      this.#uses.given.push({ type, value: this.#values.withPositional(keywords, positional, type) });
      return;
    }
    if (!isLookup && this.#hasCustomForm(name, positional)) {
      this.#readCustomCall(call, name, type);
      return;
    }
    const id = isLookup ? (keywordArgument(call, "id") ?? positional[1]) : undefined;
    if (id) this.#uses.lookupIds?.push(spanOf(id));

    // The forms are `Bucket(name, opts, **inputs)`, `Bucket(name, args, opts)` and `Bucket.get(name, id, opts, **state)`.
    const hasKeywords = keywords.entries.length > 0 || keywords.spreads.length > 0;
    const declaration = this.#declarationOf(call, name, hasKeywords && !isLookup ? 1 : 2);
    const args = hasKeywords || isLookup ? undefined : (keywordArgument(call, "args") ?? positional[1]);
    this.#uses.given.push({ type, value: args ? this.#values.of(args) : keywords, declaration });
  }

  /** An object after the name shows that the call has been edited for a generated class already. */
  #hasCustomForm(resource: Name, [, afterName]: readonly PythonNode[]): boolean {
    if (!this.sdk.find(resource)?.isCustomClass || !this.sdk.find(companion(resource, "Args"))) return false;
    const values = afterName ? alternatives(this.#values.of(afterName)) : [];
    return !values.some(({ value }) => value.kind === "object");
  }

  /** A class that was written by hand in both languages has the form `Image(name, *inputs, opts)`. */
  #readCustomCall(call: PythonNode, resource: Name, type: Name): void {
    const keywords = this.#keywordsOf(call, ["name", ...PULUMI_KEYWORDS]);
    const value = this.#values.withPositional(keywords, positionalArguments(call).slice(1), type);
    const nameKeyword = child(keywordArgument(call, "name")?.parent, "name");
    const declaration = { ...this.#declarationOf(call, resource, Number.POSITIVE_INFINITY), nameKeyword };
    this.#uses.given.push({ type, value, declaration });
  }

  #calledName(call: PythonNode): Name | undefined {
    const callee = child(call, "function");
    const subclassConstructor = sourceOf(callee) === "super().__init__" ? scopeOf(call) : undefined;
    if (subclassConstructor) return this.#types.sdkBaseOf(scopeOf(subclassConstructor));
    return this.#types.nameAt(calleeName(call) === "get" ? receiverOf(call) : callee);
  }

  /** The keyword arguments that `functools.partial` has given the callee count as spread into the call. */
  #keywordsOf(call: PythonNode, excluded: readonly string[]): ObjectValue {
    const keywords = this.#values.keywords(call, excluded);
    const callees = this.#types.of(child(call, "function"));
    const partialCalls = callees.flatMap((callee) => (callee.kind === "sdkName" ? (callee.partial ?? []) : []));
    const fromPartials = partialCalls.map((partial) => this.#values.keywords(partial, PULUMI_KEYWORDS));
    return { ...keywords, spreads: [...fromPartials, ...keywords.spreads] };
  }

  #declarationOf(call: PythonNode, resource: Name, positionOfOptions: number): Declaration {
    const positional = positionalArguments(call);
    const name = keywordArgument(call, "resource_name") ?? positional[0];
    const options = keywordArgument(call, "opts") ?? positional[positionOfOptions];
    const beforeOptions = positional.at(-1) ?? argumentsOf(call)[0];
    return {
      ...spanOf(call),
      resource,
      name: name && this.#values.of(name),
      options: options && this.#values.of(options),
      beforeOptions: beforeOptions && containerOf(spanOf(beforeOptions), "keywords"),
      statement: this.#statementOf(call),
    };
  }

  #statementOf(call: PythonNode): Statement | undefined {
    const assignment = call.field === "right" && call.parent?.type === "assignment" ? call.parent : undefined;
    const statement = (assignment ?? call).parent;
    const isConstructor = /^[A-Z]/.test(calleeName(call));
    if (statement?.type !== "expression_statement" || !isConstructor || !startsLine(statement)) return undefined;
    const holder = child(assignment, "left");
    const { references } = this.#types;
    const variable = holder && references.variableAt(holder);
    const isUnused = !holder || (variable !== undefined && references.to(variable).length === 0);
    return { ...spanOf(statement), holder: holder && spanOf(holder), isUnused };
  }
}

/** The attribute, or the literal index, that is read from an expression. */
function readAfter({ parent, field }: PythonNode): Access["next"] {
  if (!parent) return undefined;
  if (field === "object") return { step: attributeName(parent), end: parent.end };
  const index = parent.type === "subscript" && field === "value" ? child(parent, "subscript") : undefined;
  return index?.type === "integer" ? { step: Number(sourceOf(index)), end: parent.end } : undefined;
}

/** Whether an attribute is read from a module, or a variable is given it, which the reader follows like an import. */
function isFollowedFurther({ field, parent }: PythonNode): boolean {
  const isAssigned = field === "right" && parent?.type === "assignment" && child(parent, "left")?.type === "identifier";
  return field === "object" || isAssigned;
}
