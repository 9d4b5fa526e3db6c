import { cached } from "../../core/collections.js";
import { own } from "../../core/json.js";
import { isInputType } from "../../core/rewrite/sdk.js";
import {
  computed,
  type Entry,
  type Kind,
  type ObjectValue,
  type Span,
  spanOf,
  unknownAt,
  type Value,
  type Variable,
} from "../../core/rewrite/uses.js";
import {
  argumentsOf,
  calleeName,
  child,
  type PythonNode,
  positionalArguments,
  returnedBy,
  source,
  stringContent,
} from "./python-nodes.js";
import { type Definition, nameOfParameter, type Origin } from "./python-scopes.js";
import type { PythonTypes } from "./python-types.js";

const CASTS: Record<string, Kind> = {
  str: "string",
  dumps: "string",
  json_dumps: "string",
  int: "number",
  float: "number",
  bool: "boolean",
};

/** Turns expressions into values, following variables, loops and the program's own functions. */
export class PythonValues {
  readonly #values = new Map<PythonNode, Value>();
  readonly #variables = new Map<Definition | PythonNode, Variable>();

  constructor(private readonly types: PythonTypes) {}

  of(node: PythonNode): Value {
    return cached(this.#values, node, () => this.#read(node));
  }

  /** A call's keyword arguments, apart from some. */
  keywords(call: PythonNode, except: readonly string[] = []): ObjectValue {
    const given = argumentsOf(call);
    const entries = given.flatMap((node) => {
      const key = node.type === "keyword_argument" && child(node, "name");
      return key && !except.includes(source(key)) ? this.#entry(node, key) : [];
    });
    const spreads = given.filter(({ type }) => type === "dictionary_splat").map((node) => this.#inner(node));
    return { ...spanOf(call), kind: "object", style: "keywords", items: given.map(spanOf), entries, spreads };
  }

  #entry(node: PythonNode, key: Span): Entry {
    return { ...spanOf(node), name: source(key), key: spanOf(key), value: this.of(child(node, "value") ?? node) };
  }

  #inner(node: PythonNode): Value {
    return node.children[0] ? this.of(node.children[0]) : unknownAt(node);
  }

