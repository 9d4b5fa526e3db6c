// Aliases lead only forward. On an earlier major, a resource whose type was renamed since would be deleted and made anew.
import semver from "semver";
import { groupBy } from "../collections.js";
import { ask, type Deciding } from "../gate/observations.js";
import { own } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { movingResources } from "../path/held.js";
import { type Bump, type Hop, patchFor } from "../path/hops.js";
import type { Schema } from "../state/schema.js";
import type { State } from "../state/state.js";
import { sha256 } from "../text.js";

/** Adds patches to each hop that goes back a major, which give the resources the types that they had in that major. */
export function* withTypesReversed(hops: readonly Hop[], start: State): Deciding<Hop[]> {
  const reversed: Hop[] = [];
  for (const hop of hops) {
    const goesBack = !hop.repeats && semver.major(hop.version) < semver.major(hop.bump.from);
    const renames = goesBack ? yield* renamesBack(hop.bump, start) : [];
    reversed.push(renames.length > 0 ? { ...hop, extra: [...hop.extra, ...renames] } : hop);
  }
  return reversed;
}

function* renamesBack(bump: Bump, start: State): Deciding<TargetedPatch[]> {
  const provider = bump.plugin.name;
  const later = yield* ask({ about: "schema", provider, version: bump.from });
  const earlier = yield* ask({ about: "schema", provider, version: bump.to });
  if (!later || !earlier) return [];

  return groupBy(movingResources(start, bump, bump.from), ({ type }) => type).flatMap((resources) => {
    const { type } = resources[0];
    const to = own(earlier.resources, type) ? undefined : predecessorOf(type, later, earlier);
    if (!to) return [];
    const id = `type-back-${sha256(type).slice(0, 6)}`;
    const reason = `${provider} ${bump.to} knows this type as ${to}.`;
    const urns = resources.map(({ urn }) => urn);
    return patchFor(urns, { id, reason, at: bump.to, types: [type], operations: [{ renameType: { to } }] });
  });
}

/** Of several aliases, the one to go back to is the default: its token names no API version, and so is the shortest. */
function predecessorOf(type: string, later: Schema, earlier: Schema): string | undefined {
  const aliases = own(later.resources, type)?.aliases ?? [];
  const inEarlier = aliases.filter((alias) => own(earlier.resources, alias));
  const [shortest, nextShortest] = inEarlier.sort((a, b) => a.length - b.length);
  const isTie = shortest?.length === nextShortest?.length;
  return isTie ? undefined : shortest;
}
