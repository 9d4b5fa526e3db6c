import { parseRequirement, type Requirement } from "./manifest.js";

export const REQUIREMENTS = "requirements.txt";

export interface RequirementsFile {
  requirements: Requirement[];
  /** The files that are included with `-r` or `-c`, relative to this file. */
  includes: { path: string; isConstraint: boolean }[];
  /** The packages that are given by path, relative to where pip runs. */
  paths: string[];
  indexUrl?: string;
}

export function parseRequirements(text: string): RequirementsFile {
  const parsed: RequirementsFile = { requirements: [], includes: [], paths: [] };
  // Spaces in place of comments keep the offsets right.
  const code = text.replace(/(?<=^|\s)#.*/gm, (comment) => " ".repeat(comment.length));
  // A backslash continues a line.
  for (const match of code.matchAll(/(?:\\\r?\n|.)+/g)) {
    const [line] = match;
    const [, option, value = ""] = /^(--[\w-]+|-\w)[=\s]*(.*)/.exec(line.trim()) ?? [];
    if (option) addOption(parsed, option, unquoted(value));
    else addRequirement(parsed, line, match.index);
  }
  return { ...parsed, paths: parsed.paths.filter((path) => path !== "") };
}

function unquoted(value: string): string {
  return value.replace(/^(["'])(.*)\1$/, "$2");
}

function addOption(parsed: RequirementsFile, option: string, value: string): void {
  if (option === "-r" || option === "--requirement") parsed.includes.push({ path: value, isConstraint: false });
  if (option === "-c" || option === "--constraint") parsed.includes.push({ path: value, isConstraint: true });
  if (option === "-i" || option === "--index-url") parsed.indexUrl = value;
  if (option === "-e" || option === "--editable") parsed.paths.push(pathIn(value));
}

function addRequirement(parsed: RequirementsFile, line: string, offset: number): void {
  const requirement = parseRequirement(line, offset);
  // The line is a bare path, or has the form `name @ path`.
  if (!requirement || requirement.obstacle) parsed.paths.push(pathIn(line));
  if (!requirement) return;
  if (/\s--hash\b/.test(line)) requirement.obstacle = "is pinned by hash";
  parsed.requirements.push(requirement);
}

/** The folder in `./lib[extra] ; marker` or `lib @ file:///srv/lib`. */
export function pathIn(requirement: string): string {
  const withoutName = requirement.replace(/^[^@/]*@\s*/, "");
  const location = withoutName.replace(/\s*[[;#].*/, "").trim();
  return location.replace(/^file:(\/\/)?/, "");
}
