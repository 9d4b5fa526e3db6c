// Pulumi's Terraform bridge keeps bookkeeping among a resource's properties, which a patch must keep consistent.

import { type Json, type JsonObject, objectOr, parseJson, without } from "../json.js";
import { valueAt, withValueAt } from "../state/properties.js";
import type { Path } from "../state/property-path.js";
import { isSecret, reveal, seal, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";

/** The output from which the bridge rebuilds the state as the Terraform provider wrote it. */
export const RAW_STATE_DELTA = "__pulumi_raw_state_delta";

/** The list of the sibling inputs that the bridge has filled in with their defaults. */
export const DEFAULTS = "__defaults";

/** The delta fits only the outputs that the provider wrote. If it is left beside edited outputs, the bridge fails. */
export function dropRawStateDelta(resource: Resource): Resource {
  const { outputs } = resource;
  return outputs && RAW_STATE_DELTA in outputs ? { ...resource, outputs: without(outputs, RAW_STATE_DELTA) } : resource;
}

function metaOf(resource: Resource): JsonObject {
  const text = unseal(resource.outputs?.__meta);
  return typeof text === "string" ? objectOr(parseJson(text)) : {};
}

export function schemaVersionOf(resource: Resource): number | null {
  const recorded = metaOf(resource).schema_version;
  return recorded === undefined ? null : Number(recorded);
}

export function withSchemaVersion(resource: Resource, version: number | null): Resource {
  if (schemaVersionOf(resource) === version) return resource;
  const meta = metaOf(resource);
  const text = JSON.stringify(
    version === null ? without(meta, "schema_version") : { ...meta, schema_version: String(version) },
  );
  const __meta = isSecret(resource.outputs?.__meta) ? seal(text) : text;
  return { ...resource, outputs: { ...resource.outputs, __meta } };
}

/** Updates the `__defaults` lists after an input was moved, or removed if there is no `to`. */
export function followInDefaults(properties: JsonObject, from: Path, to?: Path): JsonObject {
  const oldName = from.at(-1) ?? "";
  const oldList = defaultsBeside(properties, from);
  if (!oldList?.includes(oldName)) return properties;
  const remaining = oldList.filter((name) => name !== oldName);
  const removed = withValueAt(properties, pathOfDefaults(from), remaining);
  if (!to) return removed;

  const newList = defaultsBeside(removed, to);
  if (!newList) return removed;
  return withValueAt(removed, pathOfDefaults(to), [...newList, to.at(-1) ?? ""]);
}

/** The `__defaults` list of the object that holds the property at `path`. */
export function defaultsBeside(properties: JsonObject, path: Path): Json[] | undefined {
  const list = reveal(valueAt(properties, pathOfDefaults(path)) ?? null);
  return Array.isArray(list) ? list : undefined;
}

function pathOfDefaults(sibling: Path): Path {
  return [...sibling.slice(0, -1), DEFAULTS];
}
