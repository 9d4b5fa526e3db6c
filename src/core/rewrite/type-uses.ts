// What a reading of the source shows besides the edits: the uses that could not be followed, and the types in use.

import { distinctBy } from "../collections.js";
import type { Site } from "./edits.js";
import type { ComparisonFinder } from "./find-comparison.js";
import { aboutChange, type Spelling } from "./messages.js";
import { dotted, lastOf, type Name } from "./sdk.js";
import type { Span } from "./source-spans.js";
import type { SdkChange, Successors } from "./successors.js";
import type { Uses } from "./uses.js";

/** One place where the program names a resource or function. */
export interface TypeUse {
  span: Span;
  /** The old SDK's token. */
  token: string;
  /** Set if the type that the program ends up with is deprecated in the target. It is that type's name. */
  deprecatedAs?: string;
}

export function typeUsesIn({ names }: Uses, { change, successors }: ComparisonFinder): TypeUse[] {
  return names.flatMap((use) => {
    const name = tokenOwner(use.name, change, successors);
    const token = name && tokenOf(name, change);
    if (!name || !token) return [];
    const successor = successors.nameOf(name);
    const isDeprecated = successor && change.target.find(successor)?.deprecation;
    return [{ span: use, token, deprecatedAs: isDeprecated ? lastOf(successor) : undefined }];
  });
}

/** A component that was written by hand may compute its token, which only the target's generated SDK then shows. */
export function tokenOf(name: Name, { old, target }: SdkChange): string | undefined {
  return old.find(name)?.token ?? target.find(name)?.token;
}

/** A function's `Output` form counts as the function. A type such as `RecordArgs` makes nothing, and does not count. */
function tokenOwner(name: Name, change: SdkChange, successors: Successors): Name | undefined {
  if (tokenOf(name, change)) return name;
  const companionName = successors.ownerOf(name);
  return companionName?.suffix === "Output" ? companionName.owner : undefined;
}

/** The reads from a value of unknown type, whose name is that of an output which one of the program's types loses. */
export function untracedReads(
  { names, untraced = [] }: Uses,
  spelling: Spelling,
  comparisons: ComparisonFinder,
): Site[] {
  const { change, successors } = comparisons;
  const owners = distinctBy(
    names.flatMap(({ name }) => [tokenOwner(name, change, successors) ?? []]),
    dotted,
  );
  const outputs = owners.flatMap((owner) => comparisons.outputsOf(owner) ?? []);
  return untraced.flatMap((read) => {
    const comparison = outputs.find((each) => each.needsEdit(read.name));
    return comparison ? [{ ...aboutChange(comparison, comparison.changeOf(read.name), spelling), span: read }] : [];
  });
}
