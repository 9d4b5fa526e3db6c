import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import type { EngineStep } from "./engine-log.js";

/**
 * Takes from a refresh only the id, inputs and outputs of each resource. All else comes from `before`, because a
 * refresh that runs the program also records the program's options, names and provider settings, which only an `up` may
 * do. `steps` are those of the refresh, and `urns` are the resources that it was to read.
 */
export function takeRefresh(
  before: State,
  after: State,
  steps: readonly EngineStep[],
  urns: ReadonlySet<string>,
): State {
  const urnBeforeAlias = new Map(steps.map(({ urn, old }) => [urn, old.urn ?? urn]));
  const refreshedByKey = new Map<string, Resource>();
  for (const resource of resourcesOf(after)) {
    const urn = urnBeforeAlias.get(resource.urn) ?? resource.urn;
    refreshedByKey.set(recordKey({ ...resource, urn }), resource);
  }
  const resources = resourcesOf(before).flatMap((resource): Resource[] => {
    if (!urns.has(resource.urn) || resource.pendingReplacement) return [resource];
    const read = refreshedByKey.get(recordKey(resource));
    return read ? [{ ...resource, id: read.id, inputs: read.inputs, outputs: read.outputs }] : [];
  });
  return withResources(before, resources);
}

/** Identifies a record in a state. Old copies that await deletion share their URN, so their id is part of the key. */
export function recordKey({ urn, id, delete: isOldCopy }: Resource): string {
  return isOldCopy ? `${id} ${urn}` : urn;
}

/**
 * The refreshed state, except that the resources in `urns`, and any that it has dropped, have their earlier records.
 */
export function withRecordsFrom(before: State, refreshed: State, urns: ReadonlySet<string>): State {
  const refreshedByKey = new Map(resourcesOf(refreshed).map((resource) => [recordKey(resource), resource]));
  const resources = resourcesOf(before).map((resource) => {
    if (urns.has(resource.urn)) return resource;
    return refreshedByKey.get(recordKey(resource)) ?? resource;
  });
  return withResources(before, resources);
}
