import { distinctBy } from "../../core/collections.js";
import { companion, dotted, isInputType, lastOf, type Sdk } from "../../core/rewrite/sdk.js";
import {
  type Access,
  type Binding,
  containerOf,
  type ProgramFile,
  spanOf,
  type Uses,
  unknownAt,
} from "../../core/rewrite/uses.js";
import { onlyParsed, type ProgramReading } from "../reading.js";
import { pythonLanguage, translate } from "./python-language.js";
import {
  calleeName,
  child,
  descendants,
  keywordArgument,
  loadPythonParser,
  type PythonNode,
  positionalArguments,
  source,
  stringContent,
} from "./python-nodes.js";
import { PythonScopes, scopeOf } from "./python-scopes.js";
import { PythonTypes } from "./python-types.js";
import { PythonValues } from "./python-values.js";

/** The arguments of a resource or function that are not the provider's. */
const PULUMIS_OWN = ["resource_name", "opts", "args"];

export async function readPython(
  files: readonly ProgramFile[],
  sdk: Sdk,
  packageName: string,
): Promise<ProgramReading> {
  const parse = await loadPythonParser();
  const modules = files.flatMap((file) => parse(file) ?? []);
  return {
    uses: new PythonReader(modules, sdk, packageName).read(),
    language: pythonLanguage(packageName),
    unparsed: files.filter((file) => !modules.some((module) => module.file === file)),
    compileErrors: onlyParsed(parse),
  };
}

class PythonReader {
  readonly #uses: Uses = { given: [], properties: [], names: [], imports: [] };
  readonly #bindings = new Map<PythonNode | undefined, Binding>();
  readonly #scopes: PythonScopes;
  readonly #types: PythonTypes;
  readonly #values: PythonValues;

  constructor(
    private readonly modules: readonly PythonNode[],
    private readonly sdk: Sdk,
    private readonly packageName: string,
  ) {
    this.#scopes = new PythonScopes(modules);
    this.#types = new PythonTypes(this.#scopes, sdk, packageName);
    this.#values = new PythonValues(this.#types);
  }

  read(): Uses {
    const all = this.modules.flatMap((module) => [...descendants(module)]);
    for (const node of all) if (["import_statement", "import_from_statement"].includes(node.type)) this.#import(node);
    for (const node of all) {
      if (this.#scopes.isReference(node)) this.#name(node);
      if (node.type === "attribute" || node.type === "subscript") this.#property(node);
      if (node.type === "call") this.#call(node);
    }
    for (const node of all) {
      const type = node.type === "call" ? this.#types.nameAt(child(node, "function")) : undefined;
      if (isInputType(type)) this.#uses.given.push({ type, value: this.#values.of(node), isLastResort: true });
    }
    return this.#uses;
  }

  #import(statement: PythonNode): void {
    const from = child(statement, "module_name");
    const bindings = statement.children.flatMap((node): Binding[] => {
      const [written, alias] = [child(node, "name") ?? node, child(node, "alias")];
      const [head, ...path] = [from, written].flatMap((each) => (each ? source(each).split(".") : []));
      if (node === from || head !== this.packageName || node.type === "wildcard_import") return [];
      const { name, length } = translate(this.sdk, path);
      const isEditable = from !== undefined || (alias !== undefined && statement.children.length === 1);
      const local = alias ? source(alias) : from ? lastOf(path) : head;
      // `import a.b` binds only `a`, and still needs `b` to be there.
      const bound = from || alias ? { path, name: length === path.length ? name : undefined } : { path: [], name: [] };
      const binding = { ...spanOf(alias && !from ? alias : node), local, ...bound };
      this.#bindings.set(node, binding);
      if (!isEditable) this.#uses.names.push({ ...spanOf(written), name, path: path.slice(0, length), isFixed: true });
      return isEditable ? [binding] : [];
    });
    const module = from ?? child(statement.children[0], "name");
    if (module && bindings.length > 0)
      this.#uses.imports.push({ ...spanOf(statement), module: spanOf(module), form: from ? "as" : "module", bindings });
  }

