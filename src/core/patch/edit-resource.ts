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
import { type EditContext, editProperties, sideChoice } from "./property-operations.js";
import { editSettings } from "./provider-settings.js";
import { respell } from "./respell.js";

export type IdCopy = Operands<"rewriteId">["copies"][number];

/**
 * Applies an operation to one resource, and returns the same object if nothing changes. The caller deals with the
 * consequences for other resources. The paths that `onDiscard` is given start with `inputs` or `outputs`.
 */
export function editResource(resource: Resource, operation: Operation, context: EditContext): Resource {
  if (operation.setSchemaVersion) return withSchemaVersion(resource, operation.setSchemaVersion.to);
  if (operation.rewriteId) return rewriteId(resource, operation.rewriteId);
  if (operation.renameType) return renameType(resource, operation.renameType);

  const choice = sideChoice(operation);
  if (!choice) return resource;
  let edited = resource;
  for (const side of sidesOf(choice)) {
    const before = resource[side] ?? {};
    const edit = (properties: JsonObject): JsonObject => {
      if (operation.respell) return respell(properties, operation.respell, resource);
      const onDiscard = (path: Path): void => context.onDiscard([side, ...path]);
      return editProperties(properties, operation, { settings: context.settings, onDiscard });
    };
    const after = packageProvidedBy(resource.type) ? editSettings(before, edit) : edit(before);
    if (after !== before) edited = { ...edited, [side]: after };
  }
  return edited.outputs === resource.outputs ? edited : keepSecret(edited, operation);
}

/**
 * Adds an output that was written as a secret to `additionalSecretOutputs`, so that the engine keeps it secret whatever
 * the provider returns. That option can name only top-level properties.
 */
function keepSecret(resource: Resource, operation: Operation): Resource {
  const path = pathWrittenAsSecret(operation);
  if (!path) return resource;
  const [name, ...deeper] = patternOf(path);
  const listed = resource.additionalSecretOutputs ?? [];
  if (typeof name !== "string" || deeper.length > 0 || listed.includes(name)) return resource;
  return { ...resource, additionalSecretOutputs: [...listed, name] };
}

function pathWrittenAsSecret({ set, move, copy }: Operation): string | undefined {
  const transfer = move ?? copy;
  if (transfer?.secret) return transfer.to;
  return set?.secret ? set.path : undefined;
}

function renameType(resource: Resource, { from = "*", to }: Operands<"renameType">): Resource {
  const matched = matchType(from, resource.type);
  const type = matched === undefined ? resource.type : to.replace("*", () => matched);
  return type === resource.type ? resource : { ...resource, type };
}

function rewriteId(resource: Resource, operands: Operands<"rewriteId">): Resource {
  const oldId = resource.id ?? "";
  const id = oldId.replace(new RegExp(operands.pattern), operands.with);
  if (id === oldId) return resource;
  const newIds = new Map([[oldId, id]]);
  let edited: Resource = { ...resource, id };
  for (const copy of operands.copies) {
    // A copy that names types lies in other resources.
    if (!copy.types) edited = replaceIds(edited, copy, newIds);
  }
  return edited;
}

/** Where the property that `copy` names holds an old id, puts the new one in its place. */
export function replaceIds(resource: Resource, copy: IdCopy, newIds: ReadonlyMap<string, string>): Resource {
  let edited = resource;
  for (const side of sidesOf(copy.in)) {
    for (const { path, value } of slotsAt(resource[side] ?? {}, patternOf(copy.path))) {
      const oldId = unseal(value);
      const id = typeof oldId === "string" ? newIds.get(oldId) : undefined;
      if (!id) continue;
      const newValue = isSecret(value) ? seal(id) : id;
      edited = { ...edited, [side]: withValueAt(edited[side] ?? {}, path, newValue) };
    }
  }
  return edited;
}
