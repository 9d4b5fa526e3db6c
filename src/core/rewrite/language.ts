import { groupBy } from "../collections.js";
import { isObject, type Json, mapValues } from "../json.js";
import type { FromFunction, MapFromList } from "../rules/source-operations.js";
import { joined, type Replacement, type TextPart } from "./edits.js";
import type { Name, SdkExport } from "./sdk.js";
import { type ContainerStyle, indentOf, type ProgramFile, type Span, spanOf, textOf } from "./source-spans.js";
import type { Access, NameUse, Scalar, Value } from "./uses.js";

/** A value to write: one that the program has already, or a new one, which may hold values that the program has. */
export type Code =
  | Value
  | { kind: "newScalar"; value: Scalar }
  | { kind: "newList"; items: Code[] }
  | { kind: "newObject"; entries: NewEntry[] }
  | NewExpression
  | { kind: "edited"; value: Value; replacements: Replacement[] }
  | NewText;

/** Text around other code, with the replacements that add the imports which it needs. */
export interface NewExpression {
  kind: "newExpression";
  parts: (string | Code)[];
  imports?: Replacement[];
}

export function expression(...parts: NewExpression["parts"]): NewExpression {
  return { kind: "newExpression", parts };
}

/** An expression that is printed already, with the replacements that add the imports which it needs. */
export interface NewText {
  kind: "newText";
  text: string;
  imports: Replacement[];
}

export type NewEntry = [name: string, code: Code];

export interface NewResource {
  type: Name;
  name: Code;
  inputs: NewEntry[];
  /** Either options that the program has, or the resource that is to be the parent. */
  options?: { like: Value } | { parent: Span };
}

export function codeOf(value: Json): Code {
  if (Array.isArray(value)) return { kind: "newList", items: value.map(codeOf) };
  if (!isObject(value)) return { kind: "newScalar", value };
  return { kind: "newObject", entries: Object.entries(mapValues(value, codeOf)) };
}

