import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { UpgradeError } from "../../../core/errors.js";
import { NOT_FROM_INDEX, type OptionalPart, parseRequirement, type Requirement } from "./manifest.js";
import { pathIn } from "./requirements.js";
import { normalName } from "./versions.js";

export const PYPROJECT = "pyproject.toml";

export interface Pyproject {
  requirements: Requirement[];
  /** The packages that are given by path, relative to this file. */
  paths: string[];
  /** Globs for the members, if this file is the root of a uv workspace. */
  members: string[];
}

/** A string in a TOML file, as it is written between its quotes. */
export interface TomlString {
  /** The keys, and positions in lists, that lead to the string. */
  path: (string | number)[];
  text: string;
  start: number;
}

// The patterns below match the path of a string, joined with spaces because names may hold dots.

/** An item in a list of standard requirements. */
const LIST_ITEM =
  /^(?:project dependencies|project optional-dependencies (?<extra>\S+)|dependency-groups (?<group>\S+)|tool uv (?:dev|(?<limit>constraint|override))-dependencies) \d+$/;
const POETRY_ENTRY = /^tool poetry (?:group (?<group>\S+) |dev-)?dependencies (?<name>\S+)(?: \d+)?(?: (?<key>.+))?$/;
const UV_SOURCE = /^tool uv sources (?<name>\S+)(?: \d+)? (?<key>\S+)$/;
const UV_MEMBER = /^tool uv workspace (?<list>members|exclude) /;

type RegExpGroups = Record<string, string | undefined>;

export function parsePyproject(text: string, file: string): Pyproject {
  const parsed: Pyproject = { requirements: [], paths: [], members: [] };
  const notFromIndex = new Set<string>();
  for (const string of stringsIn(text, file)) {
    const match = (pattern: RegExp): RegExpGroups | undefined => pattern.exec(string.path.join(" "))?.groups;

    const member = match(UV_MEMBER);
    if (member) parsed.members.push(member.list === "exclude" ? `!${string.text}` : string.text);

    const listItem = match(LIST_ITEM);
    if (listItem) addListItem(parsed, string, listItem);

    const poetryEntry = match(POETRY_ENTRY);
    if (poetryEntry) addPoetryEntry(parsed, string, poetryEntry);

    const source = poetryEntry ?? match(UV_SOURCE);
    if (source?.key === "path") parsed.paths.push(string.text);
    if (source?.name && ["path", "git", "url"].includes(source.key ?? "")) notFromIndex.add(normalName(source.name));
  }
  for (const name of notFromIndex) markNotFromIndex(parsed, name);
  return parsed;
}

function addListItem(parsed: Pyproject, { text, start }: TomlString, place: RegExpGroups): void {
  const requirement = parseRequirement(text, start);
  if (!requirement) return;
  if (requirement.obstacle) parsed.paths.push(pathIn(text));
  parsed.requirements.push({ ...requirement, part: partOf(place), isConstraint: place.limit !== undefined });
}

/** Poetry gives a version as the entry's whole value, or under the key `version` of a table. */
function addPoetryEntry(parsed: Pyproject, { text, start }: TomlString, place: RegExpGroups): void {
  if (place.key !== undefined && place.key !== "version") return;
  const name = normalName(place.name ?? "");
  const end = start + text.length;
  parsed.requirements.push({ name, specifier: text, start, end, isBare: true, part: partOf(place) });
}

/** A package that is declared only by its source gets a requirement here, with no specifier. */
function markNotFromIndex({ requirements }: Pyproject, name: string): void {
  const mentions = requirements.filter((requirement) => requirement.name === name);
  for (const mention of mentions) mention.obstacle = NOT_FROM_INDEX;
  if (mentions.length === 0) requirements.push({ name, specifier: "", start: 0, end: 0, obstacle: NOT_FROM_INDEX });
}

function partOf({ extra, group }: RegExpGroups): OptionalPart | undefined {
  if (extra) return { kind: "extra", name: extra };
  if (group) return { kind: "group", name: group };
  return undefined;
}

function stringsIn(text: string, file: string): TomlString[] {
  const strings: TomlString[] = [];
  const visit = (node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode, path: TomlString["path"]): void => {
    switch (node.type) {
      case "TOMLKeyValue":
        visit(node.value, [...path, ...getStaticTOMLValue(node.key)]);
        break;
      case "TOMLTable":
        for (const pair of node.body) visit(pair, node.resolvedKey);
        break;
      case "TOMLInlineTable":
        for (const pair of node.body) visit(pair, path);
        break;
      case "TOMLArray":
        for (const [index, item] of node.elements.entries()) visit(item, [...path, index]);
        break;
      default: {
        if (node.kind !== "string") break;
        const quoteLength = node.multiline ? 3 : 1;
        const start = node.range[0] + quoteLength;
        strings.push({ path, start, text: text.slice(start, node.range[1] - quoteLength) });
      }
    }
  };
  try {
    // A space in place of the byte order mark keeps the offsets right.
    const [topLevel] = parseTOML(text.replace(/^\uFEFF/, " ")).body;
    for (const node of topLevel.body) visit(node, []);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new UpgradeError("bad-input", `${file}:${error.lineNumber}:${error.column + 1}: ${error.message}`);
  }
  return strings;
}
