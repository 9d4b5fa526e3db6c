// Some values follow from the program's folder without containing it, such as a pickled Python provider, or a name
// that is a hash of a path. In a copy they differ, and so does all that is made from them. The gate finds them by
// comparing two copies, and they are then moved into the state, as if that copy had deployed them.

import type { JsonObject } from "../json.js";
import { valueAt, withValueAt } from "../state/properties.js";
import type { Path } from "../state/property-path.js";
import { redirectReferences } from "../state/references.js";
import { containsEncrypted, unlessEncrypted } from "../state/secrets.js";
import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import { type Renames, renamed } from "../state/urn.js";
import type { EngineLog } from "./engine-log.js";
import { holdsAt, isUnknown } from "./leaves.js";
import { aliasesIn, pairByLikeness, plannedAs, plannedIn } from "./planned.js";

/** A value of a resource, or of the stack's outputs. */
export interface Place {
  urn: string;
  path: Path;
}

/** By the URNs that the state has. */
export interface CopyEffects {
  values: readonly Place[];
  /** The resources that have another name in each copy. */
  names: readonly string[];
  /** The resources that are really to be created, which none of those can be. */
  steadyCreates: readonly string[];
}

/** `preview` is of that state in one copy. `names` maps the state's URNs to the ones that the copy gives. */
export function withCopyEffects(
  state: State,
  preview: EngineLog,
  effects: CopyEffects,
): { state: State; names: Renames } {
  const names = pairByLikeness(
    plannedAs("delete", preview).filter(({ urn }) => effects.names.includes(urn)),
    plannedAs("create", preview).filter(({ urn }) => !effects.steadyCreates.includes(urn)),
  );
  const [planned, aliases] = [plannedIn(preview), aliasesIn(preview)];

  const moved = resourcesOf(state).map((resource) => {
    const paths = effects.values.filter(({ urn }) => urn === resource.urn).map(({ path }) => path);
    const urn = renamed(resource.urn, names);
    if (urn === preview.stackOutputs.urn)
      return { ...resource, outputs: withValuesOf(preview.stackOutputs.new.inputs, paths, resource.outputs) };
    return { ...withInputsOf(planned.get(renamed(urn, aliases))?.new.inputs, paths, resource), urn };
  });
  return { state: withResources(state, redirectReferences(moved, names, new Map())), names };
}

function withInputsOf(given: JsonObject | undefined, paths: readonly Path[], resource: Resource): Resource {
  if (paths.length === 0) return resource;
  const { inputs = {}, outputs = {} } = resource;
  const echoed = paths.filter((path) => holdsAt(outputs, path, valueAt(inputs, path)));
  return { ...resource, inputs: withValuesOf(given, paths, inputs), outputs: withValuesOf(given, echoed, outputs) };
}

function withValuesOf(source: JsonObject = {}, paths: readonly Path[], properties: JsonObject = {}): JsonObject {
  return paths.reduce((sofar, path) => {
    const value = unlessEncrypted(() => valueAt(source, path));
    return value === undefined || isUnknown(value) || containsEncrypted(value)
      ? sofar
      : withValueAt(sofar, path, value);
  }, properties);
}
