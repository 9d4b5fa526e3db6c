import { companion, isSameWord, lastOf, type Name, type Sdk } from "../../core/rewrite/sdk.js";
import {
  asCollection,
  asItem,
  asOutput,
  type Meaning,
  MeaningCache,
  meaningsOfProperty,
  OTHER,
} from "./python-meanings.js";
import { translatePath } from "./python-names.js";
import {
  argumentsOf,
  attributeName,
  branchesOf,
  calleeName,
  child,
  descendants,
  functionWith,
  type PythonNode,
  receiverOf,
  returnedBy,
  sourceOf,
  stringContent,
} from "./python-nodes.js";
import { itemsAddedThrough, type MeaningSource, PythonReferences } from "./python-references.js";
import {
  type ImportOrigin,
  type NameOrigin,
  type PythonScopes,
  type PythonVariable,
  scopeOf,
} from "./python-scopes.js";

const COLLECTION_TYPE = /\b(list|List|Sequence|dict|Dict|Mapping|Iterable|set|Set)\[/g;
/** The functions whose result holds the same values as their first argument. */
const PASSING_FUNCTIONS = ["from_input", "secret", "list", "sorted"];

/** Infers just enough of a program's types to tell where it holds the SDK's objects. An output counts as its value. */
export class PythonTypes implements MeaningSource {
  readonly references: PythonReferences;
  readonly #cache = new MeaningCache();

  constructor(
    private readonly scopes: PythonScopes,
    readonly sdk: Sdk,
    private readonly packageName: string,
  ) {
    this.references = new PythonReferences(scopes, this);
  }

  of(node: PythonNode | undefined): Meaning[] {
    return node ? this.#cache.get(node, () => this.#infer(node)) : OTHER;
  }

  /** The SDK's resource, function or class that an expression names. `get_zone_output` counts as `get_zone`. */
  nameAt(node: PythonNode | undefined): Name | undefined {
    const [meaning] = this.of(node);
    if (meaning?.kind !== "sdkName") return undefined;
    const { name, length } = translatePath(this.sdk, meaning.path);
    if (length < meaning.path.length) return undefined;
    return this.sdk.find(name)?.kind === "function" ? name.with(-1, lastOf(name).replace(/Output$/, "")) : name;
  }

  /** The meanings of the `a` in `a.b` or `a["b"]`. For an attribute that it inherits, an instance counts as its SDK base class. */
  holdersOf(access: PythonNode): Meaning[] {
    return this.of(access.children[0]).map((holder) => {
      if (holder.kind !== "instance" || this.scopes.lookUpIn(holder.node, attributeName(access))) return holder;
      const type = this.sdkBaseOf(holder.node);
      return type ? { kind: "sdkObject", type, depth: holder.depth } : holder;
    });
  }

  /** The SDK's resource that one of the program's classes extends. */
  sdkBaseOf(definition: PythonNode | undefined): Name | undefined {
    const bases = child(definition, "superclasses")?.children ?? [];
    return bases.map((base) => this.nameAt(base)).find((name) => name !== undefined);
  }

  #ofAll(nodes: readonly (PythonNode | undefined)[]): Meaning[] {
    return nodes.flatMap((node) => this.of(node));
  }

  #infer(node: PythonNode): Meaning[] {
    switch (node.type) {
      case "none":
        return [];
      case "identifier":
        return this.#ofIdentifier(node);
      case "attribute":
        return this.holdersOf(node).flatMap((holder) => this.#ofAttribute(holder, attributeName(node)));
      case "subscript":
        return this.#ofSubscript(node);
      case "call":
        return this.#ofSdkCall(node) ?? this.#ofLibraryCall(node) ?? this.#ofCalling(child(node, "function"));
      case "assignment":
        return this.of(child(node, "right"));
      case "parenthesized_expression":
      case "await":
      case "boolean_operator":
        return this.#ofAll(node.children);
      case "conditional_expression":
        return this.#ofAll(branchesOf(node));
      case "list":
      case "tuple":
      case "expression_list":
        return asCollection(this.#ofAll(node.children));
      case "dictionary":
        return asCollection(this.#ofAll(node.children.map((pair) => child(pair, "value"))));
      case "list_comprehension":
        return asCollection(this.of(child(node, "body")));
      case "dictionary_comprehension":
        return asCollection(this.of(child(child(node, "body"), "value")));
      default:
        return OTHER;
    }
  }

  #ofIdentifier(identifier: PythonNode): Meaning[] {
    const variable = this.scopes.resolve(identifier);
    if (variable) return this.#ofVariable(variable);

    // A name that the program does not define may come from `from pulumi_aws.s3 import *`.
    const module = this.scopes.modules.find(({ file }) => file === identifier.file) ?? identifier;
    for (const starImport of this.scopes.starImportsOf(module)) {
      const path = this.#sdkPathOf(starImport)?.with(-1, sourceOf(identifier));
      if (path && translatePath(this.sdk, path).length === path.length) return [{ kind: "sdkName", path, depth: 0 }];
    }
    return OTHER;
  }

  /** The path from the SDK's root that an import binds, if it is an import of the SDK. */
  #sdkPathOf(origin: NameOrigin): string[] | undefined {
    if (origin.kind !== "import") return undefined;
    const [packageName, ...path] = origin.module.split(".");
    if (packageName !== this.packageName) return undefined;
    return origin.name ? [...path, origin.name] : path;
  }

  /** An annotation that names a class is trusted over the values that the variable is given. */
  #ofVariable(variable: PythonVariable): Meaning[] {
    return this.#cache.get(variable, () => {
      const localOrigins = variable.origins.filter((origin) => origin.kind !== "import");
      const annotated = localOrigins.flatMap(({ annotation }) => this.#ofAnnotation(annotation));
      if (annotated.length > 0) return annotated;

      const addingReferences = this.references.to(variable, (reference) => itemsAddedThrough(reference).length > 0);
      const assigned = variable.origins.flatMap((origin) => this.#ofOrigin(origin));
      const addedItems = this.#ofAll(addingReferences.flatMap(itemsAddedThrough));
      return [...assigned, ...asCollection(addedItems)];
    });
  }

  #ofOrigin(origin: NameOrigin): Meaning[] {
    switch (origin.kind) {
      case "value":
        return this.of(origin.node);
      case "itemOf":
        return this.of(origin.node).flatMap(asItem);
      case "definition":
        return [{ kind: "definition", node: origin.node, depth: 0 }];
      case "import":
        return this.#ofImport(origin);
      case "parameter":
        return this.#ofParameter(origin.node);
      default:
        return OTHER;
    }
  }

  #ofImport(origin: ImportOrigin): Meaning[] {
    const path = this.#sdkPathOf(origin);
    if (path) return [{ kind: "sdkName", path, depth: 0 }];
    const module = this.scopes.moduleNamed(fullNameOf(origin), origin.node);
    return [module ? { kind: "definition", node: module, depth: 0 } : { kind: "foreign", depth: 0 }];
  }

  #ofParameter(parameter: PythonNode): Meaning[] {
    const definition = functionWith(parameter);
    const classOfMethod = definition && scopeOf(definition);
    if (sourceOf(parameter) === "self" && classOfMethod) return [{ kind: "instance", node: classOfMethod, depth: 0 }];

    // In `output.apply(lambda value: …)`, the parameter is the output's plain value.
    const call = definition?.type === "lambda" ? definition.parent?.parent : undefined;
    if (call?.type === "call" && calleeName(call) === "apply") {
      return this.of(receiverOf(call)).map((meaning) => ({ ...meaning, isPlain: true }));
    }
    const given = this.references.argumentsFor(parameter);
    return given ? this.#ofAll(given) : OTHER;
  }

  #ofAnnotation(annotation: PythonNode | undefined): Meaning[] {
    if (!annotation) return [];
    const depth = sourceOf(annotation).match(COLLECTION_TYPE)?.length ?? 0;
    const isPlain = !/\b(Input|Output)\[/.test(sourceOf(annotation));
    const nodes = [...descendants(annotation, ["attribute"])];
    const names = nodes.filter(({ type }) => type === "identifier" || type === "attribute");
    return names.flatMap((name): Meaning[] => {
      const [meaning] = this.of(name);
      if (!meaning) return [];
      if (meaning.kind === "definition") return [{ kind: "instance", node: meaning.node, depth }];
      const type = this.nameAt(name);
      return type ? [{ kind: "sdkObject", type, isPlain, depth }] : [];
    });
  }

  #ofAttribute(holder: Meaning, name: string): Meaning[] {
    if (holder.kind === "other" || holder.kind === "string" || holder.depth > 0) return OTHER;
    if (holder.kind === "foreign") return [holder];
    if (holder.kind === "sdkName") return [{ ...holder, path: [...holder.path, name] }];
    if (holder.kind === "sdkObject") return meaningsOfProperty(this.sdk, holder.type, name);
    const variable = this.scopes.lookUpIn(holder.node, name);
    if (!variable) return OTHER;
    return this.#ofVariable(variable).flatMap((meaning) =>
      meaning.kind === "definition" && isProperty(meaning.node) ? this.#ofResult(meaning.node) : [meaning],
    );
  }

  /** The SDK's output types are dicts, so `a["b"]` can read a property as well as an item. */
  #ofSubscript(node: PythonNode): Meaning[] {
    const key = stringContent(child(node, "subscript"));
    return this.of(child(node, "value")).flatMap((holder) =>
      key && holder.depth === 0 ? this.#ofAttribute(holder, sourceOf(key)) : asItem(holder),
    );
  }

  /** A call of one of the SDK's classes or functions, or of a resource's `get`. */
  #ofSdkCall(call: PythonNode): Meaning[] | undefined {
    const method = calleeName(call);
    const name = this.nameAt(child(call, "function")) ?? (method === "get" ? this.nameAt(receiverOf(call)) : undefined);
    if (!name) return undefined;
    if (this.sdk.find(name)?.kind !== "function") return [{ kind: "sdkObject", type: name, isPlain: true, depth: 0 }];
    // `get_zone` gives a plain value, and `get_zone_output` an output.
    const isPlain = isSameWord(method, lastOf(name));
    return [{ kind: "sdkObject", type: companion(name, "Result"), isPlain, depth: 0 }];
  }

  /** A call of one of the functions of Python or Pulumi that pass values on. They are known by their last word alone. */
  #ofLibraryCall(call: PythonNode): Meaning[] | undefined {
    const method = calleeName(call);
    const [first] = argumentsOf(call);
    if (method === "partial") {
      return this.of(first).map((meaning) => (meaning.kind === "sdkName" ? { ...meaning, partial: call } : meaning));
    }
    if (method === "all") {
      const values = argumentsOf(call).map((argument) => child(argument, "value") ?? argument);
      return asCollection(asOutput(this.#ofAll(values)));
    }
    if (method === "apply" && first?.type === "lambda") return asOutput(this.of(child(first, "body")));
    if (method === "apply") return asOutput(this.#ofCalling(first));
    if (PASSING_FUNCTIONS.includes(method)) return asOutput(this.of(first));

    const receiver = receiverOf(call);
    if (!receiver || (method !== "values" && method !== "get")) return undefined;
    const collections = this.of(receiver).filter(({ depth }) => depth > 0);
    if (collections.length === 0) return undefined;
    return method === "get" ? collections.flatMap(asItem) : collections;
  }

  /** The result of calling one of the program's own classes or functions. */
  #ofCalling(callable: PythonNode | undefined): Meaning[] {
    return this.of(callable).flatMap((callee): Meaning[] => {
      if (callee.kind === "foreign") return [callee];
      if (callee.kind !== "definition") return OTHER;
      if (callee.node.type === "class_definition") return [{ ...callee, kind: "instance" }];
      return this.#ofResult(callee.node);
    });
  }

  #ofResult(definition: PythonNode): Meaning[] {
    const annotated = this.#ofAnnotation(child(definition, "return_type"));
    return annotated.length > 0 ? annotated : this.#ofAll(returnedBy(definition));
  }
}

/** Whether a method is read like an attribute, through `@property` or `@functools.cached_property`. */
function isProperty({ parent }: PythonNode): boolean {
  const decorators =
    parent?.type === "decorated_definition" ? parent.children.filter(({ type }) => type === "decorator") : [];
  return decorators.some((decorator) => /property\s*$/.test(sourceOf(decorator)));
}

/** `from infra import network` gives `infra.network`, and `from . import network` gives `.network`. */
function fullNameOf({ module, name }: ImportOrigin): string {
  if (!name) return module;
  return module.endsWith(".") ? module + name : `${module}.${name}`;
}
