import { isReadable } from "../state/providers.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import type { Difference } from "./changes.js";
import { clearTextOf, exposedPaths } from "./exposed-secrets.js";
import { type Loss, lossesOf } from "./lost-outputs.js";

export interface RefreshFindings {
  vanished: string[];
  exposed: { urn: string; paths: string[] }[];
  idChanges: Difference[];
  losses: Loss[];
}

export function compareRefresh(before: State, after: State): RefreshFindings {
  const findings: RefreshFindings = { vanished: [], exposed: [], idChanges: [], losses: [] };
  const wasInClear = clearTextOf(before);
  for (const [old, fresh] of pairResources(before, after)) {
    const { urn } = old;
    if (!fresh) {
      findings.vanished.push(urn);
      continue;
    }
    if (fresh.id !== old.id) {
      const leaf = { path: ["id"], shownPath: "id", before: old.id, after: fresh.id, isInput: false };
      findings.idChanges.push({ kind: "id-change", urn, leaf, isUnnamed: true });
    }
    const paths = exposedPaths(old, fresh, wasInClear);
    if (paths.length > 0) findings.exposed.push({ urn, paths });
    findings.losses.push(...lossesOf(old, fresh));
  }
  return findings;
}

/** Old copies that await deletion share a URN with the live resource and each other, so those go by id. */
function pairResources(before: State, after: State): [Resource, Resource | undefined][] {
  const keyOf = (resource: Resource): string => (resource.delete ? `${resource.id} ${resource.urn}` : resource.urn);
  const fresh = new Map(resourcesOf(after).map((resource) => [keyOf(resource), resource]));
  return resourcesOf(before)
    .filter(isReadable)
    .map((resource) => [resource, fresh.get(keyOf(resource))]);
}
