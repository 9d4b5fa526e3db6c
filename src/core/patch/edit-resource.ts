import type { JsonObject } from "../json.js";
import type { Operands, Operation } from "../rules/operations.js";
import { slotsAt, withValueAt } from "../state/properties.js";
import { type Path, patternOf } from "../state/property-path.js";
import { packageProvidedBy } from "../state/providers.js";
import { isSecret, seal, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { matchType } from "../state/urn.js";
import { withSchemaVersion } from "./bridge-metadata.js";
import { sidesOf } from "./conditions.js";
import { editProperties, sideChoice } from "./property-operations.js";
import { editSettings } from "./provider-settings.js";

export type IdCopy = Operands<"rewriteId">["copies"][number];

export interface ResourceEditContext {
  settings: JsonObject | undefined;
  /** The path starts with `inputs` or `outputs`. */
  onDiscard(path: Path): void;
}

/**
 * Applies what an operation does within one resource, and returns the very same object if that is nothing.
 * What follows for other resources is up to the caller.
 */
export function editResource(resource: Resource, operation: Operation, around: ResourceEditContext): Resource {
  if (operation.setSchemaVersion) return withSchemaVersion(resource, operation.setSchemaVersion.to);
  if (operation.rewriteId) return rewriteId(resource, operation.rewriteId);
  if (operation.renameType) return renameType(resource, operation.renameType);

  const choice = sideChoice(operation);
  let edited = resource;
  for (const side of choice ? sidesOf(choice) : []) {
    const before = resource[side] ?? {};
    const edit = (properties: JsonObject): JsonObject =>
      editProperties(properties, operation, {
        settings: around.settings,
        onDiscard: (path) => around.onDiscard([side, ...path]),
      });
    const after = packageProvidedBy(resource.type) ? editSettings(before, edit) : edit(before);
    if (after !== before) edited = { ...edited, [side]: after };
  }
  return edited.outputs === resource.outputs ? edited : keepSecret(edited, operation);
}

/** Lists an output that was written as a secret, so that the engine keeps it one whatever the provider returns. */
function keepSecret(resource: Resource, { set, move, copy }: Operation): Resource {
  const transfer = move ?? copy;
  const path = transfer?.secret ? transfer.to : set?.secret && set.path;
  const [name, ...deeper] = path ? patternOf(path) : [];
  const listed = resource.additionalSecretOutputs ?? [];
  if (typeof name !== "string" || deeper.length > 0 || listed.includes(name)) return resource;
  return { ...resource, additionalSecretOutputs: [...listed, name] };
}

function renameType(resource: Resource, { from = "*", to }: Operands<"renameType">): Resource {
  const matched = matchType(from, resource.type);
  const type = matched === undefined ? resource.type : to.replace("*", () => matched);
  return type === resource.type ? resource : { ...resource, type };
}

function rewriteId(resource: Resource, operands: Operands<"rewriteId">): Resource {
  const { id: oldId = "" } = resource;
  const id = oldId.replace(new RegExp(operands.pattern), operands.with);
  if (id === oldId) return resource;
  const ownCopies = operands.copies.filter((copy) => !copy.types);
  return ownCopies.reduce<Resource>((edited, copy) => replaceIds(edited, copy, new Map([[oldId, id]])), {
    ...resource,
    id,
  });
}

/** Where the property holds one of the old ids, gives it the new one. */
export function replaceIds(resource: Resource, copy: IdCopy, ids: ReadonlyMap<string, string>): Resource {
  let edited = resource;
  for (const side of sidesOf(copy.in)) {
    for (const { path, value } of slotsAt(resource[side] ?? {}, patternOf(copy.path))) {
      const oldId = unseal(value);
      const id = typeof oldId === "string" ? ids.get(oldId) : undefined;
      if (id) edited = { ...edited, [side]: withValueAt(edited[side] ?? {}, path, isSecret(value) ? seal(id) : id) };
    }
  }
  return edited;
}
