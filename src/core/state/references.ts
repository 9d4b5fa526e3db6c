import { UpgradeError } from "../errors.js";
import { isObject, type Json, type JsonObject, mapValues } from "../json.js";
import { packageProvidedBy, referenceTo, urnOfReference } from "./providers.js";
import { isEncrypted, isSecret, SIGNATURE, seal, unseal } from "./secrets.js";
import { type Resource, SIDES, STACK_TYPE } from "./state.js";
import { changeUrn, parseUrn, type Renames, typeOf } from "./urn.js";

export const RESOURCE_REFERENCE = "5cf8f73096256a8f31e491e813e4eb8e";

/** Passes each URN that a resource depends on through `map`; `undefined` drops the link. */
function mapLinks(resource: Resource, map: (urn: string) => string | undefined): Resource {
  const mapAll = (urns: string[]): string[] => [...new Set(urns.flatMap((urn) => map(urn) ?? []))];
  const mapped = { ...resource };
  for (const field of ["parent", "deletedWith", "viewOf"] as const) {
    const urn = resource[field];
    const target = urn && map(urn);
    if (target) mapped[field] = target;
    else if (urn) delete mapped[field];
  }
  if (resource.dependencies) mapped.dependencies = mapAll(resource.dependencies);
  if (resource.replaceWith) mapped.replaceWith = mapAll(resource.replaceWith);
  if (resource.propertyDependencies) {
    mapped.propertyDependencies = mapValues(resource.propertyDependencies, (urns) => urns && mapAll(urns));
  }
  return mapped;
}

/** Returns the very same value if it refers to nothing that was renamed. */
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
  if (urns.size === 0 && [...providers].every(([from, to]) => from === to)) return resources;
  return resources.map((resource) => {
    const mapped = mapLinks(resource, (urn) => urns.get(urn) ?? urn);
    if (resource.provider) mapped.provider = providers.get(resource.provider) ?? resource.provider;
    for (const side of SIDES) if (resource[side]) mapped[side] = renameInValue(resource[side], urns) as JsonObject;
    return mapped;
  });
}

/** Brings URNs in line with types that were changed: the resources' own, their descendants', and all references. */
export function followTypes(
  resources: Resource[],
  retyped: ReadonlySet<string>,
): { resources: Resource[]; renames: Renames } {
  const renames = new Map<string, string>();
  const providers = new Map<string, string>();
  if (retyped.size === 0) return { resources, renames };

  const live = new Set(resources.filter((resource) => !resource.delete).map(({ urn }) => urn));
  const renamed = resources.map((resource) => {
    const ancestry = parseUrn(resource.urn).qualifiedType.split("$").slice(0, -1).join("$");
    const parent = resource.parent && renames.get(resource.parent);
    if (!parent && !retyped.has(resource.urn)) return resource;
    const types = [ancestry && parent ? parseUrn(parent).qualifiedType : ancestry, resource.type];
    const moved = { ...resource, urn: changeUrn(resource.urn, { qualifiedType: types.filter(Boolean).join("$") }) };
    // A patch can retype the live resource and not an old copy, or the reverse. References follow the live one.
    const leads = !resource.delete || !live.has(resource.urn);
    if (leads && moved.urn !== resource.urn) renames.set(resource.urn, moved.urn);
    if (packageProvidedBy(resource.type)) providers.set(referenceTo(resource), referenceTo(moved));
    return moved;
  });

  const taken = new Set<string>();
  for (const { urn } of renamed.filter((resource) => !resource.delete)) {
    if (taken.has(urn)) {
      throw new UpgradeError(
        "unsafe-start",
        `Renaming a type would give two resources the URN ${urn}.`,
        "Rename one of them first, with `pulumi state rename`.",
      );
    }
    taken.add(urn);
  }
  return { resources: redirectReferences(renamed, renames, providers), renames };
}

/** Drops resources from the state and every link to them. Their children pass to the nearest ancestor left. */
export function dropResources(resources: Resource[], urns: ReadonlySet<string>): Resource[] {
  if (urns.size === 0) return resources;
  const kept = resources.filter((resource) => !urns.has(resource.urn));
  const needed = [...urns].find(
    (urn) => typeOf(urn) === STACK_TYPE || kept.some((each) => each.provider && urnOfReference(each.provider) === urn),
  );
  if (needed) throw new UpgradeError("bad-input", `${needed} cannot be forgotten: other resources need it.`);

  const parents = new Map(resources.map((resource) => [resource.urn, resource.parent]));
  return kept.map((resource) => {
    let parent = resource.parent;
    // Bounded, since a damaged state can make a resource its own ancestor.
    for (let left = urns.size; parent && urns.has(parent) && left > 0; left--) parent = parents.get(parent);
    return mapLinks(parent ? { ...resource, parent } : resource, (urn) => (urns.has(urn) ? undefined : urn));
  });
}
