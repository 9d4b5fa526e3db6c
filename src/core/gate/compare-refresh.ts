import { isEmpty, isObject, type Json, type JsonObject } from "../json.js";
import type { Change } from "../report.js";
import { childSlots, type Slot, valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { isReadable } from "../state/providers.js";
import { containsSecret, isSecret, textsIn, unseal } from "../state/secrets.js";
import { asJson, type Resource, resourcesOf, SIDES, type State } from "../state/state.js";

/** An output that held something before a refresh and nothing after it. */
export interface Loss {
  urn: string;
  type: string;
  path: Path;
  shownPath: string;
  secret: boolean;
}

export interface RefreshFindings {
  vanished: string[];
  exposed: { urn: string; paths: string[] }[];
  idChanges: Change[];
  losses: Loss[];
}

/** Shorter secrets turn up in plain values by chance. */
const SHORTEST_TRACED_SECRET = 8;

export function compareRefresh(before: State, after: State): RefreshFindings {
  const findings: RefreshFindings = { vanished: [], exposed: [], idChanges: [], losses: [] };
  for (const [old, fresh] of pairResources(before, after)) {
    const { urn } = old;
    if (!fresh) {
      findings.vanished.push(urn);
      continue;
    }
    if (fresh.id !== old.id) findings.idChanges.push({ kind: "id-change", urn, paths: [] });
    const paths = exposedPaths(old, fresh);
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

function topSlots(properties: JsonObject | undefined): Slot[] {
  // Keys that start with two underscores are the provider's own bookkeeping.
  return childSlots({ path: [], publicPath: [], value: properties }).filter(
    ({ path }) => !String(path[0]).startsWith("__"),
  );
}

/** The secrets of a value, each whole, and its plain strings. */
function leaves(slot: Slot): Slot[] {
  const isLeaf = isSecret(slot.value) || typeof slot.value !== "object" || slot.value === null;
  return isLeaf ? [slot] : childSlots(slot).flatMap(leaves);
}

function exposedPaths(old: Resource, fresh: Resource): string[] {
  if (!containsSecret(asJson(old))) return [];
  const texts = textsIn(asJson(old));
  const secrets = [...texts.secret].filter((text) => !texts.plain.has(text));
  const traced = secrets.filter((text) => text.length >= SHORTEST_TRACED_SECRET);
  // A short secret counts too if a plain value is just that and no secret holds it any more: it has moved.
  const stillSecret = textsIn(asJson(fresh)).secret;
  const holdsSecret = (value: string): boolean =>
    traced.some((text) => value.includes(text)) || (value !== "" && texts.secret.has(value) && !stillSecret.has(value));

  const exposed = SIDES.flatMap((side) => [
    ...topSlots(old[side])
      .flatMap(leaves)
      .filter(({ path, value }) => {
        const now = valueAt(fresh[side] ?? {}, path);
        // Items of a list can change places, so there only the secret's own text counts.
        const samePlace = path.every((segment) => typeof segment === "string") || secrets.some((text) => text === now);
        return isSecret(value) && samePlace && !isBlank(now) && !containsSecret(now);
      }),
    ...topSlots(fresh[side])
      .flatMap(leaves)
      .filter(({ value }) => typeof value === "string" && !texts.plain.has(value) && holdsSecret(value)),
  ]);
  return [...new Set(exposed.map(({ path }) => formatPath(path)))];
}

/** Providers use false, 0 and "" for "not set" as freely as null. */
function isBlank(stored: Json | undefined): boolean {
  const value = unseal(stored);
  if (typeof value === "object" && value !== null) return Object.values(value).every(isBlank);
  return isEmpty(value) || value === false || value === 0;
}

function lossesOf({ urn, type, outputs }: Resource, fresh: Resource): Loss[] {
  const visit = (slot: Slot): Loss[] => {
    if (isBlank(slot.value)) return [];
    const [old, now] = [unseal(slot.value), unseal(valueAt(fresh.outputs ?? {}, slot.path))];
    if (isBlank(now)) {
      return [
        { urn, type, path: slot.path, shownPath: formatPath(slot.publicPath), secret: containsSecret(slot.value) },
      ];
    }
    // Longer lists can be reordered, so their items cannot be paired.
    const isSingle = (value: Json | undefined): boolean => Array.isArray(value) && value.length === 1;
    return (isObject(old) && isObject(now)) || (isSingle(old) && isSingle(now)) ? childSlots(slot).flatMap(visit) : [];
  };
  return topSlots(outputs).flatMap(visit);
}

/** A later hop can bring an output back. */
export function stillLost<L extends Loss>(losses: readonly L[], final: State): L[] {
  const outputs = new Map(
    resourcesOf(final).flatMap((each) => (each.delete ? [] : [[each.urn, each.outputs ?? {}] as const])),
  );
  return losses.filter(({ urn, path }) => {
    const now = outputs.get(urn);
    return now !== undefined && isBlank(valueAt(now, path));
  });
}

export function asChange({ urn, shownPath }: Loss): Change {
  return { kind: "output-lost", urn, paths: [shownPath] };
}
