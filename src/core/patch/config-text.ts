import { applyEdits, modify } from "jsonc-parser";
import { isMap, isScalar, type Pair, type ParsedNode, parseDocument, stringify, type YAMLMap } from "yaml";
import { dig, type Json, type JsonObject, objectOr, parseJson } from "../json.js";

/** New values by key. `undefined` takes a key out. */
export type ConfigChanges = ReadonlyMap<string, Json | undefined>;

/** The `config` of a stack's file. */
export interface ConfigText {
  values: JsonObject;
  /** The file's text with the changes, and all else as it is written. */
  edited(changes: ConfigChanges): string;
}

/** One key of a YAML map, with its value. */
type YamlPair = Pair<ParsedNode, ParsedNode | null>;

/** A stack's YAML file, and where its `config` is. */
interface YamlConfigFile {
  text: string;
  eol: string;
  /** Absent if the file has no key `config`. */
  configPair: YamlPair | undefined;
  /** The keys under `config`. */
  pairs: YamlPair[];
}

/** Returns `undefined` for a file that cannot be parsed. Pulumi reports that error itself. */
export function readConfigText(text: string): ConfigText | undefined {
  const byteOrderMark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const body = text.slice(byteOrderMark.length);
  const json = parseJson(body);
  if (json !== undefined) {
    return { values: objectOr(dig(json, "config")), edited: (changes) => byteOrderMark + editJson(body, eol, changes) };
  }

  const document = parseDocument(body, { uniqueKeys: false });
  if (document.errors.length > 0) return undefined;
  const root = isMap(document.contents) ? document.contents : undefined;
  const values = objectOr(dig(document.toJS(), "config"));
  return { values, edited: (changes) => byteOrderMark + editYaml(body, eol, root, changes) };
}

function editJson(text: string, eol: string, changes: ConfigChanges): string {
  const indent = /\n([ \t]+)"/.exec(text)?.[1];
  const formattingOptions = indent ? { eol, insertSpaces: indent[0] === " ", tabSize: indent.length } : undefined;
  let edited = text;
  const set = (path: string[], value: Json | undefined): void => {
    edited = applyEdits(edited, modify(edited, path, value, { formattingOptions }));
  };
  if (dig(parseJson(text), "config") === null) set(["config"], {});
  for (const [key, value] of changes) set(["config", key], value);
  return edited;
}

/** Edits the text in place. Printing the document anew would change more than the layout: `012` would become `12`. */
function editYaml(text: string, eol: string, root: YAMLMap.Parsed | undefined, changes: ConfigChanges): string {
  const configPair = root?.items.find((pair) => nameOf(pair) === "config");
  const config = isMap(configPair?.value) ? configPair.value : undefined;
  const file: YamlConfigFile = { text, eol, configPair, pairs: config?.items ?? [] };
  return config?.flow || root?.flow ? editFlowMap(file, changes) : editBlockMap(file, changes);
}

/** Edits a config that is written in braces, by writing the whole map again on one line. */
function editFlowMap(file: YamlConfigFile, changes: ConfigChanges): string {
  const { text, configPair, pairs } = file;
  const printed = (name: string, value: Json | undefined): string[] =>
    value === undefined ? [] : [`${JSON.stringify(name)}: ${JSON.stringify(value)}`];
  const existing = pairs.flatMap((pair) => {
    const name = nameOf(pair);
    if (changes.has(name)) return printed(name, changes.get(name));
    return [text.slice(startOf(pair), endOf(text, pair))];
  });
  const added = newKeys(file, changes).flatMap(([name, value]) => printed(name, value));
  const map = `{ ${[...existing, ...added].join(", ")} }`;

  if (!configPair?.value) return text.replace("{", () => `{ config: ${map},`);
  const [start, end] = configPair.value.range;
  return text.slice(0, start) + map + text.slice(end);
}

/** Edits a config that has one key on each line. Only the lines of the changed keys are written again. */
function editBlockMap(file: YamlConfigFile, changes: ConfigChanges): string {
  const { text, pairs } = file;
  // The text is edited from its end to its start, so that the offsets of the keys still to be edited stay valid.
  let edited = withNewKeys(file, changes);
  for (const pair of pairs.toReversed()) {
    const name = nameOf(pair);
    if (!changes.has(name)) continue;
    const valueEnd = endOf(text, pair);
    const end = endOfLine(edited, valueEnd);
    const comment = /^[ \t]+#.*/.exec(text.slice(valueEnd, end))?.[0] ?? "";
    const lines = printBlock(file, name, changes.get(name)).replace(/\r?\n/, (lineBreak) => comment + lineBreak);
    edited = edited.slice(0, startOfLine(text, startOf(pair))) + lines + edited.slice(end);
  }
  return edited;
}

/** The file's text with the new keys after the existing ones. */
function withNewKeys(file: YamlConfigFile, changes: ConfigChanges): string {
  const { text, eol, configPair, pairs } = file;
  const splice = (start: number, end: number, lines: string): string => {
    const head = text.slice(0, start);
    const lineBreak = head === "" || head.endsWith("\n") ? "" : eol;
    return head + lineBreak + lines + text.slice(end);
  };
  const blocks = newKeys(file, changes).map(([name, value]) => printBlock(file, name, value));

  const last = pairs.at(-1);
  if (last) {
    const end = endOfLine(text, endOf(text, last));
    return blocks.length > 0 ? splice(end, end, blocks.join("")) : text;
  }
  const wholeConfig = `config:${eol}${blocks.join("")}`;
  if (!configPair) return splice(text.length, text.length, wholeConfig);
  return splice(startOfLine(text, startOf(configPair)), endOfLine(text, endOf(text, configPair)), wholeConfig);
}

function newKeys({ pairs }: YamlConfigFile, changes: ConfigChanges): [string, Json | undefined][] {
  const names = new Set(pairs.map(nameOf));
  return [...changes].filter(([name, value]) => !names.has(name) && value !== undefined);
}

/** The lines for one key, indented like the file's first key. A key that is taken out has none. */
function printBlock({ text, eol, pairs }: YamlConfigFile, name: string, value: Json | undefined): string {
  if (value === undefined) return "";
  const [first] = pairs;
  const indent = first ? startOf(first) - startOfLine(text, startOf(first)) : 2;
  const yaml = stringify({ [name]: value }, { indent, lineWidth: 0, aliasDuplicateObjects: false });
  return yaml.replace(/^(?=.)/gm, " ".repeat(indent)).replaceAll("\n", eol);
}

function nameOf({ key }: YamlPair): string {
  return isScalar(key) ? String(key.value) : "";
}

function startOf({ key }: YamlPair): number {
  return key.range[0];
}

/** The offset after a pair's last character, not counting the white space that follows it. */
function endOf(text: string, { key, value }: YamlPair): number {
  const end = (value ?? key).range[1];
  return text.slice(0, end).trimEnd().length;
}

function startOfLine(text: string, offset: number): number {
  return text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset after the line's line break, or the end of the text if it has none. */
function endOfLine(text: string, offset: number): number {
  const lineBreak = text.indexOf("\n", offset);
  return lineBreak < 0 ? text.length : lineBreak + 1;
}
