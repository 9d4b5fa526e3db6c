import { createRequire } from "node:module";
import treeSitter, { type Node } from "@vscode/tree-sitter-wasm";
import type { ProgramFile, Span } from "../../core/rewrite/uses.js";

/** A node of a Python file's syntax tree. Unlike the parser's own, each stays one object, and so can be a key. */
export interface PythonNode extends Span {
  type: string;
  /** What it is to its parent. */
  field?: string;
  parent?: PythonNode;
  /** Without punctuation and comments. */
  children: PythonNode[];
}

/** Gives `undefined` for a file that does not parse, and otherwise fills in its comments too. */
export type ParsePython = (file: ProgramFile) => PythonNode | undefined;

export async function loadPythonParser(): Promise<ParsePython> {
  const grammar = createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm");
  await treeSitter.Parser.init();
  const parser = new treeSitter.Parser().setLanguage(await treeSitter.Language.load(grammar));
  return (file) => {
    // Python ends a line at a lone carriage return too, and this grammar does not.
    const tree = parser.parse(file.text.replace(/\r(?!\n)/g, "\n"));
    const root = tree && !tree.rootNode.hasError ? copy(tree.rootNode, file) : undefined;
    tree?.delete();
    return root;
  };
}

function copy(node: Node, file: ProgramFile, parent?: PythonNode, field?: string): PythonNode {
  const own: PythonNode = {
    file,
    start: node.startIndex,
    end: node.endIndex,
    type: node.type,
    field,
    parent,
    children: [],
  };
  for (const [index, child] of node.children.entries()) {
    if (child?.type === "comment")
      file.comments.push({ start: child.startIndex, end: child.startIndex + child.text.trimEnd().length });
    else if (child?.isNamed && child.type !== "line_continuation")
      own.children.push(copy(child, file, own, node.fieldNameForChild(index) ?? undefined));
  }
  return own;
}

export function child(node: PythonNode | undefined, field: string): PythonNode | undefined {
  return node?.children.find((each) => each.field === field);
}

export function source(node: Span | undefined): string {
  return node ? node.file.text.slice(node.start, node.end) : "";
}

export function* descendants(node: PythonNode, skipped: readonly string[] = []): Generator<PythonNode> {
  for (const each of node.children) {
    yield each;
    if (!skipped.includes(each.type)) yield* descendants(each, skipped);
  }
}

/** The text within a string that has no interpolation and no escape. */
export function stringContent(node: PythonNode | undefined): Span | undefined {
  const [opening, ...rest] = node?.type === "string" ? node.children : [];
  const closing = rest.pop();
  const isPlain = rest.every(({ type, children }) => type === "string_content" && children.length === 0);
  return opening && closing && isPlain ? { file: opening.file, start: opening.end, end: closing.start } : undefined;
}

/** The last word of what is called: `apply` for `a.b.apply(f)`. */
export function calleeName(call: PythonNode): string {
  const callee = child(call, "function");
  return source(callee?.type === "attribute" ? child(callee, "attribute") : callee);
}

export function argumentsOf(call: PythonNode): PythonNode[] {
  const list = child(call, "arguments");
  return list?.type === "argument_list" ? list.children : list ? [list] : [];
}

export function positionalArguments(call: PythonNode): PythonNode[] {
  return argumentsOf(call).filter(({ type }) => !["keyword_argument", "dictionary_splat"].includes(type));
}

export function keywordArgument(call: PythonNode, name: string): PythonNode | undefined {
  return child(
    argumentsOf(call).find((each) => source(child(each, "name")) === name),
    "value",
  );
}

export function returnedBy(definition: PythonNode): PythonNode[] {
  const body = child(definition, "body");
  if (!body || definition.type === "lambda") return body ? [body] : [];
  const inner = [...descendants(body, ["function_definition", "class_definition"])];
  return inner.filter(({ type }) => type === "return_statement").flatMap(({ children }) => children);
}
