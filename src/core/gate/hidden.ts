// Unknown is not equal to unknown. A pending change makes outputs unknown, and what is made from them looks alike in
// every preview, whatever the target would do with the real value.

import { own } from "../json.js";
import { isDefaultProvider, packageProvidedBy, urnOfReference } from "../state/providers.js";
import { type Difference, differencesIn } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { isBookkeeping, isUnknown, isUnset, type Leaf, leavesBetween } from "./leaves.js";
import { type Planned, plannedIn } from "./planned.js";

/** The deployed resources and values about which a preview has not asked the provider. */
export function hiddenIn(preview: EngineLog): Difference[] {
  const planned = [...plannedIn(preview).values()].filter(({ urn }) => !isDefaultProvider(urn));
  const deployed = planned.filter(({ op }) => op !== "create" && op !== "delete");
  const unknownProviders = new Set(
    planned.filter((each) => packageProvidedBy(each.type) && unknownInputsOf(each).length > 0).map(({ urn }) => urn),
  );

  const values = deployed.flatMap((each) =>
    unknownInputsOf(each)
      .filter(({ before }) => unknownProviders.has(each.urn) || !isUnset(before))
      .map((leaf) => ({ urn: each.urn, leaf })),
  );
  const outputs = differencesIn(preview).filter(
    ({ kind, leaf }) => kind === "output" && isUnknown(leaf?.after) && !isUnset(leaf?.before),
  );
  // The engine does not call a provider whose settings are unknown.
  const unasked = deployed.filter(({ provider }) => provider && unknownProviders.has(urnOfReference(provider)));
  const whole = [...unasked, ...perhapsNotReached(planned)].map(({ urn }) => ({ urn, leaf: undefined }));
  return [...values, ...outputs, ...whole].map(({ urn, leaf }) => ({
    kind: "hidden",
    urn,
    leaf,
    isBetweenPlans: true,
  }));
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

function makesOutputsUnknown({ op, type, old, new: next }: Planned): boolean {
  if (packageProvidedBy(type) || old.fields?.custom === false) return false;
  if (op !== "update") return op === "replace";
  const isLeftOut = (name: string): boolean =>
    !isBookkeeping(name) && own(next.outputs, name) === undefined && own(old.inputs, name) === undefined;
  return (
    Object.keys(old.outputs ?? {}).some(isLeftOut) ||
    leavesBetween(old.outputs, next.outputs).some(({ after }) => isUnknown(after)) ||
    Object.keys(next.outputs ?? {}).length === 0
  );
}
