import { posix } from "node:path";
import { cached, soleItem } from "../../core/collections.js";
import { attributeName, child, descendants, nameOfParameter, type PythonNode, sourceOf } from "./python-nodes.js";

/** One place where a name gets a value. */
export type NameOrigin = LocalOrigin | ImportOrigin;

export interface LocalOrigin {
  kind: "value" | "itemOf" | "definition" | "parameter" | "other";
  /** Depending on the kind: the value, the list that has the item, the class or function, or the parameter. */
  node: PythonNode;
  annotation?: PythonNode;
}

export interface ImportOrigin {
  kind: "import";
  node: PythonNode;
  module: string;
  /** The `name` in `from module import name`. */
  name?: string;
}

/** A name in one scope: a variable, a parameter, a function, a class or an import. */
export interface PythonVariable {
  name: string;
  origins: NameOrigin[];
  references: PythonNode[];
}

const COMPREHENSIONS = ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"];
const SCOPES = ["module", "function_definition", "class_definition", "lambda", ...COMPREHENSIONS];
const PATTERNS = ["pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target"];

/** Files can import a name from each other in a circle. */
const MAX_IMPORT_DEPTH = 8;

/** Works out which variable each name in a program's files refers to. */
export class PythonScopes {
  readonly #variablesByScope = new Map<PythonNode | undefined, Map<string, PythonVariable>>();
  /** The identifiers that give a name its value, and so are not references to it. */
  readonly #boundIdentifiers = new Set<PythonNode>();
  readonly #importPaths = new Map<PythonNode, string>();

  /** `folder` is the one that the files' paths start from. A package's name may be that of a folder above it. */
  constructor(
    readonly modules: readonly PythonNode[],
    private readonly folder: string,
  ) {
    const nodes = modules.flatMap((module) => [...descendants(module)]);
    for (const node of nodes) this.#declare(node);
    for (const node of nodes) {
      if (this.isReference(node)) this.resolve(node)?.references.push(node);
    }
  }

  isReference(node: PythonNode): boolean {
    const isLabel = node.field === "attribute" || node.field === "name" || node.parent?.type === "dotted_name";
    return node.type === "identifier" && !isLabel && !this.#boundIdentifiers.has(node);
  }

  /** The variable that an identifier refers to. An import from one of the program's own files is followed. */
  resolve(identifier: PythonNode): PythonVariable | undefined {
    const innermost = scopeOf(identifier);
    for (let scope = innermost; scope; scope = scopeOf(scope)) {
      // A method does not see the names of its class.
      if (scope.type === "class_definition" && scope !== innermost) continue;
      const variable = this.lookUpIn(scope, sourceOf(identifier));
      if (variable) return variable;
    }
    return undefined;
  }

  /** Finds a name in one scope. The names of a class include the attributes that its methods assign to `self`. */
  lookUpIn(scope: PythonNode, name: string, depth = 0): PythonVariable | undefined {
    const local = this.#variablesByScope.get(scope)?.get(name);
    if (depth >= MAX_IMPORT_DEPTH) return local;
    for (const origin of local ? local.origins : this.starImportsOf(scope)) {
      if (origin.kind !== "import" || !origin.name) continue;
      const module = this.moduleNamed(origin.module, origin.node);
      const nameInModule = local ? origin.name : name;
      const imported = module && this.lookUpIn(module, nameInModule, depth + 1);
      if (imported) return imported;
    }
    return local;
  }

  starImportsOf(module: PythonNode): NameOrigin[] {
    return this.#variablesByScope.get(module)?.get("*")?.origins ?? [];
  }

