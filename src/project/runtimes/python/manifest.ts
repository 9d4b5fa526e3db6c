import { splice } from "../../text-edit.js";
import { moveRange } from "../ranges.js";
import { allows, normalName, toPython } from "./versions.js";

/** An extra or a dependency group, which is installed only on request. */
export interface OptionalPart {
  kind: "extra" | "group";
  name: string;
}

/** One mention of a package in requirements.txt or pyproject.toml. */
export interface Requirement {
  name: string;
  /** The versions that are allowed, or empty for any. This text lies from `start` to `end` in the file. */
  specifier: string;
  start: number;
  end: number;
  /** The requirement is in one of Poetry's own tables, which write an exact version without `==`. */
  isBare?: boolean;
  /** Why the version cannot be edited, as in "is pinned by hash". */
  obstacle?: string;
  /** A constraint limits the version, but does not have the package installed. */
  isConstraint?: boolean;
  part?: OptionalPart;
}

export const NOT_FROM_INDEX = "is installed from a path or an address";

const CLAUSE = String.raw`(?:===|[<>=!~]=|[<>])[ \t]*[\w.*+!-]+`;
const NAME_AND_EXTRAS = /^\s*([a-z\d][\w.-]*)(?:[ \t]*\[[^\]]*\])?(?=$|[\s<>=!~(;@\\])/i;
const SPECIFIER = new RegExp(String.raw`^([\s(\\]*)(${CLAUSE}(?:\s*,[\s\\]*${CLAUSE})*)`);

/** Reads `name[extras] specifier ; marker`, which lies at `offset` in its file. */
export function parseRequirement(text: string, offset: number): Requirement | undefined {
  const [head, name] = NAME_AND_EXTRAS.exec(text) ?? [];
  if (!head || !name) return undefined;
  const rest = text.slice(head.length);
  const [, gap = "", specifier = ""] = SPECIFIER.exec(rest) ?? [];
  const start = offset + head.length + gap.length;
  const obstacle = /^\s*@/.test(rest) ? NOT_FROM_INDEX : undefined;
  return { name: normalName(name), specifier, start, end: start + specifier.length, obstacle };
}

/** Writes the specifier that moves a requirement to a version. */
export type SpecifierStyle = (requirement: Requirement, version: string) => string;

export const exactly: SpecifierStyle = ({ specifier, isBare }, version) => {
  const writtenOperator = /^===?[ \t]*/.exec(specifier)?.[0];
  const usualOperator = isBare ? "" : "==";
  return (writtenOperator ?? usualOperator) + toPython(version);
};

/** The same style of range around the version, or the exact version where the style cannot be carried over. */
export const inOwnStyle: SpecifierStyle = (requirement, version) => {
  const moved = moveRange(requirement.specifier, version, toPython(version));
  const isUnion = moved.includes("|");
  if (isUnion || !allows(moved, version)) return exactly(requirement, version);
  return moved;
};

/** Moves every mention of the packages in `versions`, whatever its marker, since one state serves every platform. */
export function withVersions(
  text: string,
  requirements: readonly Requirement[],
  versions: ReadonlyMap<string, string>,
  style: SpecifierStyle,
): string {
  const splices = requirements.flatMap((requirement) => {
    const version = versions.get(requirement.name);
    return version ? [{ ...requirement, text: style(requirement, version) }] : [];
  });
  return splice(text, splices);
}
