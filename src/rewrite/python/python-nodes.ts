import { createRequire } from "node:module";
import treeSitter, { type Node } from "@vscode/tree-sitter-wasm";
import { type FileIdentifiers, type ProgramFile, type Span, textOf } from "../../core/rewrite/source-spans.js";

/** A node of a Python file's syntax tree. The parser makes a new object at each visit, but these can be the keys of a map. */
export interface PythonNode extends Span {
  /** As tree-sitter's grammar for Python names it. */
  type: string;
  /** The node's role in its parent, such as `left` or `body`. */
  field?: string;
  parent?: PythonNode;
  /** Without punctuation and comments. */
  children: PythonNode[];
}

const IMPORT_STATEMENTS = ["import_statement", "import_from_statement"];

/** Returns `undefined` for a file that does not parse. For any other, it also fills in the file's comments, first import and identifiers. */
export type ParsePython = (file: ProgramFile) => PythonNode | undefined;

export async function loadPythonParser(): Promise<ParsePython> {
  const grammar = createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm");
  await treeSitter.Parser.init();
  const parser = new treeSitter.Parser().setLanguage(await treeSitter.Language.load(grammar));
  return (file) => {
    // Python ends a line at a lone carriage return too, and this grammar does not.
    const tree = parser.parse(file.text.replace(/\r(?!\n)/g, "\n"));
    const root = tree && !tree.rootNode.hasError ? copyTree(tree.rootNode, file) : undefined;
    tree?.delete();
    file.firstImportEnd = root?.children.find(isImportStatement)?.end;
    file.findIdentifiers = root && ((): FileIdentifiers => identifiersIn(root));
    return root;
  };
}

function copyTree(node: Node, file: ProgramFile, parent?: PythonNode, field?: string): PythonNode {
  const { startIndex: start, endIndex: end, type } = node;
  const copy: PythonNode = { file, start, end, type, field, parent, children: [] };
  for (const [index, child] of node.children.entries()) {
    if (child?.type === "comment") {
      file.comments.push({ start: child.startIndex, end: child.startIndex + child.text.trimEnd().length });
    } else if (child?.isNamed && child.type !== "line_continuation") {
      copy.children.push(copyTree(child, file, copy, node.fieldNameForChild(index) ?? undefined));
    }
  }
  return copy;
}

function identifiersIn(module: PythonNode): FileIdentifiers {
  const identifiers: FileIdentifiers = { all: new Set(), alone: new Set() };
  for (const node of descendants(module, IMPORT_STATEMENTS)) {
    if (isImportStatement(node)) for (const name of namesBoundBy(node)) identifiers.all.add(name);
    const isKeyword = node.field === "name" && node.parent?.type === "keyword_argument";
    if (node.type !== "identifier" || node.field === "attribute" || isKeyword) continue;
    identifiers.all.add(sourceOf(node));
    if (node.field !== "object") identifiers.alone.add(sourceOf(node));
  }
  return identifiers;
}

/** `import a.b` binds `a`. `import a as b` and `from a import b` bind only `b`. */
function namesBoundBy({ children }: PythonNode): string[] {
  const imported = children.filter(({ field }) => field === "name");
  return imported.map((node) => sourceOf(child(node, "alias") ?? node.children[0]));
}

export function child(node: PythonNode | undefined, field: string): PythonNode | undefined {
  return node?.children.find((candidate) => candidate.field === field);
}

/** A missing node gives an empty string. */
export function sourceOf(node: Span | undefined): string {
  return node ? textOf(node) : "";
}

/** A node of one of the `opaqueTypes` is listed, but the nodes within it are not. */
export function* descendants(node: PythonNode, opaqueTypes: readonly string[] = []): Generator<PythonNode> {
  for (const descendant of node.children) {
    yield descendant;
    if (!opaqueTypes.includes(descendant.type)) yield* descendants(descendant, opaqueTypes);
  }
}

export function isImportStatement({ type }: PythonNode): boolean {
  return IMPORT_STATEMENTS.includes(type);
}

/** The text between the quotes of a string, if the string has no interpolation and no escape. */
export function stringContent(node: PythonNode | undefined): Span | undefined {
  if (node?.type !== "string") return undefined;
  const [openingQuote, ...content] = node.children;
  const closingQuote = content.pop();
  const isPlain = content.every(({ type, children }) => type === "string_content" && children.length === 0);
  if (!openingQuote || !closingQuote || !isPlain) return undefined;
  return { file: node.file, start: openingQuote.end, end: closingQuote.start };
}

/** The `b` of `a.b`. Any other node gives an empty string. */
export function attributeName(node: PythonNode | undefined): string {
  return sourceOf(child(node, "attribute"));
}

/** The two values that `a if condition else b` can have. */
export function branchesOf({ children }: PythonNode): (PythonNode | undefined)[] {
  const [whenTrue, , whenFalse] = children;
  return [whenTrue, whenFalse];
}

/** The last word of the function that is called: `apply` for `a.b.apply(f)`. */
export function calleeName(call: PythonNode): string {
  const callee = child(call, "function");
  return callee?.type === "attribute" ? attributeName(callee) : sourceOf(callee);
}

/** The `a.b` of `a.b.apply(f)`. */
export function receiverOf(call: PythonNode): PythonNode | undefined {
  return child(child(call, "function"), "object");
}

export function argumentsOf(call: PythonNode): PythonNode[] {
  const list = child(call, "arguments");
  if (!list) return [];
  // In `f(x for x in xs)`, the generator takes the place of the list of arguments.
  return list.type === "argument_list" ? list.children : [list];
}

export function positionalArguments(call: PythonNode): PythonNode[] {
  return argumentsOf(call).filter(({ type }) => type !== "keyword_argument" && type !== "dictionary_splat");
}

export function keywordArgument(call: PythonNode, name: string): PythonNode | undefined {
  const argument = argumentsOf(call).find((candidate) => sourceOf(child(candidate, "name")) === name);
  return child(argument, "value");
}

/** The expressions that a function or a lambda returns. */
export function returnedBy(definition: PythonNode): PythonNode[] {
  const body = child(definition, "body");
  if (!body) return [];
  if (definition.type === "lambda") return [body];
  const ownNodes = [...descendants(body, ["function_definition", "class_definition"])];
  return ownNodes.filter(({ type }) => type === "return_statement").flatMap(({ children }) => children);
}

export function nameOfParameter(parameter: PythonNode): PythonNode | undefined {
  if (parameter.type === "identifier") return parameter;
  const [first] = parameter.children;
  return first && nameOfParameter(first);
}

/** The function or lambda that has this parameter. */
export function functionWith(parameter: PythonNode): PythonNode | undefined {
  return parameter.parent?.parent;
}

/** The nodes for `a.b` and `a.b.c`, given the `a` of `a.b.c`. */
export function attributesAfter(node: PythonNode): PythonNode[] {
  return node.field === "object" && node.parent ? [node.parent, ...attributesAfter(node.parent)] : [];
}