  #either(node: PythonNode, options: readonly (PythonNode | undefined)[]): Value {
    return { ...spanOf(node), kind: "either", options: options.flatMap((each) => (each ? [this.of(each)] : [])) };
  }

  #list(node: PythonNode, elements: readonly PythonNode[]): Value {
    const items = elements.map(
      (each): Value =>
        each.type === "list_splat" ? { ...spanOf(each), kind: "itemOf", list: this.#inner(each) } : this.of(each),
    );
    return { ...spanOf(node), kind: "list", style: "brackets", items };
  }

  #read(node: PythonNode): Value {
    const span = spanOf(node);
    switch (node.type) {
      case "true":
      case "false":
      case "none":
        return { ...span, kind: "scalar", value: node.type === "none" ? null : node.type === "true" };
      case "integer":
      case "float":
        return { ...span, kind: "scalar", value: Number(source(node).replaceAll("_", "")) };
      case "string":
      case "concatenated_string": {
        const content = stringContent(node);
        return content
          ? { ...span, kind: "scalar", value: source(content) }
          : { ...unknownAt(span), kinds: ["string"] };
      }
      case "parenthesized_expression":
        return this.#either(node, node.children);
      case "conditional_expression":
        return this.#either(node, [node.children[0], node.children[2]]);
      case "boolean_operator":
      case "binary_operator":
        return computed({
          ...span,
          kind: "either",
          options: node.children.map((each) => this.of(each)),
          fallsBack: true,
        });
      case "list":
      case "tuple":
        return this.#list(node, node.children);
      case "list_comprehension":
        return computed(this.#list(node, node.children.slice(0, 1)));
      case "dictionary":
        return this.#dictionary(node);
      case "call":
        return this.#call(node);
      default:
        return this.#named(node);
    }
  }

  #dictionary(node: PythonNode): Value {
    const entries: Entry[] = [];
    const spreads: Value[] = [];
    for (const item of node.children) {
      const key = stringContent(child(item, "key"));
      if (key) entries.push(this.#entry(item, key));
      else spreads.push(item.type === "dictionary_splat" ? this.#inner(item) : unknownAt(item));
    }
    return { ...spanOf(node), kind: "object", style: "brackets", items: node.children.map(spanOf), entries, spreads };
  }

  #call(call: PythonNode): Value {
    const [callee, method] = [child(call, "function"), calleeName(call)];
    const [first] = positionalArguments(call);
    const type = this.types.nameAt(callee);
    if (isInputType(type) || ["dict", "ResourceOptions"].includes(method)) {
      const object = this.keywords(call);
      const positional = positionalArguments(call).map((each) => (type ? unknownAt(each) : this.of(each)));
      return { ...object, spreads: [...positional, ...object.spreads], type };
    }
    if (source(callee).endsWith("ResourceOptions.merge")) return this.#either(call, positionalArguments(call));
    if (method === "apply" && first?.type === "lambda") return computed(this.#either(call, returnedBy(first)));
    const [called, other] = this.types.of(callee);
    if (called?.kind !== "definition" || other || called.node.type !== "function_definition")
      return this.#unknown(call);
    return this.#use(call, called.node, (variable) => {
      variable.references = this.types.callsOf(called.node).length;
      return [this.#either(call, returnedBy(called.node))];
    });
  }

  #unknown(node: PythonNode): Value {
    const cast = node.type === "call" ? own(CASTS, calleeName(node)) : undefined;
    const mayBeAbsent =
      node.type === "call" &&
      /^get(_\w+)?$/.test(calleeName(node)) &&
      argumentsOf(node).length === 1 &&
      !this.types.nameAt(child(node, "function"));
    const meanings = this.types.of(node);
    const isString = meanings.length > 0 && meanings.every(({ kind, depth }) => kind === "string" && depth === 0);
    const isTyped =
      meanings.length > 0 && meanings.every((each) => each.kind === "sdkObject" && isInputType(each.type));
    return {
      ...unknownAt(node),
      kinds: isString ? ["string"] : cast && [cast],
      mayBeAbsent,
      properties: isTyped ? () => [] : undefined,
    };
  }

  #named(node: PythonNode): Value {
    const definition = this.types.definitionOf(node);
    if (!definition) return this.#unknown(node);
    return this.#use(node, definition, (variable) => [
      ...definition.origins.map((origin) => this.#origin(origin, node)),
      ...this.types.referencesTo(definition).flatMap((reference) => this.#note(variable, reference)),
    ]);
  }

  #use(node: PythonNode, key: Definition | PythonNode, optionsOf: (variable: Variable) => Value[]): Value {
    let variable = this.#variables.get(key);
    if (!variable) {
      variable = { value: unknownAt(node), references: 0, accesses: [] };
      this.#variables.set(key, variable);
      variable.value = { ...spanOf(node), kind: "either", options: optionsOf(variable) };
    }
    return { ...spanOf(node), kind: "variable", variable };
  }

  #origin({ kind, node }: Origin, use: PythonNode): Value {
    if (kind === "value") return this.of(node);
    if (kind === "itemOf") return { ...spanOf(use), kind: "itemOf", list: this.of(node) };
    const definition = kind === "parameter" ? node.parent?.parent : undefined;
    const calls = definition && source(node).startsWith("**") ? this.types.callsOf(definition) : [];
    const named = node.parent?.children.map((each) => source(nameOfParameter(each)));
    if (calls.length > 0)
      return { ...spanOf(use), kind: "either", options: calls.map((call) => this.keywords(call, named)) };
    const given = definition && this.types.givenFor(node);
    return given ? this.#either(use, given) : this.#unknown(use);
  }

  /** Records one reference to a variable, and gives what it may add to the variable's value. */
  #note(variable: Variable, reference: PythonNode): Value[] {
    const { parent = reference } = reference;
    const { parent: outer = parent } = parent;
    const method = reference.field === "object" && parent.field === "function" ? calleeName(outer) : "";
    if (method === "append") return [this.#list(outer, argumentsOf(outer))];
    if (method === "extend") return argumentsOf(outer).map((each) => this.of(each));

    const isIndexed = parent.type === "subscript" && reference.field === "value";
    const isKeyed = ["get", "pop", "setdefault"].includes(method);
    const key = stringContent(isIndexed ? child(parent, "subscript") : isKeyed ? argumentsOf(outer)[0] : undefined);
    const byDefault = method === "setdefault" ? argumentsOf(outer)[1] : undefined;
    const assigned = isIndexed && parent.field === "left" ? child(outer, "right") : byDefault;
    if (key) {
      variable.accesses.push({ ...key, name: source(key), form: "key", assigned: assigned && this.of(assigned) });
      return [];
    }
    // Whether it is there says nothing of what it holds.
    if (reference.field === "condition" || /^\w+ is (not )?None$/.test(source(parent))) return [];
    variable.references++;
    return assigned || method === "update" ? [unknownAt(outer)] : [];
  }
}