/** Puts a value into parentheses, unless it is a name or a list with nothing after it but reads and calls. */
export function asOperand(value: Value): Code {
  const outline = withoutBrackets(textOf(value).replace(/"[^"\\]*"|'[^'\\]*'/g, "''"));
  return /^[\w$.?!]*$/.test(outline) && !outline.startsWith("!") ? value : expression("(", value, ")");
}

function withoutBrackets(text: string): string {
  const shorter = text.replace(/\([^()[\]]*\)|\[[^()[\]]*\]/g, "");
  return shorter === text ? text : withoutBrackets(shorter);
}

/** The entries that hold each of the codes at its own path. */
export function nestedEntries(placed: readonly (readonly [path: Name, code: Code])[]): NewEntry[] {
  return groupBy(placed, ([path]) => path[0] ?? "").map((group): NewEntry => {
    const [[[name = "", ...below], code]] = group;
    if (below.length === 0) return [name, code];
    return [name, { kind: "newObject", entries: nestedEntries(group.map(([path, held]) => [path.slice(1), held])) }];
  });
}

/** Says where code is written: into a container of this style, as or within the item that starts at `item`. */
export interface Position {
  style: ContainerStyle;
  item: Span;
}

/** Prints the edits of a rewrite in one language. A method returns `undefined` if it cannot write its edit there. */
export interface Language {
  /** Spells a property's name. `replaced` is the name that it takes the place of, as the program has spelt that. */
  property(name: string, replaced?: string): string;
  /** Spells a name of the SDK as a path from the SDK's root, in the manner of the use that it replaces. */
  path(name: Name, exported: SdkExport, replaced: NameUse): string[];
  /** The text with which an import names the module at this path. */
  module(path: readonly string[]): string;
  value(code: Code, position: Position): TextPart[];
  entry(name: string, code: Code, position: Position): TextPart[];
  replaceValue(old: Value, code: Code, position: Position): Replacement;
  /** Reads the output `name` in place of another, and adds text to the end of its value. */
  withSuffix(access: Access, name: string, suffix: string): Replacement | undefined;
  /** An expression that makes a map from the items of a list. */
  mapFromList?(list: TextPart[], rule: MapFromList, place: Span): TextPart[] | undefined;
  /** Reads the output `name`, and gives an output of `result`, which knows the plain value by that name too. */
  applyTo?(name: string, result: TextPart[]): TextPart[];
  /** An expression that calls the `Output` form of a function with the outputs of `resource`, and reads its result. */
  readFunction?(name: Name, rule: FromFunction, resource: string, access: Access): NewText | undefined;
  /** A statement that makes a resource, in the manner of the statement that it goes beside. */
  declare?(resource: NewResource, beside: Span): NewExpression | undefined;
  /** An expression that reads a setting of the default provider, as the SDK does. */
  readSetting?(setting: string, file: ProgramFile): NewText | undefined;
  /** An expression that reads an output of a resource, given the expression for that resource. It must not be empty. */
  readOutput(resource: Span, output: string): string | undefined;
  /** An expression that turns a value into JSON text, even if the value holds outputs. */
  asJson(code: Code, file: ProgramFile): Code | undefined;
  /** An alias to a type, in two forms: as an entry of a resource's options, and as options that hold nothing else. */
  alias(token: string, file: ProgramFile): { entry: string; options: string; imports?: Replacement[] } | undefined;
  /**
   * Reads an output, or a path within one, and asserts that it is there. Only the Node SDK needs that. `gap` is what the
   * program has between the output's name and the dot after it, such as `?`.
   */
  asPresent?(path: Name, file: ProgramFile, gap?: string): string;
  /** The text after a read that asserts that the output `name` is there, if the language needs that and the read lacks it. */
  assertionAfter?(name: string, access: Access): string | undefined;
  /** The text before the options in a call that gives a function none of its arguments. */
  afterNoArguments?: string;
  /** The operator that falls back on another value where the first is absent, if the language has one. */
  fallback?: string;
  /** Absent for a language that cannot compute. */
  operators?: Operators;
}

/** The expressions with which a program converts a value as it runs. Their operands need no parentheses. */
export interface Operators {
  choice(test: Code, ifTrue: Code, ifFalse: Code): Code;
  isAbsent(value: Code): Code;
  not(value: Code): Code;
  /** Absent in Python, which writes `True` for `true`, and has an output of a whole number as a float. */
  asText?(scalar: Code): Code;
  /** An item that stands for all the items of another list, or all the properties of another object. */
  spread(kind: "list" | "object", operand: Code, mayBeAbsent: boolean): Code;
  computedKey(key: Code): Code;
  /** One list with the items of all these. */
  joinedLists(lists: readonly string[]): Code;
  /** The keys of a map, as a list. */
  keysOf(map: Code): Code;
  /** The function that makes a plain object in place of one of the SDK's classes, if the language has such classes. */
  plainObject?: string;
  /** A list with `result` for each item of `list`, which `result` knows as `name`. */
  eachItem(list: Code, name: string, result: Code): Code;
  /** Like `eachItem`, for the values of a map. */
  eachValue(map: Code, name: string, result: Code): Code;
  /** An output of `result`, which knows the plain value of `input` as `name`. */
  applied(
    input: Code,
    name: string,
    result: Code,
    where: { file: ProgramFile; mayBeAbsent: boolean },
  ): Code | undefined;
}

export interface BracketSyntax {
  scalar(value: Scalar, file: ProgramFile): string;
  key(name: string, file: ProgramFile): string;
  /** The blanks after an opening brace and before a closing one. */
  padding: string;
}

/** Prints values for a language that writes lists in brackets and objects in braces. */
export function inBrackets(syntax: BracketSyntax): Pick<Language, "value" | "entry" | "replaceValue"> {
  function value(code: Code, position: Position): TextPart[] {
    switch (code.kind) {
      case "newScalar":
        return [syntax.scalar(code.value, position.item.file)];
      case "newList": {
        const items = code.items.map((item) => value(item, position));
        return ["[", ...joined(items, ", "), "]"];
      }
      case "newExpression":
        return code.parts.flatMap((part) => (typeof part === "string" ? part : value(part, position)));
      case "newObject": {
        if (code.entries.length === 0) return ["{}"];
        const entries = code.entries.map(([name, held]) => entry(name, held, position));
        return [`{${syntax.padding}`, ...joined(entries, ", "), `${syntax.padding}}`];
      }
      case "newText":
        return [code.text];
      case "edited":
        return [spanOf(code.value)];
      default:
        return [spanOf(code)];
    }
  }

  function entry(name: string, code: Code, position: Position): TextPart[] {
    return [`${syntax.key(name, position.item.file)}: `, ...value(code, position)];
  }

  function replaceValue(old: Value, code: Code, position: Position): Replacement {
    // An item that is taken out of its list gets the list's indentation, unless that could change a string of several lines.
    const canBeShifted = "file" in code && !/`|"""|'''/.test(textOf(code));
    if (!canBeShifted) return { ...spanOf(old), parts: value(code, position) };
    return { ...spanOf(old), parts: [{ ...spanOf(code), shift: indentOf(old) - indentOf(code) }] };
  }

  return { value, entry, replaceValue };
}

/** Printable ASCII without a single quote or a backslash. */
const NEEDS_NO_ESCAPE = /^[ -&(-[\]-~]*$/;

/** A string literal, in the quotes that the file mostly uses. */
export function quoted(text: string, file: ProgramFile): string {
  const prefersSingle = file.text.split("'").length > file.text.split('"').length;
  return prefersSingle && NEEDS_NO_ESCAPE.test(text) ? `'${text}'` : JSON.stringify(text);
}
