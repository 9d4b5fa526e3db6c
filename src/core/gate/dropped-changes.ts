import { groupBy } from "../collections.js";
import { overlap } from "../state/property-path.js";
import { type Difference, differencesIn } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { holdsAt, isUnknown } from "./leaves.js";
import { type Planned, plannedIn } from "./planned.js";

/** What the old version would do and the target would not. */
export interface Dropped {
  /** The user has asked for these, with an edit that is not deployed yet. */
  edits: Difference[];
  /** Nobody has, as with a diff that the old version shows for ever. */
  unasked: Difference[];
}

export function droppedChanges(preview: EngineLog, baseline: EngineLog): Dropped {
  const [onTarget, onOld] = [plannedIn(preview), plannedIn(baseline)];
  const made = new Map(groupBy(differencesIn(preview), ({ urn }) => urn).map((group) => [group[0].urn, group]));
  const dropped: Dropped = { edits: [], unasked: [] };
  for (const change of differencesIn(baseline).filter(({ kind }) => kind !== "output")) {
    const [planned, other] = [onTarget.get(change.urn), onOld.get(change.urn)];
    if (!other || isMadeToo(change, planned, made.get(change.urn) ?? [])) continue;
    const list = isAskedFor(change, planned, other) ? dropped.edits : dropped.unasked;
    list.push({ ...change, kind: "change-dropped", isBetweenPlans: true });
  }
  return dropped;
}

function isMadeToo({ kind, leaf }: Difference, planned: Planned | undefined, made: readonly Difference[]): boolean {
  if (kind === "create") return planned !== undefined;
  // An operation on the target is judged as a step, and so is a resource that the target deletes.
  if (kind === "delete") return planned?.op !== "same";
  if (!planned || made.length === 0) return planned === undefined;
  if (!leaf) return true;
  const isNamed = made.some((each) => !each.leaf || overlap(each.leaf.path, leaf.path));
  const isSent = holdsAt(planned.new.inputs, leaf.path, leaf.after);
  return isNamed || (isSent && (kind === "update" || planned.op === "replace"));
}

function isAskedFor({ kind, leaf }: Difference, planned: Planned | undefined, other: Planned): boolean {
  if (kind === "create" || !planned) return true;
  // The old version would delete and create a resource whose type the target takes over by an alias or a patch.
  if (kind === "delete") return other.op === "delete" && other.type === planned.type && planned.old.urn === planned.urn;
  if (!leaf || isUnknown(leaf.after)) return false;
  // This stands for an edit of the provider's settings.
  if (leaf.shownPath === "provider" && leaf.before === undefined) return true;
  const isEdited =
    !holdsAt(other.old.inputs, leaf.path, leaf.after) && holdsAt(other.new.inputs, leaf.path, leaf.after);
  // An edit for the target takes an input out, or gives it the value that the resource has already.
  const isThere = [planned.old.inputs, planned.old.outputs].some((side) => holdsAt(side, leaf.path, leaf.after));
  return isEdited && leaf.after !== undefined && !isThere;
}
