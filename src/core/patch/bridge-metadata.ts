import { type Json, type JsonObject, objectOr, parseJson, without } from "../json.js";
import { valueAt, withValueAt } from "../state/properties.js";
import type { Path } from "../state/property-path.js";
import { isSecret, reveal, seal, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";

export const RAW_STATE_DELTA = "__pulumi_raw_state_delta";

/** The delta describes the outputs as the provider wrote them. Left beside edited ones, it makes the bridge fail. */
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

/** `__defaults` names the sibling inputs that were filled in by default, so it follows a move or a removal. */
export function followInDefaults(properties: JsonObject, from: Path, to?: Path): JsonObject {
  const listBeside = (path: Path): Path => [...path.slice(0, -1), "__defaults"];
  const namesAt = (within: JsonObject, path: Path): Json => reveal(valueAt(within, listBeside(path)) ?? null);

  const names = namesAt(properties, from);
  if (!Array.isArray(names) || !names.includes(from.at(-1) ?? "")) return properties;
  const rest = names.filter((name) => name !== from.at(-1));
  const removed = withValueAt(properties, listBeside(from), rest);
  const there = to && namesAt(removed, to);
  return Array.isArray(there) && to ? withValueAt(removed, listBeside(to), [...there, to.at(-1) ?? ""]) : removed;
}
