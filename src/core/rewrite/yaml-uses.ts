import { isAlias, isMap, isNode, isScalar, isSeq, type Node, parseDocument, visit, type YAMLMap } from "yaml";
import { cached } from "../collections.js";
import { own } from "../json.js";
import { packageOf } from "../state/providers.js";
import { companion, lookUp, type Name, nameOfToken } from "./sdk.js";
import type { SdkChange } from "./successors.js";
import { objectTypeIn } from "./type-comparison.js";
import {
  containerOf,
  type Declaration,
  type Entry,
  type ProgramFile,
  type Scalar,
  type Span,
  textOf,
  type Uses,
  unknownAt,
  type Value,
  type Variable,
} from "./uses.js";

const INTERPOLATION = /(?<!\$)(?:\$\$)*\$\{([^.[}]+)([^}]*)\}/dg;
const STEP = /\.([^.[]+)|\[(\d+)\]|\[\\?"([^"\\]*)\\?"\]/dg;

/** Reads a Pulumi YAML program; `undefined` if it does not parse. It also fills in the file's comments. */
export function yamlUses(file: ProgramFile, change: Pick<SdkChange, "provider" | "old">): Uses | undefined {
  const document = parseDocument(file.text, { merge: false });
  return document.errors.length === 0 ? new YamlReader(file, document, change).read() : undefined;
}

class YamlReader {
  readonly #uses: Uses = { given: [], properties: [], names: [], imports: [] };
  readonly #values = new Map<unknown, Value>();
  readonly #variables = new Map<unknown, Variable>();
  readonly #scalars: Span[] = [];
  /** What each resource, and each variable that calls a function, gives. */
  readonly #types = new Map<string, Name>();

  constructor(
    private readonly file: ProgramFile,
    private readonly document: ReturnType<typeof parseDocument>,
    private readonly change: Pick<SdkChange, "provider" | "old">,
  ) {}

