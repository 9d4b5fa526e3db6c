// Some values follow from the program's folder without containing it, such as a pickled Python provider, or a name
// that is a hash of a path. In a copy they differ, and so does all that is made from them. The gate finds them by
// comparing two copies, and they are then written into the state, as if that copy had deployed them.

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

/** Where a value is, in a resource or in the stack's outputs. */
export interface ValueLocation {
  urn: string;
  path: Path;
}

/** The values and names that depend on the copy's folder, by the URNs that the state has. */
export interface CopyEffects {
  values: readonly ValueLocation[];
  /** The resources that have another name in each copy. */
  names: readonly string[];
  /** The resources that are really to be created. None of them may be taken for one of `names` under a new name. */
  steadyCreates: readonly string[];
}

/**
 * Writes into the state the values and names that one copy gives, taken from a preview of that state in the copy. The
 * result's `names` maps the state's URNs to the copy's.
 */
export function withCopyEffects(
  state: State,
  preview: EngineLog,
  effects: CopyEffects,
): { state: State; names: Renames } {
  const names = pairByLikeness(
    plannedAs("delete", preview).filter(({ urn }) => effects.names.includes(urn)),
    plannedAs("create", preview).filter(({ urn }) => !effects.steadyCreates.includes(urn)),
  );
  const planned = plannedIn(preview);
  const aliases = aliasesIn(preview);

  const moved = resourcesOf(state).map((resource) => {
    const paths = effects.values.filter(({ urn }) => urn === resource.urn).map(({ path }) => path);
    const urn = renamed(resource.urn, names);
    if (urn === preview.stackOutputs.urn) {
      return { ...resource, outputs: withValuesOf(preview.stackOutputs.new.inputs, paths, resource.outputs) };
    }
    const inputsInCopy = planned.get(renamed(urn, aliases))?.new.inputs;
    return { ...withInputsOf(inputsInCopy, paths, resource), urn };
  });
  return { state: withResources(state, redirectReferences(moved, names, new Map())), names };
}

/** Takes the inputs at `paths` from `source`. An output that merely repeats such an input gets the new value too. */
function withInputsOf(source: JsonObject | undefined, paths: readonly Path[], resource: Resource): Resource {
  if (paths.length === 0) return resource;
  const { inputs = {}, outputs = {} } = resource;
  const echoed = paths.filter((path) => holdsAt(outputs, path, valueAt(inputs, path)));
  return { ...resource, inputs: withValuesOf(source, paths, inputs), outputs: withValuesOf(source, echoed, outputs) };
}

function withValuesOf(source: JsonObject = {}, paths: readonly Path[], properties: JsonObject = {}): JsonObject {
  let result = properties;
  for (const path of paths) {
    const value = unlessEncrypted(() => valueAt(source, path));
    if (value === undefined || isUnknown(value) || containsEncrypted(value)) continue;
    result = withValueAt(result, path, value);
  }
  return result;
}
