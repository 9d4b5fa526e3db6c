import { UpgradeError } from "../errors.js";
import { isObject, type Json, type JsonObject, mapValues } from "../json.js";
import { packageProvidedBy, referenceTo, urnOfReference } from "./providers.js";
import { isEncrypted, isSecret, SIGNATURE, seal, unseal } from "./secrets.js";
import { type Resource, SIDES, STACK_TYPE } from "./state.js";
import { changeUrn, parseUrn, type Renames, typeOf } from "./urn.js";

/** The value under `SIGNATURE` that marks a resource reference. */
export const RESOURCE_REFERENCE = "5cf8f73096256a8f31e491e813e4eb8e";

/** Passes each URN that a resource depends on through `map`. If `map` returns `undefined`, that link is dropped. */
function mapLinks(resource: Resource, map: (urn: string) => string | undefined): Resource {
  const mapAll = (urns: string[]): string[] => [...new Set(urns.flatMap((urn) => map(urn) ?? []))];
  const mapped = { ...resource };
  for (const field of ["parent", "deletedWith", "viewOf"] as const) {
    const urn = resource[field];
    if (!urn) continue;
    const target = map(urn);
    if (target) mapped[field] = target;
    else delete mapped[field];
  }
  if (resource.dependencies) mapped.dependencies = mapAll(resource.dependencies);
  if (resource.replaceWith) mapped.replaceWith = mapAll(resource.replaceWith);
  if (resource.propertyDependencies) {
    mapped.propertyDependencies = mapValues(resource.propertyDependencies, (urns) => urns && mapAll(urns));
  }
  return mapped;
}

/** Updates the resource references within a value. Returns the same object if none of them was renamed. */
function renameInValue(value: Json, renames: Renames): Json {
  if (typeof value !== "object" || value === null || isEncrypted(value)) return value;
  if (isSecret(value)) {
    const inner = unseal(value);
    const renamed = renameInValue(inner, renames);
    return renamed === inner ? value : seal(renamed);
  }
  if (isObject(value) && value[SIGNATURE] === RESOURCE_REFERENCE) {
    const urn = renames.get(String(value.urn));
    return urn ? { ...value, urn } : value;
  }
  let result = value;
  for (const [key, child] of Object.entries(value)) {
    const renamed = renameInValue(child, renames);
    if (renamed === child) continue;
    result = Array.isArray(result) ? result.with(Number(key), renamed) : { ...result, [key]: renamed };
  }
  return result;
}

/** Points everything that names an old URN, or an old `<urn>::<id>` of a provider, at the new one. */
export function redirectReferences(resources: Resource[], urns: Renames, providers: Renames): Resource[] {
  const keepsProviders = [...providers].every(([from, to]) => from === to);
  if (urns.size === 0 && keepsProviders) return resources;
  return resources.map((resource) => {
    const mapped = mapLinks(resource, (urn) => urns.get(urn) ?? urn);
    if (resource.provider) mapped.provider = providers.get(resource.provider) ?? resource.provider;
    for (const side of SIDES) {
      if (resource[side]) mapped[side] = renameInValue(resource[side], urns) as JsonObject;
    }
    return mapped;
  });
}

/**
 * A URN contains the types of the resource and its ancestors. This gives new URNs to the resources whose type has
 * changed and to their descendants, and updates all references to them.
 */
export function followTypes(
  resources: Resource[],
  retyped: ReadonlySet<string>,
): { resources: Resource[]; renames: Renames } {
  const renames = new Map<string, string>();
  const providers = new Map<string, string>();
  if (retyped.size === 0) return { resources, renames };

  const liveUrns = new Set(resources.filter((resource) => !resource.delete).map(({ urn }) => urn));
  // A parent comes before its children in the state, so its new URN is known by the time that they need it.
  const renamed = resources.map((resource) => {
    const newParent = resource.parent && renames.get(resource.parent);
    if (!newParent && !retyped.has(resource.urn)) return resource;
    const moved = { ...resource, urn: urnForTypes(resource, newParent) };
    // A patch can retype the live resource and not an old copy, or the reverse. References follow the live one.
    const isReferenced = !resource.delete || !liveUrns.has(resource.urn);
    if (isReferenced && moved.urn !== resource.urn) renames.set(resource.urn, moved.urn);
    if (packageProvidedBy(resource.type)) providers.set(referenceTo(resource), referenceTo(moved));
    return moved;
  });

  requireDistinctUrns(renamed);
  return { resources: redirectReferences(renamed, renames, providers), renames };
}

/** The URN that fits the resource's present type, and its parent's new URN if there is one. */
function urnForTypes({ urn, type }: Resource, newParent: string | undefined): string {
  const oldAncestry = parseUrn(urn).qualifiedType.split("$").slice(0, -1).join("$");
  // The URN of a direct child of the stack does not contain the stack's type.
  if (!oldAncestry) return changeUrn(urn, { qualifiedType: type });
  const ancestry = newParent ? parseUrn(newParent).qualifiedType : oldAncestry;
  return changeUrn(urn, { qualifiedType: `${ancestry}$${type}` });
}

function requireDistinctUrns(resources: readonly Resource[]): void {
  const taken = new Set<string>();
  for (const { urn } of resources.filter((resource) => !resource.delete)) {
    if (taken.has(urn)) {
      throw new UpgradeError(
        "unsafe-start",
        `Renaming a type would give two resources the URN ${urn}.`,
        "Rename one of them first, with `pulumi state rename`.",
      );
    }
    taken.add(urn);
  }
}

/** Drops resources from the state, and every link to them. Their children pass to the nearest ancestor that is left. */
export function dropResources(resources: Resource[], urns: ReadonlySet<string>): Resource[] {
  if (urns.size === 0) return resources;
  const kept = resources.filter((resource) => !urns.has(resource.urn));
  const isProviderInUse = (urn: string): boolean =>
    kept.some(({ provider }) => provider && urnOfReference(provider) === urn);
  const needed = [...urns].find((urn) => typeOf(urn) === STACK_TYPE || isProviderInUse(urn));
  if (needed) throw new UpgradeError("bad-input", `${needed} cannot be forgotten: other resources need it.`);

  const parents = new Map(resources.map((resource) => [resource.urn, resource.parent]));
  const unlessDropped = (urn: string): string | undefined => (urns.has(urn) ? undefined : urn);
  return kept.map((resource) => {
    let parent = resource.parent;
    // The loop is bounded, since a damaged state can make a resource its own ancestor.
    for (let left = urns.size; parent && urns.has(parent) && left > 0; left--) parent = parents.get(parent);
    return mapLinks(parent ? { ...resource, parent } : resource, unlessDropped);
  });
}