  read(): Uses {
    const { document, file } = this;
    visit(document, { Scalar: (_, node) => void this.#scalars.push(this.#span(node)) });
    const inScalar = (at: number): boolean => this.#scalars.some(({ start, end }) => start <= at && at < end);
    for (const { index } of file.text.matchAll(/(?<!\S)#/g))
      if (!inScalar(index) && index >= (file.comments.at(-1)?.end ?? 0))
        file.comments.push({ start: index, end: index + file.text.slice(index).search(/\r?\n|$/) });

    const resources = document.get("resources");
    for (const { key, value } of isMap(resources) ? resources.items : [])
      if (isMap(value)) this.#resource(String(key), value);
    visit(document, { Map: (_, map, ancestors) => this.#call(map, ancestors.at(-1)) });
    const variables = document.get("variables");
    for (const { key, value } of isMap(variables) ? variables.items : []) {
      const same = isScalar(value) && this.#types.get(/^\$\{(.*)\}$/.exec(String(value.value))?.[1] ?? "");
      if (same) this.#types.set(String(key), same);
    }
    for (const scalar of this.#scalars) this.#reads(scalar);
    return this.#uses;
  }

  #resource(key: string, map: YAMLMap): void {
    const name = this.#name(map.get("type", true));
    if (!name) return;
    this.#types.set(key, name);
    const state = map.getIn(["get", "state"], true);
    if (state) this.#uses.given.push({ type: companion(name, "State"), value: this.#value(state) });
    const properties = map.get("properties", true);
    const declaration = this.#declaration(key, map, name);
    // A resource without properties still needs the edits to its options, such as an alias.
    const value: Value = properties ? this.#value(properties) : { ...this.#span(map), kind: "scalar", value: null };
    this.#uses.given.push({ type: companion(name, "Args"), value, declaration });
  }

  #declaration(key: string, map: YAMLMap, resource: Name): Declaration {
    const span = this.#span(map);
    const type = map.items.find((pair) => String(pair.key) === "type");
    const typeEntry = { ...this.#span(type?.key), end: this.#span(type?.value).end };
    return {
      ...span,
      resource,
      name: map.has("name") ? this.#value(map.get("name", true)) : { ...span, kind: "scalar", value: key },
      options: map.has("options") ? this.#value(map.get("options", true)) : undefined,
      beforeOptions: containerOf(typeEntry, map.flow ? "brackets" : "block"),
    };
  }

  /** `fn::invoke`, or its short form `fn::aws:ec2:getAmi`. */
  #call(map: YAMLMap, parent: unknown): void {
    const [pair] = map.items;
    if (!pair || !String(pair.key).startsWith("fn::")) return;
    const long = String(pair.key) === "fn::invoke" && isMap(pair.value) ? pair.value : undefined;
    const name = long ? this.#name(long.get("function", true)) : this.#name(pair.key, "fn::");
    if (!name) return;
    const given = long ? long.get("arguments", true) : pair.value;
    if (isNode(given)) this.#uses.given.push({ type: companion(name, "Args"), value: this.#value(given) });

    let type: Name | undefined = companion(name, "Result");
    const returned = long?.get("return", true);
    if (isScalar(returned)) {
      const output = String(returned.value);
      this.#uses.properties.push({ ...this.#word(returned, output), name: output, form: "key", type });
      type = this.#typeWithin(type, output);
    }
    const variable = (parent as { key?: unknown } | undefined)?.key;
    if (type && isScalar(variable)) this.#types.set(String(variable), type);
  }

  #name(node: unknown, prefix = ""): Name | undefined {
    if (!isScalar(node)) return undefined;
    const token = String(node.value).slice(prefix.length);
    const name = packageOf(token) === this.change.provider ? lookUp(this.change.old, nameOfToken(token)) : undefined;
    if (name && !token.startsWith("pulumi:"))
      this.#uses.names.push({ ...this.#word(node, token), name, path: [token] });
    return name;
  }

  #reads(scalar: Span): void {
    for (const { 1: root = "", 2: path = "", indices } of textOf(scalar).matchAll(INTERPOLATION)) {
      const offset = scalar.start + (indices?.[2]?.[0] ?? 0);
      const steps = [...path.matchAll(STEP)];
      let type = this.#types.get(root);
      for (const [index, step] of steps.entries()) {
        const name = step[1] ?? step[3];
        if (!type || name === undefined) continue;
        const [start = 0, end = 0] = step.indices?.[1] ?? step.indices?.[3] ?? [];
        const after = steps[index + 1];
        const next = after && {
          step: after[2] ? Number(after[2]) : (after[1] ?? after[3] ?? ""),
          end: offset + after.index + after[0].length,
        };
        const span = { file: this.file, start: offset + start, end: offset + end };
        this.#uses.properties.push({ ...span, name, type, form: step[1] ? "member" : "key", next });
        type = this.#typeWithin(type, name);
      }
    }
  }

  #typeWithin(type: Name, property: string): Name | undefined {
    const shape = own(this.change.old.find(type)?.properties, property);
    return shape?.kind === "map" ? undefined : objectTypeIn(shape);
  }

  #value(node: unknown): Value {
    const span = this.#span(node);
    if (isAlias(node)) return this.#use(node, node.resolve(this.document));
    return isNode(node) && node.anchor
      ? this.#use(node, node)
      : cached(this.#values, node, () => this.#written(node, span));
  }

  #written(node: unknown, span: Span): Value {
    if (isSeq(node)) {
      const items = node.items.map((item) => this.#value(item));
      return { ...span, kind: "list", style: node.flow ? "brackets" : "block", items };
    }
    if (isMap(node)) {
      const [first] = node.items;
      if (String(first?.key) === "fn::secret") return { ...span, kind: "either", options: [this.#value(first?.value)] };
      if (String(first?.key) === "fn::toJSON") return { ...span, kind: "unknown", kinds: ["string"] };
      if (String(first?.key).startsWith("fn::")) return { ...span, kind: "unknown" };
      const all = node.items.map(({ key, value }): Entry => {
        const { start, end } = this.#span(key);
        const held = isNode(value) ? this.#value(value) : unknownAt({ ...span, start: end, end });
        const name = String(isScalar(key) ? key.value : key);
        return { ...span, start, end: Math.max(end, held.end), name, key: this.#word(key, name), value: held };
      });
      const merged = all.filter(({ name }) => name === "<<");
      const spreads = merged.flatMap(({ value }) => (value.kind === "list" ? value.items : [value]));
      const entries = all.filter((entry) => !merged.includes(entry));
      return { ...span, kind: "object", style: node.flow ? "brackets" : "block", items: all, entries, spreads };
    }
    const value = (isScalar(node) ? node.value : null) as Scalar;
    if (typeof value !== "string" || !value.includes("${")) return { ...span, kind: "scalar", value };
    const [, whole] = /^\$\{([^}]*)\}$/.exec(value) ?? [];
    const variable = whole && this.document.getIn(["variables", whole], true);
    if (variable) return this.#use(node, variable, whole);
    return { ...span, kind: "unknown", kinds: whole ? undefined : ["string"] };
  }

  /** A use of what is written elsewhere: under `variables` with that name, or at an anchor. */
  #use(node: unknown, target: unknown, name?: string): Value {
    const span = this.#span(node);
    let variable = this.#variables.get(target);
    if (!variable) {
      variable = { value: unknownAt(span), references: this.#references(target, name), accesses: [] };
      this.#variables.set(target, variable);
      variable.value = this.#written(target, this.#span(target));
    }
    return { ...span, kind: "variable", variable };
  }

  #references(target: unknown, name: string | undefined): number {
    const users: unknown[] = name ? [] : [target];
    visit(this.document, { Alias: (_, alias) => void (alias.resolve(this.document) === target && users.push(alias)) });
    const roots = this.#scalars.flatMap((scalar) => [...textOf(scalar).matchAll(INTERPOLATION)]);
    return users.length + roots.filter(([, root]) => root === name).length;
  }

  /** Without the line end and the comments that the parser counts to a block. */
  #span(node: unknown): Span {
    const [start = 0, end = 0] = (node as Node | undefined)?.range ?? [];
    const last = isMap(node) ? node.items.at(-1) : undefined;
    const inner =
      (isMap(node) || isSeq(node)) && !node.flow ? (last ? (last.value ?? last.key) : node.items.at(-1)) : undefined;
    const length = this.file.text.slice(start, end).trimEnd().length;
    return {
      file: this.file,
      start,
      isBlock: inner !== undefined,
      isAnchored: isNode(node) && Boolean(node.anchor),
      end: inner ? this.#span(inner).end : start + length,
    };
  }

  /** A word within a scalar, which may be quoted. */
  #word(node: unknown, word: string): Span {
    const span = this.#span(node);
    const start = span.start + Math.max(0, textOf(span).indexOf(word));
    return { ...span, start, end: start + word.length };
  }
}
