// Whether a rehearsal that had a candidate's edit has shown that edit to be wrong.
import { isSameValue, UNKNOWN, UNKNOWN_MARKER } from "../gate/leaves.js";
import { isObject, type Json, own } from "../json.js";
import { lastOf } from "../rewrite/sdk.js";
import { storedValuesAt } from "../rewrite/stored-inputs.js";
import { namesInPath } from "../rules/source-operations.js";
import { STACK_TYPE } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { mentions } from "../text.js";
import { inputsInPreview, isGiven } from "./changed-value.js";
import {
  type Candidate,
  changesAt,
  type Evidence,
  type UpgradedResource,
  upgradedResources,
  type ValueCandidate,
} from "./evidence.js";

export function refutes(evidence: Evidence, candidate: Candidate): boolean {
  if (candidate.kind === "value") return refutesValue(evidence, candidate);
  const { move, remove } = candidate.operation;
  const resources = upgradedResources(evidence).filter(({ deployed }) => deployed.type === candidate.type);
  if (remove) return wouldChange(resources, namesInPath(remove.path), evidence);
  if (!move) return false;

  const from = namesInPath(move.from);
  const to = namesInPath(move.to);
  if (wouldChange(resources, to, evidence) || isRefused(lastOf(to), resources, evidence)) return true;
  return resources.some((resource) => hasGoneMissing(resource, from, to, evidence));
}

/** If the preview has another value than the candidate's, the edit was not made, and so nothing is known of it. */
function refutesValue(evidence: Evidence, { urn, path, value }: ValueCandidate): boolean {
  return changesAt(evidence, urn, path).some(({ after }) => isSameValue(after, value));
}

/** An unknown value follows from the change of another resource, which a later edit may cure. */
function wouldChange(resources: readonly UpgradedResource[], path: readonly string[], evidence: Evidence): boolean {
  const changes = resources.flatMap(({ upgraded }) => changesAt(evidence, upgraded.urn, path));
  return changes.some(({ after }) => after !== UNKNOWN_MARKER);
}

/** Another resource may have a property of the same name, so only the errors of these and of the program count. */
function isRefused(name: string, resources: readonly UpgradedResource[], { preview }: Evidence): boolean {
  const types = [STACK_TYPE, ...resources.map(({ upgraded }) => upgraded.type)];
  const errors = (preview?.errors ?? []).filter(({ urn }) => !urn || types.includes(typeOf(urn)));
  return errors.some(({ message }) => mentions(message, name));
}

/**
 * SDKs drop what they do not know, so a clean preview does not show that a renamed input has reached the provider. Nor
 * does just any value under the new name, which may be the provider's default.
 */
function hasGoneMissing(
  { deployed, upgraded }: UpgradedResource,
  from: readonly string[],
  to: readonly string[],
  { preview }: Evidence,
): boolean {
  const inputs = inputsInPreview(preview, upgraded.urn);
  if (!inputs) return false;
  const arrived = storedValuesAt(inputs, to);
  // A value that comes from another resource's change cannot be compared yet.
  if (arrived.some((value) => JSON.stringify(value).includes(UNKNOWN))) return false;
  return givenValuesAt(deployed.inputs, from).some((given) => !arrived.some((value) => isSameValue(value, given)));
}

/** Like `storedValuesAt`, without the values that the old version has filled in. */
function givenValuesAt(inputs: Json | undefined, path: readonly string[]): Json[] {
  const name = lastOf(path);
  const holders = storedValuesAt(inputs, path.slice(0, -1)).flat().filter(isObject);
  return holders.filter((holder) => isGiven(holder, [name])).map((holder) => own(holder, name) ?? null);
}
