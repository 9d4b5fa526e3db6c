import { parseRequirement, type Requirement } from "./manifest.js";

export const REQUIREMENTS = "requirements.txt";

export interface RequirementsFile {
  requirements: Requirement[];
  /** Files that it brings in with `-r` or `-c`, relative to itself. */
  includes: { path: string; isConstraint: boolean }[];
  /** Packages that it gives by path, relative to where pip runs. */
  paths: string[];
  indexUrl?: string;
}

export function parseRequirements(text: string): RequirementsFile {
  const parsed: RequirementsFile = { requirements: [], includes: [], paths: [] };
  // Spaces in place of comments keep the offsets true.
  const code = text.replace(/(?<=^|\s)#.*/gm, (comment) => " ".repeat(comment.length));
  for (const { 0: line, index } of code.matchAll(/(?:\\\r?\n|.)+/g)) {
    const [, option, quoted = ""] = /^(--[\w-]+|-\w)[=\s]*(.*)/.exec(line.trim()) ?? [];
    const value = quoted.replace(/^(["'])(.*)\1$/, "$2");
    if (option === "-r" || option === "--requirement") parsed.includes.push({ path: value, isConstraint: false });
    else if (option === "-c" || option === "--constraint") parsed.includes.push({ path: value, isConstraint: true });
    else if (option === "-i" || option === "--index-url") parsed.indexUrl = value;
    else if (option === "-e" || option === "--editable") parsed.paths.push(pathIn(value));
    else if (!option) {
      const requirement = parseRequirement(line, index);
      if (!requirement || requirement.obstacle) parsed.paths.push(pathIn(line));
      if (requirement && /\s--hash\b/.test(line)) requirement.obstacle = "is pinned by hash";
      if (requirement) parsed.requirements.push(requirement);
    }
  }
  return { ...parsed, paths: parsed.paths.filter(Boolean) };
}

/** The folder in `./lib[extra] ; marker` or `lib @ file:///srv/lib`. */
export function pathIn(requirement: string): string {
  const path = requirement
    .replace(/^[^@/]*@\s*/, "")
    .replace(/\s*[[;#].*/, "")
    .trim();
  return path.replace(/^file:(\/\/)?/, "");
}
