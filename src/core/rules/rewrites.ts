import semver from "semver";
import type { Patch, Rewrite } from "./plan.js";
import { crosses, type Rules } from "./rules.js";
import { inSource } from "./source-operations.js";

/** The edits to the source that a bump calls for, in the order in which they apply. */
export function rewritesBetween({ patches, rewrites }: Rules, from: string, to: string): Rewrite[] {
  const fromPatches = patches.filter(({ rewrite }) => rewrite).map(asRewrite);
  const due = [...fromPatches, ...rewrites].filter(({ at }) => crosses(from, to, at));
  return due.sort((a, b) => semver.compare(a.at, b.at));
}

function asRewrite({ id, reason, at, types, operations }: Patch): Rewrite {
  const sourceOperations = operations.flatMap((operation) => inSource(operation) ?? []);
  return { id, reason, at, types, operations: sourceOperations, examples: [] };
}
