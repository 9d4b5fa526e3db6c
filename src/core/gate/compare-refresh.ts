import { type Json, type JsonObject, without } from "../json.js";
import { RAW_STATE_DELTA } from "../patch/bridge-metadata.js";
import { childSlots, isBlank, rootSlot, type Slot, scalarsIn, valueAt } from "../state/properties.js";
import { formatPath, type Segment } from "../state/property-path.js";
import { isReadable } from "../state/providers.js";
import { containsSecret, isSecret, textsIn, unseal } from "../state/secrets.js";
import { asJson, type Resource, resourcesOf, SIDES, type State } from "../state/state.js";
import type { Difference } from "./changes.js";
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

/** Shorter secrets turn up in plain values by chance. */
const SHORTEST_TRACED_SECRET = 8;

/** Tells whether a state shows a text outside its secrets: as a value, or, if it is long enough, within one. */
function clearTextOf(state: State): (text: string) => boolean {
  let plain: Set<string> | undefined;
  return (text) => {
    plain ??= textsIn(asJson(resourcesOf(state))).plain;
    return plain.has(text) || (text.length >= SHORTEST_TRACED_SECRET && [...plain].some((each) => each.includes(text)));
  };
}

/** Where a refresh has turned a resource's secrets into plain text. What was in clear already is not exposed. */
function exposedPaths(old: Resource, fresh: Resource, wasInClear: (text: string) => boolean): string[] {
  // The bridge seals this description of shapes whole, property names and all, if any of it is secret.
  const outputs = old.outputs ?? {};
  const held = {
    inputs: old.inputs ?? {},
    outputs: isSecret(outputs[RAW_STATE_DELTA]) ? without(outputs, RAW_STATE_DELTA) : outputs,
  };
  if (!containsSecret(held)) return [];
  const secrets = textsIn(held).secret;
  const stillSecret = textsIn(asJson(fresh)).secret;

  const isNews = (value: Json | undefined): boolean => typeof value !== "string" || !wasInClear(value);
  const isUnsealed = (properties: JsonObject, { path }: Slot): boolean => {
    const now = valueAt(properties, path);
    // Items of a list can change places, so there only the secret's own text counts.
    const isSamePlace = path.every((segment) => typeof segment === "string") || secrets.has(now as string);
    return isSamePlace && !containsSecret(now) && scalarsIn(rootSlot(now)).some(({ value }) => isNews(value));
  };
  // A short secret counts too if a plain value is just that, and has its name or has taken its place.
  const named = (name: Segment | undefined, value: Json | undefined): string => JSON.stringify([name, value]);
  const sealed = scalarsIn(rootSlot(held)).filter(({ value }) => isSecret(value));
  const names = new Set(sealed.map(({ path, value }) => named(path.at(-1), unseal(value))));
  const shows = (name: Segment | undefined, value: string, secret: string): boolean =>
    secret.length >= SHORTEST_TRACED_SECRET
      ? value.includes(secret) || value.includes(JSON.stringify(secret).slice(1, -1))
      : value === secret && (!stillSecret.has(secret) || (typeof name === "string" && names.has(named(name, value))));
  const holdsSecret = ({ path, value }: Slot): boolean =>
    typeof value === "string" &&
    // This lists the names of properties, and a weak secret can be one.
    path.at(-2) !== "__defaults" &&
    [...secrets].some((secret) => shows(path.at(-1), value, secret) && !wasInClear(secret));

  const exposed = SIDES.flatMap((side) => [
    ...wholeValues(rootSlot(held[side])).filter((slot) => isSecret(slot.value) && isUnsealed(fresh[side] ?? {}, slot)),
    ...wholeValues(rootSlot(fresh[side])).filter((slot) => !isBlank(slot.value) && holdsSecret(slot)),
  ]);
  return [...new Set(exposed.map(({ path }) => formatPath(path)))];
}

/** The secrets of a value, each whole, and its plain scalars. */
function wholeValues(slot: Slot): Slot[] {
  const isWhole = isSecret(slot.value) || typeof slot.value !== "object" || slot.value === null;
  return isWhole ? [slot] : childSlots(slot).flatMap(wholeValues);
}
