import { isObject, type Json } from "../json.js";
import type { MapFromList } from "../rules/source-operations.js";
import { indentOf, joined, type Part, type Replacement } from "./edits.js";
import type { Export, Name } from "./sdk.js";
import {
  type Access,
  type NameUse,
  type ProgramFile,
  type Scalar,
  type Span,
  type Style,
  spanOf,
  textOf,
  type Value,
} from "./uses.js";

/** A value to write: one that the program has already, or a new one, which may hold those. */
export type Code =
  | Value
  | { kind: "newScalar"; value: Scalar }
  | { kind: "newList"; items: Code[] }
  | { kind: "newObject"; entries: [string, Code][] }
  | { kind: "newCall"; callee: string; argument: Code }
  | { kind: "edited"; value: Value; replacements: Replacement[] };

export function codeOf(value: Json): Code {
  if (Array.isArray(value)) return { kind: "newList", items: value.map(codeOf) };
  if (!isObject(value)) return { kind: "newScalar", value };
  return { kind: "newObject", entries: Object.entries(value).map(([name, each]) => [name, codeOf(each)]) };
}

/** Where code goes: into a container of this style, as or within the item that starts at `item`. */
export interface Position {
  style: Style;
  item: Span;
}

/** How a language writes what a rewrite changes. */
export interface Language {
  /** A property's name. `like` is the one that it replaces. */
  property(name: string, like?: string): string;
  /** A name of the SDK, as a path from its root. */
  path(name: Name, found: Export, like: NameUse): string[];
  /** What an import says, for the module at this path. */
  module(path: readonly string[]): string;
  value(code: Code, position: Position): Part[];
  entry(name: string, code: Code, position: Position): Part[];
  replaceValue(old: Value, code: Code, position: Position): Replacement;
  /** Reads the output `name` in place of another, and adds text to its value. */
  withSuffix(access: Access, name: string, suffix: string): Replacement | undefined;
  /** A map that is made from the items of a list. */
  mapFromList?(list: Part[], how: MapFromList, at: Span): Part[] | undefined;
  /** A value as JSON text, whatever outputs it holds. */
  asJson(code: Code, file: ProgramFile): Code | undefined;
  /** An alias to a type: as an entry of a resource's options, and as options that hold nothing else. */
  alias(token: string, file: ProgramFile): { entry: string; options: string } | undefined;
  /** Reads a path of outputs, as a value that is sure to be there, if types would otherwise object. */
  asPresent?(path: Name, file: ProgramFile): string;
  /** The operator that falls back where a value is absent, if the language has one. */
  fallback?: string;
}

export interface Brackets {
  scalar(value: Scalar, file: ProgramFile): string;
  key(name: string, file: ProgramFile): string;
  /** What lies just within braces. */
  padding: string;
}

/** The writing of values, for languages that put them in brackets. */
export function inBrackets({ scalar, key, padding }: Brackets): Pick<Language, "value" | "entry" | "replaceValue"> {
  const value = (code: Code, position: Position): Part[] => {
    const { file } = position.item;
    const listed = (items: Part[][]): Part[] => joined(items, ", ");
    switch (code.kind) {
      case "newScalar":
        return [scalar(code.value, file)];
      case "newList":
        return ["[", ...listed(code.items.map((item) => value(item, position))), "]"];
      case "newCall":
        return [`${code.callee}(`, ...value(code.argument, position), ")"];
      case "newObject": {
        const entries = code.entries.map(([name, each]) => [`${key(name, file)}: `, ...value(each, position)]);
        return entries.length === 0 ? ["{}"] : [`{${padding}`, ...listed(entries), `${padding}}`];
      }
      default:
        return [spanOf(code.kind === "edited" ? code.value : code)];
    }
  };
  return {
    value,
    entry: (name, code, position) => [`${key(name, position.item.file)}: `, ...value(code, position)],
    replaceValue(old, code, position) {
      // What comes out of a list moves left with it, unless a string's own lines would move too.
      const canMove = "file" in code && !/`|"""|'''/.test(textOf(code));
      const parts = canMove ? [{ ...spanOf(code), shift: indentOf(old) - indentOf(code) }] : value(code, position);
      return { ...spanOf(old), parts };
    },
  };
}

/** A string in the quotes that the file mostly uses. */
export function quoted(text: string, file: ProgramFile): string {
  const prefersSingle = file.text.split("'").length > file.text.split('"').length;
  return prefersSingle && /^[ -&(-[\]-~]*$/.test(text) ? `'${text}'` : JSON.stringify(text);
}
