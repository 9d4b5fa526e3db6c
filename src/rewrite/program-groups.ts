// Sorts the programs that the `rewrite` command covers into groups, each of which is read as one.
import { relative } from "node:path";
import semver from "semver";
import { type Group, groupBy } from "../core/collections.js";
import type { Notice } from "../core/report.js";
import { rewritesBetween } from "../core/rules/rewrites.js";
import type { Program } from "../project/program.js";
import { isOnNode } from "../project/source-files.js";
import type { DeclaredBump } from "./source-bumps.js";

/** One program's move on one provider. */
export interface ProgramBump {
  program: Program;
  bump: DeclaredBump;
}

/**
 * Programs in one language, on one major and under the same rules. They are read together, so the SDKs are read once, and a
 * file that several of them import is edited for all its callers.
 */
export interface ProgramGroup {
  programs: Group<Program>;
  bump: DeclaredBump;
}

/** `all` are for one provider. The notices name the programs that are left out, relative to `folder`. */
export function groupPrograms(
  all: readonly ProgramBump[],
  folder: string,
): { groups: ProgramGroup[]; notices: Notice[] } {
  const known = all.filter(({ bump }) => !bump.isAssumed);
  // Beside a program that is still to be moved, one that is on the target already has had its edits.
  const hasMoved = ({ bump }: ProgramBump): boolean => known.length > 0 && bump.isAssumed && bump.current !== undefined;
  const moved = all.filter(hasMoved).map(({ program }) => relative(folder, program.project.folder) || ".");
  const due = all.filter((each) => !hasMoved(each)).map((each) => withVersionOfNeighbours(each, known));

  const groups = groupBy(due, groupKeyOf).map((members): ProgramGroup => {
    const [newest, ...others] = members.sort((a, b) => semver.rcompare(a.bump.from, b.bump.from));
    return { programs: [newest.program, ...others.map(({ program }) => program)], bump: newest.bump };
  });
  const message = `Left alone, because they are on the target's version or a later one: ${moved.join(", ")}.`;
  return { groups, notices: moved.length > 0 ? [{ kind: "project", message }] : [] };
}

/** A program whose files name no version takes that of the nearest other program in its language, such as the workspace's root. */
function withVersionOfNeighbours(own: ProgramBump, known: readonly ProgramBump[]): ProgramBump {
  if (!own.bump.isAssumed) return own;
  const distanceTo = ({ program }: ProgramBump): number =>
    relative(own.program.project.folder, program.project.folder).length;
  const sameLanguage = known.filter(({ program }) => languageOf(program) === languageOf(own.program));
  const [nearest] = sameLanguage.sort((a, b) => distanceTo(a) - distanceTo(b));
  return nearest ? { ...own, bump: { ...own.bump, from: nearest.bump.from, isAssumed: false } } : own;
}

function groupKeyOf({ program, bump: { from, to, rules } }: ProgramBump): string {
  const ruleIds = rewritesBetween(rules, from, to).map(({ id }) => id);
  return JSON.stringify([languageOf(program), semver.major(from), to, ruleIds]);
}

function languageOf({ project }: Program): string {
  return isOnNode(project) ? "nodejs" : project.runtime.name;
}
