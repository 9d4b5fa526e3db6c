// Unknown is not equal to unknown. A pending change makes outputs unknown, and what is made from them looks alike in
// every preview, whatever the target would do with the real value.

import { own } from "../json.js";
import { isDefaultProvider, packageProvidedBy, urnOfReference } from "../state/providers.js";
import { type Difference, differencesIn } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { isBookkeeping, isUnknown, isUnset, type Leaf, leavesBetween } from "./leaves.js";
import { isComponent, type Planned, plannedIn } from "./planned.js";

/** A resource, or one value of it, about which a preview has not asked the provider. */
export interface Hidden extends Difference {
  /** False for what is new, and so has no value yet that the target could be asked about instead. */
  isDeployed: boolean;
}

export function hiddenIn(preview: EngineLog): Hidden[] {
  const planned = [...plannedIn(preview).values()].filter(({ urn }) => !isDefaultProvider(urn));
  const registered = planned.filter(({ op }) => op !== "delete");
  const unknownProviders = new Set(
    registered.filter((each) => packageProvidedBy(each.type) && unknownInputsOf(each).length > 0).map(({ urn }) => urn),
  );

  const values = registered.flatMap((each) =>
    unknownInputsOf(each).map((leaf) => hidden(each.urn, !isUnset(leaf.before), leaf)),
  );
  const outputs = differencesIn(preview).flatMap(({ kind, urn, leaf }) =>
    kind === "output" && isUnknown(leaf?.after) && !isUnset(leaf?.before) ? hidden(urn, true, leaf) : [],
  );
  // The engine does not call a provider whose settings are unknown.
  const unasked = registered
    .filter(({ provider }) => provider && unknownProviders.has(urnOfReference(provider)))
    .map(({ urn, op }) => hidden(urn, op !== "create"));
  // With no change to blame, an unknown value is an output that its resource leaves unset.
  const hasCause = planned.some((each) => each.op === "create" || makesOutputsUnknown(each));
  const isOfProvider = ({ urn }: Hidden): boolean => unknownProviders.has(urn);
  const unknown = [...values, ...outputs].filter((each) => hasCause || isOfProvider(each));
  return [...unknown, ...unasked, ...perhapsNotReached(planned).map(({ urn }) => hidden(urn, true))];
}

export function hidden(urn: string, isDeployed: boolean, leaf?: Leaf): Hidden {
  return { kind: "hidden", urn, leaf, isDeployed, isBetweenPlans: true };
}

/** Whether any unknown value may come from a deployed resource, whose outputs the state has. */
export function changesDeployedOutputs(preview: EngineLog): boolean {
  return [...plannedIn(preview).values()].some(makesOutputsUnknown);
}

function unknownInputsOf({ old, new: next }: Planned): Leaf[] {
  return leavesBetween(old.inputs, next.inputs).filter(({ after }) => isUnknown(after));
}

/** A resource that is made inside `apply` reads as deleted while the value that it waits for is unknown. */
function perhapsNotReached(planned: readonly Planned[]): Planned[] {
  const deleted = planned.filter(({ op }) => op === "delete");
  if (planned.some(makesOutputsUnknown)) return deleted;
  // Nothing that is deployed waits for a new resource, unless that takes the place of an old one.
  const createdTypes = new Set(planned.filter(({ op }) => op === "create").map(({ type }) => type));
  const succeeded = deleted.filter(({ type }) => createdTypes.has(type));
  return deleted.filter((each) => succeeded.some((other) => other !== each));
}

function makesOutputsUnknown(planned: Planned): boolean {
  const { op, type, old, new: next } = planned;
  if (packageProvidedBy(type) || isComponent(planned)) return false;
  if (op !== "update") return op === "replace";
  // The program takes an output that the provider's plan leaves out for unknown too.
  const isLeftOut = (name: string): boolean =>
    !isBookkeeping(name) && own(next.outputs, name) === undefined && own(old.inputs, name) === undefined;
  return (
    Object.keys(next.outputs ?? {}).length === 0 ||
    Object.keys(old.outputs ?? {}).some(isLeftOut) ||
    leavesBetween(old.outputs, next.outputs).some(({ after }) => isUnknown(after))
  );
}
