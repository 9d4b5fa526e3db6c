import { posix } from "node:path";
import { cached } from "../../core/collections.js";
import { child, descendants, type PythonNode, source } from "./python-nodes.js";

/** One way in which a name gets a value. The node is that value, the list, the parameter or the imported name. */
export type Origin =
  | { kind: "value" | "itemOf" | "definition" | "parameter" | "other"; node: PythonNode; annotation?: PythonNode }
  | { kind: "import"; node: PythonNode; module: string; name?: string };

export interface Definition {
  name: string;
  origins: Origin[];
  references: PythonNode[];
}

const COMPREHENSIONS = ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];
const SCOPES = ["module", "function_definition", "class_definition", "lambda", ...COMPREHENSIONS];
const PATTERNS = ["pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target"];

/** Which definition each name in a program's files refers to. */
export class PythonScopes {
  readonly #scopes = new Map<PythonNode | undefined, Map<string, Definition>>();
  readonly #targets = new Set<PythonNode>();

  constructor(readonly modules: readonly PythonNode[]) {
    const all = modules.flatMap((module) => [...descendants(module)]);
    for (const node of all) this.#declare(node);
    for (const node of all) if (this.isReference(node)) this.resolve(node)?.references.push(node);
  }

  isReference(node: PythonNode): boolean {
    const isLabel = node.field === "attribute" || node.field === "name" || node.parent?.type === "dotted_name";
    return node.type === "identifier" && !isLabel && !this.#targets.has(node);
  }

  /** With imports from the program's own files followed. */
  resolve(node: PythonNode): Definition | undefined {
    const name = source(node);
    for (let scope = scopeOf(node); scope; scope = scopeOf(scope)) {
      // A method does not see the names of its class.
      const found = scope.type === "class_definition" && scope !== scopeOf(node) ? undefined : this.in(scope, name);
      if (found) return found;
    }
    return undefined;
  }

  /** A name of a module, or an attribute of a class, which includes what its methods assign to `self`. */
  in(scope: PythonNode, name: string, depth = 0): Definition | undefined {
    const found = this.#scopes.get(scope)?.get(name);
    for (const origin of depth < 8 ? (found?.origins ?? this.starImportsOf(scope)) : []) {
      const module = origin.kind === "import" && origin.name && this.moduleNamed(origin.module, origin.node);
      const imported = module && this.in(module, (found && origin.name) ?? name, depth + 1);
      if (imported) return imported;
    }
    return found;
  }

  starImportsOf(module: PythonNode): Origin[] {
    return this.#scopes.get(module)?.get("*")?.origins ?? [];
  }

  /** The program's own file that an import means. */
  moduleNamed(name: string, { file }: PythonNode): PythonNode | undefined {
    const { length: dots } = /^\.*/.exec(name)?.[0] ?? "";
    const path = name.slice(dots).replaceAll(".", "/");
    const pathOf = (module: PythonNode): string => posix.join("/", module.file.path.replace(/(\/?__init__)?\.py$/, ""));
    const near = posix.join("/", posix.dirname(file.path), "../".repeat(Math.max(0, dots - 1)), path);
    const [only, other] = dots === 0 ? this.modules.filter((each) => pathOf(each).endsWith(`/${path}`)) : [];
    return this.modules.find((each) => pathOf(each) === near) ?? (other ? undefined : only);
  }

  #declare(node: PythonNode): void {
    const { type } = node;
    const [left, right, annotation] = [child(node, "left"), child(node, "right"), child(node, "type")];
    if (type === "assignment" || (type === "augmented_assignment" && left?.type === "identifier"))
      this.#bind(left, { kind: right ? "value" : "other", node: right ?? node, annotation });
    else if (type === "named_expression")
      this.#bind(child(node, "name"), { kind: "value", node: child(node, "value") ?? node });
    else if (type === "for_statement" || type === "for_in_clause") this.#bindLoop(left, right ?? node);
    else if (type === "as_pattern_target") this.#bind(node, { kind: "other", node });
    else if (type.endsWith("_definition")) this.#bind(child(node, "name"), { kind: "definition", node }, scopeOf(node));
    else if (type === "import_statement" || type === "import_from_statement") this.#bindImports(node);
    else if (type === "parameters" || type === "lambda_parameters")
      for (const each of node.children)
        this.#bind(nameOfParameter(each), { kind: "parameter", node: each, annotation: child(each, "type") });
  }

  /** In `for i, x in enumerate(xs)` and `for k, x in xs.items()`, x is an item of xs. */
  #bindLoop(target: PythonNode | undefined, iterated: PythonNode): void {
    const callee = child(iterated, "function");
    const enumerated = source(callee) === "enumerate" ? child(iterated, "arguments")?.children[0] : undefined;
    const list = source(child(callee, "attribute")) === "items" ? child(callee, "object") : enumerated;
    const [index, item] = list && target?.children.length === 2 ? target.children : [undefined, target];
    this.#bind(index, { kind: "other", node: iterated });
    this.#bind(item, { kind: "itemOf", node: (index && list) ?? iterated });
  }

  #bindImports(statement: PythonNode): void {
    const from = child(statement, "module_name");
    for (const node of statement.children.filter((each) => each !== from)) {
      const [path, alias] = [source(child(node, "name") ?? node), child(node, "alias")];
      // `import a.b` binds only `a`.
      const head = from || alias ? path : path.replace(/\..*/, "");
      if (alias) this.#targets.add(alias);
      const imported = from ? { module: source(from), name: path } : { module: head };
      this.#definition(scopeOf(statement), alias ? source(alias) : head).origins.push({
        kind: "import",
        node,
        ...imported,
      });
    }
  }

  #bind(target: PythonNode | undefined, origin: Origin, scope = target && scopeOf(target)): void {
    if (!target) return;
    if (PATTERNS.includes(target.type))
      for (const each of target.children)
        this.#bind(
          each,
          origin.kind === "value" ? { kind: "itemOf", node: origin.node } : { kind: "other", node: each },
        );
    else if (target.type === "identifier") {
      this.#targets.add(target);
      this.#definition(scope, source(target)).origins.push(origin);
    } else if (source(child(target, "object")) === "self")
      this.#definition(scope && scopeOf(scope), source(child(target, "attribute"))).origins.push(origin);
  }

  #definition(scope: PythonNode | undefined, name: string): Definition {
    const definitions = cached(this.#scopes, scope, () => new Map());
    return cached(definitions, name, () => ({ name, origins: [], references: [] }));
  }
}

export function scopeOf({ parent }: PythonNode): PythonNode | undefined {
  return !parent || SCOPES.includes(parent.type) ? parent : scopeOf(parent);
}

export function nameOfParameter(parameter: PythonNode): PythonNode | undefined {
  const [first] = parameter.children;
  return parameter.type === "identifier" ? parameter : first && nameOfParameter(first);
}
