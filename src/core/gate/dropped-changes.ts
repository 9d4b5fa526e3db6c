import { overlap } from "../state/property-path.js";
import { type Difference, differencesByUrn, differencesIn } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { holdsAt, isUnknown } from "./leaves.js";
import { type PlannedResource, plannedIn } from "./planned.js";

/** The changes that the old version would make and the target would not. */
export interface DroppedChanges {
  /** The user has asked for these, with an edit that is not deployed yet. */
  edits: Difference[];
  /** Nobody has asked for these. An example is a diff that the old version shows in every preview. */
  unasked: Difference[];
}

export function droppedChanges(preview: EngineLog, baseline: EngineLog): DroppedChanges {
  const plannedOnTarget = plannedIn(preview);
  const plannedOnOld = plannedIn(baseline);
  const changesOnTarget = differencesByUrn(preview);
  const dropped: DroppedChanges = { edits: [], unasked: [] };
  for (const change of differencesIn(baseline).filter(({ kind }) => kind !== "output")) {
    const onTarget = plannedOnTarget.get(change.urn);
    const onOld = plannedOnOld.get(change.urn);
    if (!onOld || isMadeOnTarget(change, onTarget, changesOnTarget.get(change.urn) ?? [])) continue;
    const list = isAskedFor(change, onTarget, onOld) ? dropped.edits : dropped.unasked;
    list.push({ ...change, kind: "change-dropped", isBetweenPlans: true });
  }
  return dropped;
}

/**
 * Whether the target makes the baseline's change too, or does something else to the resource that is judged as a step.
 */
function isMadeOnTarget(
  { kind, leaf }: Difference,
  onTarget: PlannedResource | undefined,
  changesOnTarget: readonly Difference[],
): boolean {
  if (kind === "create") return onTarget !== undefined;
  if (kind === "delete") return onTarget?.op !== "same";
  if (!onTarget) return true;
  if (changesOnTarget.length === 0) return false;
  if (!leaf) return true;
  const isNamed = changesOnTarget.some((change) => !change.leaf || overlap(change.leaf.path, leaf.path));
  if (isNamed) return true;
  const isSent = holdsAt(onTarget.new.inputs, leaf.path, leaf.after);
  return isSent && (kind === "update" || onTarget.op === "replace");
}

/** Whether the baseline's change comes from an edit to the program that the user wants deployed. */
function isAskedFor(
  { kind, leaf }: Difference,
  onTarget: PlannedResource | undefined,
  onOld: PlannedResource,
): boolean {
  if (kind === "create" || !onTarget) return true;
  if (kind === "delete") {
    // If the target takes a resource over by an alias or a patch, the old version deletes it without anyone asking.
    const isTakenOver = onOld.type !== onTarget.type || onTarget.old.urn !== onTarget.urn;
    return onOld.op === "delete" && !isTakenOver;
  }
  if (!leaf || isUnknown(leaf.after)) return false;
  // The engine names the path `provider`, which is no property, when the provider's settings were edited.
  if (leaf.shownPath === "provider" && leaf.before === undefined) return true;

  const { path, after } = leaf;
  const isEdited = !holdsAt(onOld.old.inputs, path, after) && holdsAt(onOld.new.inputs, path, after);
  // An edit that only adapts the program to the target removes an input, or gives it the value that the resource has.
  const isAdaptation =
    after === undefined || holdsAt(onTarget.old.inputs, path, after) || holdsAt(onTarget.old.outputs, path, after);
  return isEdited && !isAdaptation;
}
