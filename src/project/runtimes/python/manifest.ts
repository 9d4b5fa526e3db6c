import { splice } from "../../text-edit.js";
import { moveRange } from "../ranges.js";
import { allows, normalName, toPython } from "./versions.js";

/** One mention of a package in requirements.txt or pyproject.toml. */
export interface Requirement {
  name: string;
  /** Empty if any version will do. It lies from `start` to `end` in the file. */
  specifier: string;
  start: number;
  end: number;
  /** Poetry's own tables write an exact version without `==`. */
  isBare?: boolean;
  /** Why the version cannot be edited, as in "is pinned by hash". */
  obstacle?: string;
  /** It limits the version, but does not have the package installed. */
  isConstraint?: boolean;
  /** The optional part of the project that it belongs to. */
  part?: { kind: "extra" | "group"; name: string };
}

export const NOT_FROM_INDEX = "is installed from a path or an address";

const CLAUSE = String.raw`(?:===|[<>=!~]=|[<>])[ \t]*[\w.*+!-]+`;
const HEAD = /^\s*([a-z\d][\w.-]*)(?:[ \t]*\[[^\]]*\])?(?=$|[\s<>=!~(;@\\])/i;
const SPECIFIER = new RegExp(String.raw`^([\s(\\]*)(${CLAUSE}(?:\s*,[\s\\]*${CLAUSE})*)`);

/** Reads `name[extras] specifier ; marker`, which lies at `offset` in its file. */
export function parseRequirement(text: string, offset: number): Requirement | undefined {
  const [head, name] = HEAD.exec(text) ?? [];
  if (!head || !name) return undefined;
  const rest = text.slice(head.length);
  const [, gap = "", specifier = ""] = SPECIFIER.exec(rest) ?? [];
  const start = offset + head.length + gap.length;
  const obstacle = /^\s*@/.test(rest) ? NOT_FROM_INDEX : undefined;
  return { name: normalName(name), specifier, start, end: start + specifier.length, obstacle };
}

export type Style = (requirement: Requirement, version: string) => string;

export const exactly: Style = ({ specifier, isBare }, version) =>
  (/^===?[ \t]*/.exec(specifier)?.[0] ?? (isBare ? "" : "==")) + toPython(version);

/** The same style of range around the version, or the exact version where the style cannot be carried over. */
export const inOwnStyle: Style = (requirement, version) => {
  const moved = moveRange(requirement.specifier, version, toPython(version));
  return !moved.includes("|") && allows(moved, version) ? moved : exactly(requirement, version);
};

/** Moves every mention of the packages in `versions`, under whatever marker: a stack has one state for all of them. */
export function withVersions(
  text: string,
  requirements: readonly Requirement[],
  versions: ReadonlyMap<string, string>,
  style: Style,
): string {
  const splices = requirements.flatMap((requirement) => {
    const version = versions.get(requirement.name);
    return version ? [{ ...requirement, text: style(requirement, version) }] : [];
  });
  return splice(text, splices);
}