  #name(node: PythonNode): void {
    const [meaning] = this.#types.of(node);
    const definition = this.#scopes.resolve(node);
    const binding = this.#bindings.get(definition?.origins[0]?.node);
    // Through a variable, the name is rewritten where that is assigned.
    if (meaning?.kind !== "sdkName" || (definition && !binding)) return;
    const chain = [node];
    for (let outer = node; outer.field === "object" && outer.parent; outer = outer.parent) chain.push(outer.parent);
    const path = [...meaning.path, ...chain.slice(1).map((each) => source(child(each, "attribute")))];
    const { name, length } = translate(this.sdk, path);
    const whole = chain[length - meaning.path.length];
    // A star import, or one in another file, has no statement here to edit.
    const isFixed = binding?.file !== node.file;
    if (whole) this.#uses.names.push({ ...spanOf(whole), name, path: path.slice(0, length), binding, isFixed });
  }

  #property(node: PythonNode): void {
    const isMember = node.type === "attribute";
    const key = isMember ? child(node, "attribute") : stringContent(child(node, "subscript"));
    const holders = key ? this.#types.holdersOf(node) : [];
    const types = distinctBy(
      holders.flatMap((each) => (each.kind === "sdkObject" && each.depth === 0 ? [each.type] : [])),
      dotted,
    );
    if (!key || types.length === 0) return;
    const { parent = node } = node;
    const index = parent.type === "subscript" && node.field === "value" ? child(parent, "subscript") : undefined;
    const member = node.field === "object" ? source(child(parent, "attribute")) : undefined;
    const step = index?.type === "integer" ? Number(source(index)) : member;
    const isCertain = types.length === 1 && holders.every(({ kind, depth }) => kind === "sdkObject" && depth === 0);
    const form: Access["form"] = !isCertain ? "uncertain" : isMember && node.field !== "left" ? "member" : "key";
    const next = step === undefined ? undefined : { step, end: parent.end };
    const isPlain = holders.every((each) => "isPlain" in each && each.isPlain);
    const plainReceiver = isPlain ? node.children[0] && spanOf(node.children[0]) : undefined;
    for (const type of types)
      this.#uses.properties.push({ ...spanOf(key), name: source(key), form, next, plainReceiver, type });
  }

  #call(call: PythonNode): void {
    const callee = child(call, "function");
    const isLookup = calleeName(call) === "get";
    const method = source(callee) === "super().__init__" ? scopeOf(call) : undefined;
    const name = method
      ? this.#types.baseOf(scopeOf(method))
      : this.#types.nameAt(isLookup ? child(callee, "object") : callee);
    const kind = name && this.sdk.find(name)?.kind;
    if (!name || (kind !== "resource" && kind !== "function")) return;
    const positional = positionalArguments(call);
    const given = this.#values.keywords(call, isLookup ? [...PULUMIS_OWN, "id"] : PULUMIS_OWN);
    const bound = this.#types.of(callee).flatMap((each) => (each.kind === "sdkName" && each.partial) || []);
    const object = {
      ...given,
      spreads: [...bound.map((each) => this.#values.keywords(each, PULUMIS_OWN)), ...given.spreads],
    };
    const type = companion(name, isLookup ? "State" : "Args");
    if (kind === "function") {
      this.#uses.given.push({ type, value: { ...object, spreads: [...object.spreads, ...positional.map(unknownAt)] } });
      return;
    }
    const hasKeywords = object.entries.length + object.spreads.length > 0 || isLookup;
    const args = hasKeywords ? undefined : (keywordArgument(call, "args") ?? positional[1]);
    const options = keywordArgument(call, "opts") ?? positional[hasKeywords && !isLookup ? 1 : 2];
    const resourceName = keywordArgument(call, "resource_name") ?? positional[0];
    const lastPositional = positional.at(-1);
    const beforeOptions = lastPositional ? spanOf(lastPositional) : given.items[0];
    const declaration = {
      ...spanOf(call),
      resource: name,
      name: resourceName && this.#values.of(resourceName),
      options: options && this.#values.of(options),
      beforeOptions: beforeOptions && containerOf(beforeOptions, "keywords"),
    };
    this.#uses.given.push({ type, value: args ? this.#values.of(args) : object, declaration });
  }
}