  /** The program's own file that an import names, such as `.network` or `infra.network`. */
  moduleNamed(name: string, importer: PythonNode): PythonNode | undefined {
    const leadingDots = name.search(/[^.]|$/);
    const path = name.slice(leadingDots).replaceAll(".", "/");
    const toParentPackage = "../".repeat(Math.max(0, leadingDots - 1));
    const besideImporter = posix.resolve(this.folder, posix.dirname(importer.file.path), toParentPackage, path);
    const nearby = this.modules.find((module) => this.#importPathOf(module) === besideImporter);
    if (nearby || leadingDots > 0) return nearby;
    // The program's search path is not known, so an absolute import may start in any folder. The nearest is the likeliest.
    const candidates = this.modules.filter((module) => this.#importPathOf(module).endsWith(`/${path}`));
    const distanceTo = (module: PythonNode): number =>
      posix.relative(besideImporter, this.#importPathOf(module)).split("/").length;
    const least = Math.min(...candidates.map(distanceTo));
    return soleItem(candidates.filter((module) => distanceTo(module) === least));
  }

  /** `FOLDER/infra/network` for both `infra/network.py` and `infra/network/__init__.py`. */
  #importPathOf(module: PythonNode): string {
    return cached(this.#importPaths, module, () =>
      posix.resolve(this.folder, module.file.path.replace(/(\/?__init__)?\.py$/, "")),
    );
  }

  #declare(node: PythonNode): void {
    const left = child(node, "left");
    switch (node.type) {
      case "assignment":
        this.#bindAssignment(node);
        break;
      case "augmented_assignment":
        if (left?.type === "identifier") this.#bindAssignment(node);
        break;
      case "named_expression":
        this.#bind(child(node, "name"), { kind: "value", node: child(node, "value") ?? node });
        break;
      case "for_statement":
      case "for_in_clause":
        this.#bindLoop(left, child(node, "right") ?? node);
        break;
      case "as_pattern_target":
        this.#bind(node, { kind: "other", node });
        break;
      case "function_definition":
      case "class_definition":
        this.#bind(child(node, "name"), { kind: "definition", node }, scopeOf(node));
        break;
      case "import_statement":
      case "import_from_statement":
        this.#bindImports(node);
        break;
      case "parameters":
      case "lambda_parameters":
        for (const parameter of node.children) this.#bindParameter(parameter);
        break;
    }
  }

  /** An assignment may be only an annotation, as in `name: str`. */
  #bindAssignment(assignment: PythonNode): void {
    const value = child(assignment, "right");
    const annotation = child(assignment, "type");
    this.#bind(child(assignment, "left"), { kind: value ? "value" : "other", node: value ?? assignment, annotation });
  }

  #bindParameter(parameter: PythonNode): void {
    this.#bind(nameOfParameter(parameter), {
      kind: "parameter",
      node: parameter,
      annotation: child(parameter, "type"),
    });
  }

  #bindLoop(target: PythonNode | undefined, iterated: PythonNode): void {
    const collection = collectionOfPairs(iterated);
    if (!collection || target?.children.length !== 2) {
      this.#bind(target, { kind: "itemOf", node: iterated });
      return;
    }
    const [key, item] = target.children;
    this.#bind(key, { kind: "other", node: iterated });
    this.#bind(item, { kind: "itemOf", node: collection });
  }

  #bindImports(statement: PythonNode): void {
    const fromModule = child(statement, "module_name");
    for (const node of statement.children) {
      if (node === fromModule) continue;
      const path = sourceOf(child(node, "name") ?? node);
      const alias = child(node, "alias");
      if (alias) this.#boundIdentifiers.add(alias);
      // `import a.b` binds only `a`.
      const imported = fromModule || alias ? path : path.replace(/\..*/, "");
      const { origins } = this.#variableIn(scopeOf(statement), alias ? sourceOf(alias) : imported);
      if (fromModule) origins.push({ kind: "import", node, module: sourceOf(fromModule), name: imported });
      else origins.push({ kind: "import", node, module: imported });
    }
  }

  #bind(target: PythonNode | undefined, origin: LocalOrigin, scope = target && scopeOf(target)): void {
    if (!target) return;
    if (PATTERNS.includes(target.type)) {
      // In `a, b = values`, each name is an item of the values.
      for (const part of target.children) {
        this.#bind(
          part,
          origin.kind === "value" ? { kind: "itemOf", node: origin.node } : { kind: "other", node: part },
        );
      }
    } else if (target.type === "identifier") {
      this.#boundIdentifiers.add(target);
      this.#variableIn(scope, sourceOf(target)).origins.push(origin);
    } else if (sourceOf(child(target, "object")) === "self") {
      const classOfMethod = scope && scopeOf(scope);
      this.#variableIn(classOfMethod, attributeName(target)).origins.push(origin);
    }
  }

  #variableIn(scope: PythonNode | undefined, name: string): PythonVariable {
    const variables = cached(this.#variablesByScope, scope, () => new Map());
    return cached(variables, name, () => ({ name, origins: [], references: [] }));
  }
}

/** The innermost module, class, function or comprehension around a node. */
export function scopeOf({ parent }: PythonNode): PythonNode | undefined {
  return !parent || SCOPES.includes(parent.type) ? parent : scopeOf(parent);
}

/** The `xs` in `enumerate(xs)` or `xs.items()`. Both give pairs, whose second part is an item of `xs`. */
function collectionOfPairs(iterated: PythonNode): PythonNode | undefined {
  const callee = child(iterated, "function");
  if (attributeName(callee) === "items") return child(callee, "object");
  return sourceOf(callee) === "enumerate" ? child(iterated, "arguments")?.children[0] : undefined;
}
