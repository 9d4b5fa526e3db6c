import semver from "semver";
import type { Rewrite } from "./plan.js";
import { crosses, type Rules } from "./rules.js";
import { inSource } from "./source-operations.js";

/** The edits to the source that a bump calls for, in the order in which they apply. */
export function rewritesBetween({ patches, rewrites }: Rules, from: string, to: string): Rewrite[] {
  const shared = patches
    .filter(({ rewrite }) => rewrite)
    .map(({ id, reason, at, types, operations }): Rewrite => {
      return { id, reason, at, types, operations: operations.flatMap((each) => inSource(each) ?? []), examples: [] };
    });
  return [...shared, ...rewrites].filter(({ at }) => crosses(from, to, at)).sort((a, b) => semver.compare(a.at, b.at));
}
