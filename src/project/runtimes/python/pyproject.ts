import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { UpgradeError } from "../../../core/errors.js";
import { NOT_FROM_INDEX, parseRequirement, type Requirement } from "./manifest.js";
import { pathIn } from "./requirements.js";
import { normalName } from "./versions.js";

export const PYPROJECT = "pyproject.toml";

export interface Pyproject {
  requirements: Requirement[];
  /** Packages that it gives by path, relative to itself. */
  paths: string[];
  /** Globs for the members of the uv workspace whose root it is. */
  members: string[];
}

/** A string in a TOML file, as it is written between its quotes. */
export interface TomlString {
  /** Keys, and positions in lists. */
  path: (string | number)[];
  text: string;
  start: number;
}

/** Lists of standard requirements. Keys are joined with spaces, because names may hold dots. */
const LIST =
  /^(?:project dependencies|project optional-dependencies (?<extra>\S+)|dependency-groups (?<group>\S+)|tool uv (?:dev|(?<limit>constraint|override))-dependencies) \d+$/;
const POETRY_ENTRY = /^tool poetry (?:group (?<group>\S+) |dev-)?dependencies (?<name>\S+)(?: \d+)?(?: (?<key>.+))?$/;
const UV_SOURCE = /^tool uv sources (?<name>\S+)(?: \d+)? (?<key>\S+)$/;

export function parsePyproject(text: string, file: string): Pyproject {
  const parsed: Pyproject = { requirements: [], paths: [], members: [] };
  const sourced = new Set<string>();
  for (const string of stringsIn(text, file)) {
    const place = string.path.join(" ");
    const [list, entry] = [LIST.exec(place)?.groups, POETRY_ENTRY.exec(place)?.groups];
    const { name = "", key } = entry ?? UV_SOURCE.exec(place)?.groups ?? {};
    if (/^tool uv workspace (members|exclude) /.test(place))
      parsed.members.push((string.path.includes("exclude") ? "!" : "") + string.text);
    if (key === "path") parsed.paths.push(string.text);
    if (key === "path" || key === "git" || key === "url") sourced.add(normalName(name));

    const listed = list && parseRequirement(string.text, string.start);
    if (listed?.obstacle) parsed.paths.push(pathIn(string.text));
    if (listed) parsed.requirements.push({ ...listed, part: partOf(list), isConstraint: Boolean(list.limit) });
    if (entry && (key === undefined || key === "version"))
      parsed.requirements.push({ ...poetryRequirement(name, string), part: partOf(entry) });
  }
  const unlisted = [...sourced].filter((name) => !parsed.requirements.some((each) => each.name === name));
  parsed.requirements.push(...unlisted.map((name) => ({ name, specifier: "", start: 0, end: 0 })));
  for (const requirement of parsed.requirements)
    if (sourced.has(requirement.name)) requirement.obstacle = NOT_FROM_INDEX;
  return parsed;
}

function poetryRequirement(name: string, { text, start }: TomlString): Requirement {
  return { name: normalName(name), specifier: text, start, end: start + text.length, isBare: true };
}

function partOf({ extra, group }: Record<string, string | undefined>): Requirement["part"] {
  if (extra) return { kind: "extra", name: extra };
  return group ? { kind: "group", name: group } : undefined;
}

function stringsIn(text: string, file: string): TomlString[] {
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
