import { isEmpty, own } from "../json.js";
import type { Bump } from "../path/hops.js";
import type { Notice } from "../report.js";
import { childSlots, type Slot } from "../state/properties.js";
import { formatPath } from "../state/property-path.js";
import { packageOf } from "../state/providers.js";
import { counterpartOf, type Fields, nameOf, resolve, type Schema, type Shape, successorOf } from "../state/schema.js";
import { isEncrypted, unseal } from "../state/secrets.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";

interface Schemas {
  old: Schema;
  target: Schema;
}

/** What the program gives these resources that the target removes, renames or retypes. */
export function sourceEdits(resources: readonly Resource[], schemas: Schemas): Notice[] {
  return resources.flatMap((resource) => {
    const position = positionOf(resource);
    return [...new Set(editsFor(resource, schemas))].map((edit) => ({
      kind: "source-edit" as const,
      urn: resource.urn,
      message: position ? `${position}: ${edit}` : edit,
    }));
  });
}

/** `project:///index.ts#12,3` as `index.ts:12:3`. */
function positionOf({ sourcePosition }: Resource): string | undefined {
  // For a YAML program the state records a line of the language host.
  if (sourcePosition?.includes("/pulumiyaml/")) return undefined;
  return sourcePosition
    ?.replace(/^project:\/+/, "")
    .replace(/#(\d+)(?:,(\d+))?$/, (_, line, column) => (column ? `:${line}:${column}` : `:${line}`));
}

function placeOf({ path, publicPath }: Slot): string {
  return `${publicPath.length < path.length ? "something within the secret " : ""}${formatPath(publicPath)}`;
}

function editsFor({ type, inputs }: Resource, schemas: Schemas): string[] {
  const old = own(schemas.old.resources, type);
  if (!old) return [];
  const successor = own(schemas.target.resources, type) ? type : successorOf(schemas.target, type);
  const target = successor && own(schemas.target.resources, successor);
  if (!target) return [`the type ${type} is removed.`];
  const edits = compareFields({ path: [], publicPath: [], value: inputs }, old.inputs, target.inputs, schemas);
  return successor === type ? edits : [`the type ${type} is renamed to ${successor}.`, ...edits];
}

function compareFields(parent: Slot, old: Fields, target: Fields, schemas: Schemas): string[] {
  const [defaults] = childSlots(parent, "__defaults").map(({ value }) => unseal(value));
  return childSlots(parent).flatMap((slot) => {
    const name = String(slot.path.at(-1));
    const was = own(old, name);
    const isDefault = Array.isArray(defaults) && defaults.includes(name);
    if (!was || isDefault || slot.value === null) return [];
    const now = own(target, name);
    if (now) return compareShapes(slot, was, now, schemas);

    const path = placeOf(slot);
    const renamed = counterpartOf(name, target);
    const shape = renamed && !own(old, renamed) && own(target, renamed);
    return [shape ? `${path} is renamed to ${renamed} (${nameOf(schemas.target, shape)}).` : `${path} is removed.`];
  });
}

function compareShapes(slot: Slot, old: Shape, target: Shape, schemas: Schemas): string[] {
  const [was, now] = [resolve(schemas.old, old), resolve(schemas.target, target)];
  if ([was.kind, now.kind].some((kind) => kind === "any" || kind === "union")) return [];
  if (was.kind !== now.kind) return [`${placeOf(slot)} changes from ${was.kind} to ${now.kind}.`];
  if (isEncrypted(slot.value) || isEmpty(unseal(slot.value))) return [];
  if (was.kind === "object" && now.kind === "object") return compareFields(slot, was.fields, now.fields, schemas);
  if (!("item" in was && "item" in now)) return [];
  return childSlots(slot).flatMap((item) => compareShapes(item, was.item, now.item, schemas));
}

/** The same for one bump of a stack, given whichever schemas could be had. */
export function editsNeeded(
  state: State,
  { plugin, from, to }: Bump,
  [old, target]: readonly (Schema | undefined)[],
): Notice[] {
  if (!old || !target) {
    const message = `Not checked: what the program must change, since the schema of ${plugin.name} ${old ? to : from} could not be had.`;
    return [{ kind: "not-checked", message }];
  }
  const resources = resourcesOf(state).filter(
    (resource) => packageOf(resource.type) === plugin.name && !resource.delete,
  );
  return sourceEdits(resources, { old, target });
}
