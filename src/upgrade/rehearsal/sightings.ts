import type { Sighting } from "../../core/gate/anomalies.js";
import { chainRenames, type Renames } from "../../core/state/urn.js";
import type { MadeHop } from "./hop.js";

export function renamesOf(hops: readonly MadeHop[]): Renames {
  return hops.map(({ patched }) => patched.renames).reduce(chainRenames, new Map());
}

/** What each hop found, under the URNs that later hops have given its resources. */
export function sighted<T extends { urn: string }>(
  hops: readonly MadeHop[],
  found: (made: MadeHop) => T[],
): (T & { seen: Sighting })[] {
  return hops.flatMap((made, index) => {
    const later = renamesOf(hops.slice(index + 1));
    return found(made).map((each) => ({ ...each, urn: later.get(each.urn) ?? each.urn, seen: made.leg }));
  });
}
