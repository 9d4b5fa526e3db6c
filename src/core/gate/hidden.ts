// A pending change makes outputs unknown. A value that is made from them is then unknown in every preview, whatever the
// target would do with the real value. So two previews that agree on an unknown value prove nothing about it.

import { own } from "../json.js";
import { isDefaultProvider, packageProvidedBy, urnOfReference } from "../state/providers.js";
import { type Difference, differencesIn } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { isBookkeeping, isUnknown, isUnset, leavesBetween, type ValueLeaf } from "./leaves.js";
import { isComponent, type PlannedResource, plannedIn } from "./planned.js";

/** A resource, or one value of it, about which a preview has not asked the provider. */
export interface HiddenItem extends Difference {
  /** False for a new resource or value. The state has nothing for it that the target could be asked about instead. */
  isDeployed: boolean;
}

export function hiddenIn(preview: EngineLog): HiddenItem[] {
  const planned = [...plannedIn(preview).values()].filter(({ urn }) => !isDefaultProvider(urn));
  const registered = planned.filter(({ op }) => op !== "delete");
  const providers = registered.filter(({ type }) => packageProvidedBy(type));
  const unknownProviders = new Set(providers.filter((each) => unknownInputsOf(each).length > 0).map(({ urn }) => urn));

  // If no step makes outputs unknown, an unknown value is only an output that its resource leaves unset.
  const hasPendingCause = planned.some((each) => each.op === "create" || makesOutputsUnknown(each));
  const unknownValues = [...registered.flatMap(hiddenInputsOf), ...hiddenStackOutputsOf(preview)];
  const hiddenValues = unknownValues.filter(({ urn }) => hasPendingCause || unknownProviders.has(urn));
  // The engine does not call a provider whose settings are unknown, so all of its resources are hidden.
  const unasked = registered.filter(({ provider }) => provider && unknownProviders.has(urnOfReference(provider)));
  return [
    ...hiddenValues,
    ...unasked.map(({ urn, op }) => hidden(urn, op !== "create")),
    ...perhapsNotReached(planned).map(({ urn }) => hidden(urn, true)),
  ];
}

function hiddenInputsOf(resource: PlannedResource): HiddenItem[] {
  return unknownInputsOf(resource).map((leaf) => hidden(resource.urn, !isUnset(leaf.before), leaf));
}

function hiddenStackOutputsOf(preview: EngineLog): HiddenItem[] {
  const outputs = differencesIn(preview).filter(({ kind }) => kind === "output");
  const becomeUnknown = outputs.filter(({ leaf }) => isUnknown(leaf?.after) && !isUnset(leaf?.before));
  return becomeUnknown.map(({ urn, leaf }) => hidden(urn, true, leaf));
}

export function hidden(urn: string, isDeployed: boolean, leaf?: ValueLeaf): HiddenItem {
  return { kind: "hidden", urn, leaf, isDeployed, isBetweenPlans: true };
}

/** Whether any unknown value may come from a deployed resource, whose outputs the state has. */
export function changesDeployedOutputs(preview: EngineLog): boolean {
  return [...plannedIn(preview).values()].some(makesOutputsUnknown);
}

function unknownInputsOf({ old, new: next }: PlannedResource): ValueLeaf[] {
  return leavesBetween(old.inputs, next.inputs).filter(({ after }) => isUnknown(after));
}

/**
 * The deletes that may not be real. A resource that is declared inside `apply` shows as deleted while the value that it
 * waits for is unknown.
 */
function perhapsNotReached(planned: readonly PlannedResource[]): PlannedResource[] {
  const deleted = planned.filter(({ op }) => op === "delete");
  if (planned.some(makesOutputsUnknown)) return deleted;
  // A deployed resource waits for a new one only if the new one takes the place of another that is deleted.
  const createdTypes = new Set(planned.filter(({ op }) => op === "create").map(({ type }) => type));
  const superseded = deleted.filter(({ type }) => createdTypes.has(type));
  return deleted.filter((resource) => superseded.some((other) => other !== resource));
}

function makesOutputsUnknown(planned: PlannedResource): boolean {
  const { op, type, old, new: next } = planned;
  if (packageProvidedBy(type) || isComponent(planned)) return false;
  if (op !== "update") return op === "replace";
  if (Object.keys(next.outputs ?? {}).length === 0) return true;
  // An output that the provider's plan leaves out is unknown to the program too.
  const isLeftOut = (name: string): boolean =>
    !isBookkeeping(name) && own(next.outputs, name) === undefined && own(old.inputs, name) === undefined;
  if (Object.keys(old.outputs ?? {}).some(isLeftOut)) return true;
  return leavesBetween(old.outputs, next.outputs).some(({ after }) => isUnknown(after));
}
