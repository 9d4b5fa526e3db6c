// Judges whether a stack that reads another's outputs would change if those outputs did.

import type { JsonObject } from "../json.js";
import type { ValueChange } from "../report.js";
import { valueAt, withValueAt } from "../state/properties.js";
import { ANY, patternOf } from "../state/property-path.js";
import { containsSecret, MASK } from "../state/secrets.js";
import type { EngineLog } from "./engine-log.js";
import { isSameValue, leavesBetween, UNKNOWN_MARKER } from "./leaves.js";

/** Whether the report has the whole new value. It has none for a secret, or for one that only the next `up` can tell. */
export function isKnownChange({ before, after }: ValueChange): boolean {
  const text = JSON.stringify([before, after]);
  return !text.includes(MASK) && !text.includes(UNKNOWN_MARKER);
}

/** The outputs after the changes, or `undefined` if they do not hold the values that the changes start from. */
export function withChangedOutputs(outputs: JsonObject, changes: readonly ValueChange[]): JsonObject | undefined {
  let changed = outputs;
  // Removing an item of a list moves the later ones, so removals come last, and from the end.
  const removals = changes.filter(({ after }) => after === undefined);
  const ordered = [...changes.filter(({ after }) => after !== undefined), ...removals.toReversed()];
  for (const { path: shownPath, before, after } of ordered) {
    const path = patternOf(shownPath).map((segment) => (segment === ANY ? "*" : segment));
    const current = valueAt(outputs, path);
    if (containsSecret(current) || !isSameValue(current ?? null, before ?? null)) return undefined;
    changed = withValueAt(changed, path, after);
  }
  return changed;
}

/** The URNs for which two previews plan other operations or inputs. The stack's own URN stands for its outputs. */
export function urnsPlannedDifferently(first: EngineLog, second: EngineLog): string[] {
  const [firstInputs, secondInputs] = [inputsByStep(first), inputsByStep(second)];
  const urns = new Set<string>();
  for (const [key, { urn }] of [...firstInputs, ...secondInputs]) {
    const [one, other] = [firstInputs.get(key), secondInputs.get(key)];
    if (!one || !other || leavesBetween(one.inputs, other.inputs).length > 0) urns.add(urn);
  }
  return [...urns];
}

function inputsByStep({ steps, stackOutputs }: EngineLog): Map<string, { urn: string; inputs?: JsonObject }> {
  const planned = [...steps, { ...stackOutputs, op: "outputs" }];
  return new Map(planned.map(({ op, urn, new: next }) => [`${op} ${urn}`, { urn, inputs: next.inputs }]));
}
