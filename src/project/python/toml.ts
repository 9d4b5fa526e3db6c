import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { UpgradeError } from "../../core/errors.js";

/** A string in a TOML file, as it is written between its quotes. */
export interface TomlString {
  /** Keys, and positions in lists. */
  path: (string | number)[];
  text: string;
  start: number;
}

export function stringsIn(text: string, file: string): TomlString[] {
  const strings: TomlString[] = [];
  const visit = (node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode, path: TomlString["path"]): void => {
    if (node.type === "TOMLKeyValue") visit(node.value, [...path, ...getStaticTOMLValue(node.key)]);
    else if (node.type === "TOMLTable") for (const pair of node.body) visit(pair, node.resolvedKey);
    else if (node.type === "TOMLInlineTable") for (const pair of node.body) visit(pair, path);
    else if (node.type === "TOMLArray")
      for (const [index, item] of node.elements.entries()) visit(item, [...path, index]);
    else if (node.kind === "string") {
      const quotes = node.multiline ? 3 : 1;
      const start = node.range[0] + quotes;
      strings.push({ path, start, text: text.slice(start, node.range[1] - quotes) });
    }
  };
  try {
    // A space in place of the byte order mark keeps the offsets true.
    for (const node of parseTOML(text.replace(/^\uFEFF/, " ")).body[0].body) visit(node, []);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new UpgradeError("bad-input", `${file}:${error.lineNumber}:${error.column + 1}: ${error.message}`);
  }
  return strings;
}
