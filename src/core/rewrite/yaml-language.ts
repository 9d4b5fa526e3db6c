import { stringify } from "yaml";
import { indentOf, joined, leadOf, lineEndOf, type Part } from "./edits.js";
import { type Code, inBrackets, type Language, type Position } from "./language.js";
import { lastOf } from "./sdk.js";
import { type ProgramFile, type Span, spanOf } from "./uses.js";

const INDENT = 2;

const scalarText = (value: unknown): string => stringify(value, { lineWidth: 0, version: "1.1" }).trimEnd();
const flow = inBrackets({ scalar: (value) => JSON.stringify(value), key: (name) => scalarText(name), padding: " " });
const columnOf = (span: Span): number => leadOf(span).length;
const lineAt = (file: ProgramFile, column: number): string => lineEndOf(file) + " ".repeat(column);

/** Whether it is written on lines of its own. */
function isBlock(code: Code): boolean {
  if (code.kind === "edited") return isBlock(code.value);
  if (code.kind === "newList") return code.items.length > 0;
  return code.kind === "newObject" ? code.entries.length > 0 : "file" in code && Boolean(code.isBlock);
}

/** Code that starts in a given column. */
function block(code: Code, file: ProgramFile, column: number): Part[] {
  switch (code.kind) {
    case "newScalar":
      return [scalarText(code.value)];
    case "newList": {
      const items = code.items.map((item) => ["- ", ...block(item, file, column + INDENT)]);
      return items.length === 0 ? ["[]"] : joined(items, lineAt(file, column));
    }
    case "newObject": {
      const entries = code.entries.map(([name, each]) => [`${scalarText(name)}:`, ...afterKey(each, file, column)]);
      return entries.length === 0 ? ["{}"] : joined(entries, lineAt(file, column));
    }
    case "newCall":
      return flow.value(code, { style: "brackets", item: { file, start: 0, end: 0 } });
    default: {
      const span = spanOf(code.kind === "edited" ? code.value : code);
      // The later lines of a scalar need only stay deeper than its key.
      const shift = isBlock(code) ? column - columnOf(span) : Math.max(0, column - indentOf(span));
      return [{ ...span, shift }];
    }
  }
}

function afterKey(code: Code, file: ProgramFile, column: number): Part[] {
  if (!isBlock(code)) return [" ", ...block(code, file, column)];
  return [lineAt(file, column + INDENT), ...block(code, file, column + INDENT)];
}

const inBlock = ({ style }: Position): boolean => style === "block";

export const yamlLanguage: Language = {
  property: (name) => name,
  module: () => "",
  asJson: (code) => ({ kind: "newObject", entries: [["fn::toJSON", code]] }),
  path(name, { token = "" }, { path: [like = ""] }) {
    const [provider, module = ""] = token.split(":");
    if (like.includes("/") || !token) return [token];
    const short = name.length === 1 && like.split(":").length === 2 ? [] : [module.replace(/\/[^/]*$/, "")];
    return [[provider, ...(name.length > 2 ? [module] : short), lastOf(name)].join(":")];
  },
  value: (code, position) =>
    inBlock(position) ? block(code, position.item.file, columnOf(position.item)) : flow.value(code, position),
  entry(name, code, position) {
    if (!inBlock(position)) return flow.entry(name, code, position);
    return [`${name}:`, ...afterKey(code, position.item.file, columnOf(position.item))];
  },
  replaceValue(old, code, position) {
    if (!inBlock(position)) return flow.replaceValue(old, code, position);
    const { file, start, end } = old;
    const { item } = position;
    if (item.start === start) return { file, start, end, parts: block(code, file, columnOf(old)) };
    if (leadOf(old).trim() === "") {
      // A list may start in its key's column, and nothing else may.
      const padding = " ".repeat(columnOf(old) > columnOf(item) ? 0 : INDENT);
      return { file, start, end, parts: [padding, ...block(code, file, columnOf(old) + padding.length)] };
    }
    const blanks = leadOf(old).length - leadOf(old).trimEnd().length;
    return { file, start: start - blanks, end, parts: afterKey(code, file, columnOf(item)) };
  },
  alias(token) {
    const entry = `aliases: [{ type: ${JSON.stringify(token)} }]`;
    return { entry, options: `options: { ${entry} }` };
  },
  withSuffix: (access, name, suffix) =>
    access.file.text[access.end] === "}" ? { ...access, end: access.end + 1, parts: [`${name}}${suffix}`] } : undefined,
};
