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

type Entry = Pair<ParsedNode, ParsedNode | null>;

/** `undefined` for a file that cannot be read, which Pulumi reports. */
export function readConfigText(text: string): ConfigText | undefined {
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const body = text.slice(mark.length);
  const json = parseJson(body);
  if (json !== undefined)
    return { values: objectOr(dig(json, "config")), edited: (changes) => mark + editJson(body, eol, changes) };

  const document = parseDocument(body, { uniqueKeys: false });
  if (document.errors.length > 0) return undefined;
  const top = isMap(document.contents) ? document.contents : undefined;
  const values = objectOr(dig(document.toJS(), "config"));
  return { values, edited: (changes) => mark + editYaml(body, eol, top, changes) };
}

function editJson(text: string, eol: string, changes: ConfigChanges): string {
  const indent = /\n([ \t]+)"/.exec(text)?.[1];
  const formattingOptions = indent ? { eol, insertSpaces: indent[0] === " ", tabSize: indent.length } : undefined;
  const edit = (sofar: string, path: string[], value: Json | undefined): string =>
    applyEdits(sofar, modify(sofar, path, value, { formattingOptions }));
  const start = dig(parseJson(text), "config") === null ? edit(text, ["config"], {}) : text;
  return [...changes].reduce((sofar, [key, value]) => edit(sofar, ["config", key], value), start);
}

/** Printing the document anew would change more than the layout: `012` would come back as `12`. */
function editYaml(text: string, eol: string, top: YAMLMap.Parsed | undefined, changes: ConfigChanges): string {
  const entry = top?.items.find((each) => nameOf(each) === "config");
  const config = isMap(entry?.value) ? entry.value : undefined;
  const entries: Entry[] = config?.items ?? [];
  const names = new Set(entries.map(nameOf));
  const added = [...changes].filter(([name, value]) => !names.has(name) && value !== undefined);
  const endOf = ({ key, value }: Entry): number => text.slice(0, (value ?? key).range[1]).trimEnd().length;
  const lineStart = (offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
  const lineEnd = (offset: number): number => text.indexOf("\n", offset) + 1 || text.length;

  if (config?.flow || top?.flow) {
    const inline = ([name, value]: readonly [string, Json | undefined]): string[] =>
      value === undefined ? [] : [`${JSON.stringify(name)}: ${JSON.stringify(value)}`];
    const kept = entries.flatMap((each) =>
      changes.has(nameOf(each))
        ? inline([nameOf(each), changes.get(nameOf(each))])
        : [text.slice(each.key.range[0], endOf(each))],
    );
    const map = `{ ${[...kept, ...added.flatMap(inline)].join(", ")} }`;
    if (entry?.value) return text.slice(0, entry.value.range[0]) + map + text.slice(entry.value.range[1]);
    return text.replace("{", () => `{ config: ${map},`);
  }

  const column = entries[0] ? entries[0].key.range[0] - lineStart(entries[0].key.range[0]) : 2;
  const block = ([name, value]: readonly [string, Json | undefined]): string =>
    value === undefined
      ? ""
      : stringify({ [name]: value }, { indent: column, lineWidth: 0, aliasDuplicateObjects: false })
          .replace(/^(?=.)/gm, " ".repeat(column))
          .replaceAll("\n", eol);
  const ended = (head: string): string => (head === "" || head.endsWith("\n") ? head : head + eol);
  const last = entries.at(-1);
  const [from, to] = last
    ? [lineEnd(endOf(last)), lineEnd(endOf(last))]
    : [entry ? lineStart(entry.key.range[0]) : text.length, entry ? lineEnd(endOf(entry)) : text.length];
  const addition = (last ? "" : `config:${eol}`) + added.map(block).join("");
  const grown = addition ? ended(text.slice(0, from)) + addition + text.slice(to) : text;

  // Last first, so that the offsets of the others hold.
  return entries.reduceRight((sofar, each) => {
    const name = nameOf(each);
    if (!changes.has(name)) return sofar;
    const end = sofar.indexOf("\n", endOf(each)) + 1 || sofar.length;
    const comment = /^[ \t]+#.*/.exec(text.slice(endOf(each), end))?.[0] ?? "";
    const written = block([name, changes.get(name)]).replace(/\r?\n/, (lineBreak) => comment + lineBreak);
    return sofar.slice(0, lineStart(each.key.range[0])) + written + sofar.slice(end);
  }, grown);
}

function nameOf({ key }: Entry): string {
  return isScalar(key) ? String(key.value) : "";
}
