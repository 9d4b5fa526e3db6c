import { addTo } from "../../core/collections.js";
import { own } from "../../core/json.js";
import { companion, isSameWord, lastOf, matchingWord, type Name, type Sdk } from "../../core/rewrite/sdk.js";
import type { Shape } from "../../core/state/schema.js";
import { translate } from "./python-language.js";
import {
  argumentsOf,
  calleeName,
  child,
  descendants,
  keywordArgument,
  type PythonNode,
  positionalArguments,
  returnedBy,
  source,
  stringContent,
} from "./python-nodes.js";
import { type Definition, nameOfParameter, type Origin, type PythonScopes, scopeOf } from "./python-scopes.js";

/** One thing that an expression can be. `depth` counts the lists and dicts around it. */
export type Meaning = {
  depth: number;
} & ( // `partial` is the call of `functools.partial` that has given it some arguments.
  | { kind: "sdkName"; path: string[]; partial?: PythonNode }
  // `isPlain` is for one that is known not to be an output.
  | { kind: "sdkObject"; type: Name; isPlain?: boolean }
  | { kind: "string" }
  // The program's own module, class or function, and an instance of such a class.
  | { kind: "definition" | "instance"; node: PythonNode }
  | { kind: "other" }
);

const OTHER: Meaning[] = [{ kind: "other", depth: 0 }];
/** Beyond this many, a tangled program would take for ever, and what is known so far has to do. */
const MAX_CYCLES = 100_000;
const COLLECTION = /\b(list|List|Sequence|dict|Dict|Mapping|Iterable|set|Set)\[/g;

/** Infers just enough of a program's types to tell where it holds the SDK's objects. Outputs count as their values. */
export class PythonTypes {
  readonly #meanings = new Map<PythonNode | Definition, Meaning[]>();
  readonly #open = new Set<PythonNode | Definition>();
  #cycles = 0;
  readonly #calls = new Map<string, PythonNode[]>();
  readonly #attributes = new Map<string, PythonNode[]>();

  constructor(
    private readonly scopes: PythonScopes,
    private readonly sdk: Sdk,
    private readonly packageName: string,
  ) {
    for (const node of scopes.modules.flatMap((module) => [...descendants(module)])) {
      if (node.type === "call") addTo(this.#calls, calleeName(node), node);
      if (node.type === "attribute" && node.field !== "left")
        addTo(this.#attributes, source(child(node, "attribute")), node);
    }
  }

  of(node: PythonNode | undefined): Meaning[] {
    return node ? this.#once(node, () => this.#infer(node)) : OTHER;
  }

  /** The SDK's resource, function or class that an expression names. A function's two forms are one. */
  nameAt(node: PythonNode | undefined): Name | undefined {
    const [meaning] = this.of(node);
    if (meaning?.kind !== "sdkName") return undefined;
    const { name, length } = translate(this.sdk, meaning.path);
    if (length < meaning.path.length) return undefined;
    return this.sdk.find(name)?.kind === "function" ? name.with(-1, lastOf(name).replace(/Output$/, "")) : name;
  }

  /** What a name refers to, whether it is a variable or the attribute of a module or an instance. */
  definitionOf(node: PythonNode): Definition | undefined {
    if (node.type === "identifier") return this.scopes.resolve(node);
    const [holder, other] = node.type === "attribute" ? this.of(child(node, "object")) : [];
    return holder && !other && "node" in holder
      ? this.scopes.in(holder.node, source(child(node, "attribute")))
      : undefined;
  }

  /** What an attribute or a key is read from. An instance counts as its SDK base class for what it inherits. */
  holdersOf(access: PythonNode): Meaning[] {
    return this.of(access.children[0]).map((holder) => {
      const inherits = holder.kind === "instance" && !this.scopes.in(holder.node, source(child(access, "attribute")));
      const type = inherits && this.baseOf(holder.node);
      return type ? { kind: "sdkObject", type, depth: holder.depth } : holder;
    });
  }

  /** The SDK's resource that one of the program's classes extends. */
  baseOf(definition: PythonNode | undefined): Name | undefined {
    return child(definition, "superclasses")
      ?.children.map((each) => this.nameAt(each))
      .find(Boolean);
  }

  /** As a variable, or as an attribute of a module or an instance. */
  referencesTo(definition: Definition, isMeant: (node: PythonNode) => boolean = () => true): PythonNode[] {
    const attributes = (this.#attributes.get(definition.name) ?? []).filter(isMeant);
    return [
      ...definition.references.filter(isMeant),
      ...attributes.filter((each) => this.definitionOf(each) === definition),
    ];
  }

  callsOf(definition: PythonNode): PythonNode[] {
    const isConstructor = source(child(definition, "name")) === "__init__";
    const called = (isConstructor && scopeOf(definition)) || definition;
    return (this.#calls.get(source(child(called, "name"))) ?? []).filter((call) =>
      this.of(child(call, "function")).some((each) => "node" in each && each.node === called),
    );
  }

  /** What the program's calls give for a parameter; `undefined` if that cannot be told. */
  givenFor(parameter: PythonNode): PythonNode[] | undefined {
    const { parent: list } = parameter;
    const definition = list?.parent;
    if (!list || !definition || source(parameter).startsWith("*")) return undefined;
    const isMethod = scopeOf(definition)?.type === "class_definition";
    const index =
      list.children.indexOf(parameter) - Number(isMethod && ["self", "cls"].includes(source(list.children[0])));
    const calls = this.callsOf(definition);
    const given = calls.map((call) => {
      const named = keywordArgument(call, source(nameOfParameter(parameter)));
      const isSpread = argumentsOf(call).some(({ type }) => type.endsWith("_splat"));
      return named ?? (isSpread ? undefined : (positionalArguments(call)[index] ?? child(parameter, "value")));
    });
    return calls.length > 0 && given.every((each) => each !== undefined) ? given : undefined;
  }

  /** The path from the SDK's root that an import binds. */
  #importedPath(origin: Origin): string[] | undefined {
    const [head, ...rest] =
      origin.kind === "import" ? [...origin.module.split("."), ...(origin.name ? [origin.name] : [])] : [];
    return head === this.packageName ? rest : undefined;
  }

  /** A definition that depends on itself adds nothing to itself. What is found in the middle of that is not kept. */
  #once(key: PythonNode | Definition, infer: () => Meaning[]): Meaning[] {
    const known = this.#meanings.get(key);
    if (known) return known;
    if (this.#open.has(key)) {
      this.#cycles++;
      return [];
    }
    const cycles = this.#cycles;
    this.#open.add(key);
    const meanings = [...new Set(infer())];
    this.#open.delete(key);
    if (cycles === this.#cycles || this.#open.size === 0 || this.#cycles > MAX_CYCLES)
      this.#meanings.set(key, meanings);
    return meanings;
  }

  #infer(node: PythonNode): Meaning[] {
    const all = (nodes: readonly (PythonNode | undefined)[]): Meaning[] => nodes.flatMap((each) => this.of(each));
    switch (node.type) {
      case "none":
        return [];
      case "identifier":
        return this.#named(node);
      case "attribute":
        return this.holdersOf(node).flatMap((holder) => this.#attribute(holder, source(child(node, "attribute"))));
      case "subscript": {
        const key = stringContent(child(node, "subscript"));
        return this.of(child(node, "value")).flatMap((each) =>
          each.depth > 0 ? nested([each], -1) : key ? this.#attribute(each, source(key)) : OTHER,
        );
      }
      case "call":
        return this.#call(node);
      case "assignment":
        return this.of(child(node, "right"));
      case "parenthesized_expression":
      case "await":
      case "boolean_operator":
        return all(node.children);
      case "conditional_expression":
        return all([node.children[0], node.children[2]]);
      case "list":
      case "tuple":
      case "expression_list":
        return nested(all(node.children), 1);
      case "dictionary":
        return nested(all(node.children.map((pair) => child(pair, "value"))), 1);
      case "list_comprehension":
        return nested(this.of(child(node, "body")), 1);
      case "dictionary_comprehension":
        return nested(this.of(child(child(node, "body"), "value")), 1);
      default:
        return OTHER;
    }
  }

  #named(node: PythonNode): Meaning[] {
    const definition = this.scopes.resolve(node);
    if (definition) return this.#defined(definition);
    const module = this.scopes.modules.find(({ file }) => file === node.file) ?? node;
    const path = this.scopes
      .starImportsOf(module)
      .map((origin) => this.#importedPath(origin)?.with(-1, source(node)))
      .find((each) => each && translate(this.sdk, each).length === each.length);
    return path ? [{ kind: "sdkName", path, depth: 0 }] : OTHER;
  }

  #defined(definition: Definition): Meaning[] {
    return this.#once(definition, () => {
      const annotated = definition.origins.flatMap((origin) =>
        origin.kind === "import" ? [] : this.#annotated(origin.annotation),
      );
      if (annotated.length > 0) return annotated;
      const added = this.referencesTo(definition, (each) => addedThrough(each).length > 0).flatMap(addedThrough);
      return [
        ...definition.origins.flatMap((origin) => this.#origin(origin)),
        ...added.flatMap((each) => nested(this.of(each), 1)),
      ];
    });
  }

  #origin(origin: Origin): Meaning[] {
    const { node } = origin;
    switch (origin.kind) {
      case "value":
        return this.of(node);
      case "itemOf":
        return this.of(node).flatMap((each) => (each.depth > 0 ? nested([each], -1) : OTHER));
      case "definition":
        return [{ kind: "definition", node, depth: 0 }];
      case "import": {
        const path = this.#importedPath(origin);
        if (path) return [{ kind: "sdkName", path, depth: 0 }];
        const name = origin.name ? `${origin.module.replace(/\w$/, "$&.")}${origin.name}` : origin.module;
        const module = this.scopes.moduleNamed(name, node);
        return module ? [{ kind: "definition", node: module, depth: 0 }] : OTHER;
      }
      case "parameter": {
        const owner = node.parent?.parent;
        const outer = owner && scopeOf(owner);
        if (source(node) === "self" && outer) return [{ kind: "instance", node: outer, depth: 0 }];
        const call = owner?.parent?.parent;
        if (owner?.type === "lambda" && call?.type === "call" && calleeName(call) === "apply")
          return this.of(child(child(call, "function"), "object")).map((each) => ({ ...each, isPlain: true }));
        return this.givenFor(node)?.flatMap((each) => this.of(each)) ?? OTHER;
      }
      default:
        return OTHER;
    }
  }

  #annotated(annotation: PythonNode | undefined): Meaning[] {
    const depth = source(annotation).match(COLLECTION)?.length ?? 0;
    const names = annotation ? [...descendants(annotation, ["attribute"])] : [];
    return names.flatMap((node): Meaning[] => {
      const [meaning] = ["identifier", "attribute"].includes(node.type) ? this.of(node) : [];
      if (meaning?.kind === "definition") return [{ kind: "instance", node: meaning.node, depth }];
      const type = meaning && this.nameAt(node);
      return type ? [{ kind: "sdkObject", type, depth }] : [];
    });
  }

  #attribute(holder: Meaning, name: string): Meaning[] {
    if (holder.kind === "other" || holder.kind === "string" || holder.depth > 0) return OTHER;
    if (holder.kind === "sdkName") return [{ ...holder, path: [...holder.path, name] }];
    if (holder.kind !== "sdkObject") {
      const definition = this.scopes.in(holder.node, name);
      return definition ? this.#defined(definition) : OTHER;
    }
    const properties = this.sdk.find(holder.type)?.properties ?? {};
    const meaningOf = (shape: Shape | undefined): Meaning[] => {
      if (shape && "item" in shape) return nested(meaningOf(shape.item), 1);
      if (shape?.kind === "string") return [{ kind: "string", depth: 0 }];
      return shape?.kind === "named" ? [{ kind: "sdkObject", type: shape.token.split("."), depth: 0 }] : OTHER;
    };
    return meaningOf(own(properties, matchingWord(name, Object.keys(properties)) ?? ""));
  }

  #call(call: PythonNode): Meaning[] {
    const [callee, method] = [child(call, "function"), calleeName(call)];
    const receiver = child(callee, "object");
    const name = this.nameAt(callee) ?? (method === "get" ? this.nameAt(receiver) : undefined);
    if (name && this.sdk.find(name)?.kind === "function")
      return [
        { kind: "sdkObject", type: companion(name, "Result"), isPlain: isSameWord(method, lastOf(name)), depth: 0 },
      ];
    if (name) return [{ kind: "sdkObject", type: name, depth: 0 }];
    const [first] = argumentsOf(call);
    if (method === "partial")
      return this.of(first).map((each) => (each.kind === "sdkName" ? { ...each, partial: call } : each));
    const inOutput = (node: PythonNode | undefined): Meaning[] =>
      this.of(node).map((each) => ({ ...each, isPlain: false }));
    if (method === "all")
      return nested(
        argumentsOf(call).flatMap((each) => inOutput(child(each, "value") ?? each)),
        1,
      );
    if (method === "apply" && first?.type === "lambda") return inOutput(child(first, "body"));
    if (["from_input", "secret", "list", "sorted"].includes(method)) return inOutput(first);
    const held =
      receiver && ["values", "get"].includes(method) ? this.of(receiver).filter(({ depth }) => depth > 0) : [];
    if (held.length > 0) return nested(held, method === "get" ? -1 : 0);
    return this.of(callee).flatMap((each) => {
      if (each.kind !== "definition") return OTHER;
      if (each.node.type === "class_definition") return [{ ...each, kind: "instance" as const }];
      const annotated = this.#annotated(child(each.node, "return_type"));
      return annotated.length > 0 ? annotated : returnedBy(each.node).flatMap((value) => this.of(value));
    });
  }
}

function nested(meanings: readonly Meaning[], by: number): Meaning[] {
  return meanings.map((each) => ({ ...each, depth: each.depth + by }));
}

/** The record in `records.append(record)` or `records[name] = record`, given `records`. */
function addedThrough({ parent, field }: PythonNode): PythonNode[] {
  const outer = parent?.parent;
  if (field === "object" && outer?.type === "call" && calleeName(outer) === "append") return argumentsOf(outer);
  const assigned = field === "value" && parent?.field === "left" && child(outer, "right");
  return assigned ? [assigned] : [];
}
