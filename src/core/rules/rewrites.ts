import semver from "semver";
import { packageProvidedBy } from "../state/providers.js";
import type { Patch, Rewrite } from "./plan.js";
import { crosses, inRange, type Rules } from "./rules.js";
import { inSource } from "./source-operations.js";

/** The edits to the source that a bump calls for, in the order in which they apply. */
export function rewritesBetween({ patches, rewrites }: Rules, from: string, to: string): Rewrite[] {
  const fromPatches = patches.filter((patch) => patch.rewrite ?? dropsSettings(patch)).map(asRewrite);
  const forTarget = rewrites.filter(({ versions }) => !versions || inRange(to, versions));
  const due = [...fromPatches, ...forTarget].filter(({ at }) => crosses(from, to, at));
  return due.sort((a, b) => semver.compare(a.at, b.at));
}

/**
 * Other edits leave alone a program that was written for the target. The old value of a default that has changed would alter
 * that program's resources, so it is for a source that is known to be old.
 */
export function withoutChangedDefaults(rewrites: readonly Rewrite[]): Rewrite[] {
  return rewrites.map((rule) => ({ ...rule, operations: rule.operations.filter((each) => !each.default?.changed) }));
}

/** An explicit provider would get such a setting back from the program, so it has to leave the source too. */
function dropsSettings({ types, operations, from, when, detect }: Patch): boolean {
  const isUnconditional = !(from ?? when ?? detect);
  return isUnconditional && types.every(packageProvidedBy) && operations.every(({ remove }) => remove && !remove.when);
}

function asRewrite({ id, reason, at, types, operations }: Patch): Rewrite {
  const sourceOperations = operations.flatMap((operation) => inSource(operation) ?? []);
  return { id, reason, at, types, operations: sourceOperations, examples: [] };
}
