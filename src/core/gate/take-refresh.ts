import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import type { Step } from "./engine-log.js";

/**
 * A refresh may give a resource a new id, inputs and outputs. All else in the result comes from `before`: a refresh that
 * runs the program also records the program's options, names and provider settings, which only an `up` may do.
 * `steps` are the refresh's own, and `urns` the resources that it was to read.
 */
export function takeRefresh(before: State, after: State, steps: readonly Step[], urns: ReadonlySet<string>): State {
  const urnBeforeAlias = new Map(steps.map(({ urn, old }) => [urn, old.urn ?? urn]));
  const fresh = new Map(
    resourcesOf(after).map((each) => [recordKey({ ...each, urn: urnBeforeAlias.get(each.urn) ?? each.urn }), each]),
  );
  const resources = resourcesOf(before).flatMap((resource): Resource[] => {
    if (!urns.has(resource.urn) || resource.pendingReplacement) return [resource];
    const read = fresh.get(recordKey(resource));
    return read ? [{ ...resource, id: read.id, inputs: read.inputs, outputs: read.outputs }] : [];
  });
  return withResources(before, resources);
}

/** Old copies that await deletion share a URN with the live resource and each other, so those go by id. */
export function recordKey({ urn, id, delete: isOldCopy }: Resource): string {
  return isOldCopy ? `${id} ${urn}` : urn;
}

/** The refreshed state, with the records from `before` of those resources and of any that it has dropped. */
export function withRecordsFrom(before: State, refreshed: State, urns: ReadonlySet<string>): State {
  const fresh = new Map(resourcesOf(refreshed).map((each) => [recordKey(each), each]));
  const chosen = resourcesOf(before).map((each) => (urns.has(each.urn) ? each : (fresh.get(recordKey(each)) ?? each)));
  return withResources(before, chosen);
}
