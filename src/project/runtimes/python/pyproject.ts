import { stringsIn, type TomlString } from "../../python/toml.js";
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
