// The evidence for what to do with an input that the program gives, and that the target no longer takes.
import { groupBy, soleItem } from "../collections.js";
import { isSameValue } from "../gate/leaves.js";
import { type Json, own } from "../json.js";
import { areAlike, namedInDeprecation } from "../rewrite/likely-successors.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import { objectsIn, type StoredObject, storedValuesAt } from "../rewrite/stored-inputs.js";
import type { SourceOperation } from "../rules/source-operations.js";
import { isBlank } from "../state/properties.js";
import { formatPath } from "../state/property-path.js";
import { hasProperty } from "../state/schema.js";
import { unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { type Evidence, keyOf, type TypeCandidate, type UpgradedResource, upgradedResources } from "./evidence.js";

/** One input of one resource, with the object among its inputs that holds it. */
interface GoneInput extends UpgradedResource, StoredObject {
  name: string;
  value: Json;
  change: SchemaChange;
}

/**
 * For each input that is gone, the edits that could do without it, the likeliest first. An edit holds for a whole type, so
 * every resource that gives the input, in every stack, must bear it out.
 */
export function editsForGoneInputs(stacks: readonly Evidence[]): TypeCandidate[][] {
  const inputs = stacks.flatMap((evidence) =>
    upgradedResources(evidence).flatMap((resource) => goneInputsOf(resource, evidence.change)),
  );
  const byProperty = groupBy(inputs, ({ deployed, targetPath, name }) =>
    JSON.stringify([deployed.type, targetPath, name]),
  );
  return byProperty.map(([first, ...others]) => {
    const keysOfOthers = others.map((input) => editsFor(input).map(keyOf));
    return editsFor(first).filter((edit) => keysOfOthers.every((keys) => keys.includes(keyOf(edit))));
  });
}

function goneInputsOf(resource: UpgradedResource, change: SchemaChange): GoneInput[] {
  const inputs = change.inputsOf(resource.deployed.type);
  if (!inputs) return [];
  return objectsIn(resource.deployed, inputs).flatMap((object) => {
    const gone = Object.entries(object.given).filter(([name]) => isGoneWithoutExplanation(name, object));
    return gone.map(([name, value]) => ({ ...resource, ...object, name, value, change }));
  });
}

/** A plan explains a removal because the edit that suggests itself would be wrong, so such an input is left to a person. */
function isGoneWithoutExplanation(name: string, { comparison }: StoredObject): boolean {
  if (!comparison.knows(name)) return false;
  const { isGone, explanation } = comparison.changeOf(name);
  return isGone && explanation === undefined;
}

function editsFor(input: GoneInput): TypeCandidate[] {
  const { name, targetPath, deployed } = input;
  const pathTo = (property: string): string => formatPath([...targetPath, property]);
  const moveTo = (to: string): SourceOperation => ({ move: { from: pathTo(name), to: pathTo(to), in: "inputs" } });
  const remove: SourceOperation = { remove: { path: pathTo(name), in: "inputs" } };
  const edits: TypeCandidate[] = [];
  const add = (operation: SourceOperation, reason: string): void => {
    edits.push({ kind: "type", type: deployed.type, operation, reason });
  };

  const heir = soleItem(unsetInputs(input).filter((other) => hasReceivedValue(other, input)));
  if (heir) add(moveTo(heir), "The provider has moved its value there.");
  if (isNowComputed(input)) add(remove, "The provider now computes it, with the same value.");
  const successor = soleItem(namedSuccessors(input));
  if (successor) add(moveTo(successor), "The old version names it as the successor.");
  return edits;
}

/** The target's inputs beside this one, to which the program gives no value. */
function unsetInputs({ comparison, given }: GoneInput): string[] {
  return Object.keys(comparison.target ?? {}).filter((other) => own(given, other) === undefined);
}

function namedSuccessors(input: GoneInput): string[] {
  const unset = unsetInputs(input);
  return namedInDeprecation(input.comparison, input.name).filter((other) => unset.includes(other));
}

/** Whether the refresh has moved the input's value to another property, as far as chance can be ruled out. */
function hasReceivedValue(other: string, input: GoneInput): boolean {
  const { name, value, comparison, deployed, upgraded } = input;
  if (!hasAsOutput(upgraded, other, input) || hasAsOutput(deployed, other, input)) return false;
  if (areAlike(name, other) || namedSuccessors(input).includes(other)) return true;
  // A flag, a blank value or the other property's own default agrees by chance too often to prove anything.
  const isDefault = isSameValue(own(comparison.target, other)?.default, value);
  return typeof unseal(value) !== "boolean" && !isBlank(value) && !isDefault;
}

function isNowComputed(input: GoneInput): boolean {
  const { name, targetPath, upgraded, change } = input;
  const isOutput = hasProperty(change.schemas.target, upgraded.type, "outputs", [...targetPath, name]);
  return isOutput && hasAsOutput(upgraded, name, input);
}

/** Whether a resource has the input's value in an output beside it. */
function hasAsOutput({ outputs }: Resource, output: string, { targetPath, value }: GoneInput): boolean {
  return storedValuesAt(outputs, [...targetPath, output]).some((stored) => isSameValue(stored, value));
}
