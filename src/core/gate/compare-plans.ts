// A step names only the properties that the provider would change. This file compares all the rest: each resource's
// whole record as the next `up` would write it, against the record that it would write without the upgrade.

import { type Json, own } from "../json.js";
import { defaultsBeside } from "../patch/bridge-metadata.js";
import { decodeSettings } from "../patch/provider-settings.js";
import { overlap } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy, settingsIn } from "../state/providers.js";
import { containsSecret, unlessEncrypted } from "../state/secrets.js";
import type { Renames } from "../state/urn.js";
import type { Difference } from "./changes.js";
import type { EngineLog, ResourceRecord } from "./engine-log.js";
import { clearTextOf, type Exposure, exposuresOf } from "./exposure.js";
import { holdsAt, isBookkeeping, isUnknown, isUnset, leavesBetween, type ValueLeaf } from "./leaves.js";
import { aliasesIn, isComponent, type PlannedResource, plannedIn } from "./planned.js";
import { isHarmfulOption, optionLeaves } from "./resource-options.js";

/** The preview that says what would happen without the upgrade. It uses the same URNs as the one on the target. */
export interface ReferencePreview {
  preview: EngineLog;
  /**
   * Both previews ran the same source. If the reference ran another commit, its changes are not the user's pending
   * edits, so the target need not have them.
   */
  isSameSource: boolean;
}

/** A change that the next `up` would write to the state, without any effect on the cloud. */
export interface RecordedChange {
  urn: string;
  leaf: ValueLeaf;
  /** This may be a pending edit that the old version would deploy and the target ignores. Only a baseline can tell. */
  mayHideEdit: boolean;
}

export interface PlanComparison {
  differences: Difference[];
  exposed: Exposure[];
  recorded: RecordedChange[];
}

/** One resource in the preview on the target, and in the reference preview if that has it. */
interface ResourcePair {
  planned: PlannedResource;
  inReference: PlannedResource | undefined;
  isSameSource: boolean;
}

/**
 * Without a reference, the preview is compared with the state, as if the reference were an `up` that changes nothing.
 */
export function comparePlans(preview: EngineLog, reference?: ReferencePreview): PlanComparison {
  const pairs = pairResources(preview, reference);
  const aliases = aliasesIn(preview);
  const options = pairs.map((pair) => compareOptions(pair, aliases));
  return {
    differences: [
      ...options.flatMap(({ harmful }) => harmful),
      ...pairs.flatMap(changedProviderSettings),
      ...pairs.flatMap(changedValuesSent),
    ],
    exposed: pairs.flatMap(exposureOf),
    recorded: [
      ...options.flatMap(({ recorded }) => recorded),
      ...pairs.flatMap(inputsOnlyRecorded),
      ...[...aliases].map(([oldUrn, newUrn]) => urnChange(oldUrn, newUrn)),
    ],
  };
}

/** A deleted resource has no new record, so deletes are left out on both sides. */
function pairResources(preview: EngineLog, reference: ReferencePreview | undefined): ResourcePair[] {
  const references = reference && plannedIn(reference.preview);
  const isSameSource = reference?.isSameSource ?? false;
  const remaining = [...plannedIn(preview).values()].filter(({ op }) => op !== "delete");
  return remaining.map((planned) => {
    const counterpart = references?.get(planned.urn);
    return { planned, inReference: counterpart?.op === "delete" ? undefined : counterpart, isSameSource };
  });
}

/** The record that the resource would have without the upgrade. */
function referenceRecord({ planned, inReference }: ResourcePair): ResourceRecord {
  return inReference?.new ?? planned.old;
}

function compareOptions(pair: ResourcePair, aliases: Renames): { harmful: Difference[]; recorded: RecordedChange[] } {
  const { urn, old: stored, new: planned } = pair.planned;
  const records = { stored, reference: referenceRecord(pair), planned };
  const harmful: Difference[] = [];
  const recorded: RecordedChange[] = [];
  for (const leaf of [...changedOptions(pair, aliases), ...changedReplaceOrder(pair)]) {
    if (isHarmfulOption(leaf, records)) harmful.push({ kind: "option", urn, leaf, old: stored, isBetweenPlans: true });
    else recorded.push({ urn, leaf, mayHideEdit: leaf.path[0] === "ignoreChanges" });
  }
  return { harmful, recorded };
}

function changedOptions(pair: ResourcePair, aliases: Renames): ValueLeaf[] {
  const { old: stored, new: planned } = pair.planned;
  const againstReference = optionLeaves(referenceRecord(pair), planned, aliases);
  if (pair.isSameSource || !stored.fields) return againstReference;
  // Another commit may have options that were never deployed, so an option must differ from the state too.
  const changedInState = new Set(optionLeaves(stored, planned, aliases).map(({ shownPath }) => shownPath));
  return againstReference.filter(({ shownPath }) => changedInState.has(shownPath));
}

/** No record has `deleteBeforeReplace`, so it is read from the order of a replacement's steps. */
function changedReplaceOrder({ planned, inReference }: ResourcePair): ValueLeaf[] {
  if (planned.op !== "replace" || inReference?.op !== "replace") return [];
  if (planned.deletesFirst === inReference.deletesFirst) return [];
  // A retained resource is never deleted in the cloud, so the order of its replacement's steps means nothing there.
  const isRetained = [planned.old, planned.new].every(({ fields }) => fields?.retainOnDelete === true);
  if (isRetained) return [];
  const name = "deleteBeforeReplace";
  return [
    { path: [name], shownPath: name, before: inReference.deletesFirst, after: planned.deletesFirst, isInput: true },
  ];
}

function exposureOf(pair: ResourcePair): Exposure[] {
  const { planned, inReference } = pair;
  const reference = referenceRecord(pair);
  // A provider may mark an output as secret only in the real update. So its planned outputs can be compared with other
  // planned outputs, but not with stored ones.
  const changesInBoth = inReference !== undefined && inReference.op !== "same" && planned.op !== "same";
  const canCompareOutputs = isComponent(planned) || changesInBoth;
  const comparable = ({ inputs, outputs }: ResourceRecord): ResourceRecord =>
    canCompareOutputs ? { inputs, outputs } : { inputs };
  const withoutUpgrade = [planned.old, reference].flatMap(({ inputs = {}, outputs = {} }) => [inputs, outputs]);
  return exposuresOf(planned.urn, comparable(reference), comparable(planned.new), clearTextOf(withoutUpgrade));
}

/**
 * The settings of an explicit provider that change from one plain value to another. If the provider gets another host
 * or region, all later calls go somewhere else. Added, removed and secret settings do not count, since releases add and
 * drop settings of their own accord, and credentials change all the time.
 */
function changedProviderSettings(pair: ResourcePair): Difference[] {
  const { urn, type, old, new: next } = pair.planned;
  if (!packageProvidedBy(type) || isDefaultProvider(urn)) return [];
  const reference = decodeSettings(referenceRecord(pair).inputs ?? {});
  const stored = decodeSettings(old.inputs ?? {});
  const planned = decodeSettings(next.inputs ?? {});
  const settingNames = settingsIn(next.inputs ?? {});
  const changed = leavesBetween(reference, planned).filter(({ path, before, after }) => {
    if (!settingNames.includes(String(path[0]))) return false;
    return isPlainValue(before) && isPlainValue(after) && !holdsAt(stored, path, after);
  });
  return changed.map((leaf) => ({ kind: "option", urn, leaf, old, isBetweenPlans: true }));
}

function isPlainValue(value: Json | undefined): boolean {
  return !containsSecret(value) && !isUnknown(value) && !isUnset(value);
}

/** The inputs that differ both from the reference and from the state. */
function newInputsOf(pair: ResourcePair): ValueLeaf[] {
  const { type, old, new: next } = pair.planned;
  if (packageProvidedBy(type)) return [];
  const leaves = leavesBetween(referenceRecord(pair).inputs, next.inputs);
  return leaves.filter(({ path, after }) => !old.inputs || !holdsAt(old.inputs, path, after));
}

/**
 * The values that a create, update or replace would send only on the target. That the operation is pending on the old
 * version too excuses the operation, but not other values in it.
 */
function changedValuesSent(pair: ResourcePair): Difference[] {
  const { planned, inReference } = pair;
  if (!inReference || planned.op === "same") return [];
  if (planned.op === "create" && inReference.op !== "create") return [];
  const { urn, old, op: kind } = planned;
  const inputs = newInputsOf(pair).filter(({ path, after }) => !old.outputs || !holdsAt(old.outputs, path, after));
  const defaults = kind === "create" ? changedPlannedOutputs(inReference, planned, inputs) : [];
  return [...inputs, ...defaults].map((leaf) => ({ kind, urn, leaf, old, isBetweenPlans: true }));
}

/** Some providers fill in their defaults only in the outputs that they plan, so a new default shows in no input. */
function changedPlannedOutputs(
  inReference: PlannedResource,
  planned: PlannedResource,
  changedInputs: readonly ValueLeaf[],
): ValueLeaf[] {
  const isStated = (value: Json | undefined): boolean => value !== undefined && value !== null && !isUnknown(value);
  const changed = leavesBetween(inReference.new.outputs, planned.new.outputs).filter(({ path, before, after }) => {
    if (!isStated(after)) return false;
    if (!isStated(before) && isUnset(after)) return false;
    return !changedInputs.some((input) => overlap(input.path, path));
  });
  return changed.map((leaf) => ({ ...leaf, isInput: false }));
}

/** The inputs that change, or become secret, while the provider says that the resource stays the same. */
function inputsOnlyRecorded(pair: ResourcePair): RecordedChange[] {
  const { op, urn, old, new: next } = pair.planned;
  if (op !== "same") return [];
  const recorded = newInputsOf(pair).map((leaf): RecordedChange => {
    const isFromProgram = !isUnset(leaf.after) && !isFilledInByBridge(next, leaf);
    return { urn, leaf, mayHideEdit: isFromProgram && !holdsAt(old.outputs, leaf.path, leaf.after) };
  });

  const referenceInputs = referenceRecord(pair).inputs;
  for (const [name, after] of Object.entries(next.inputs ?? {})) {
    const becomesSecret = containsSecret(after) && !containsSecret(own(referenceInputs, name));
    if (isBookkeeping(name) || !becomesSecret) continue;
    const leaf = { path: [name], shownPath: name, before: undefined, after, isInput: true };
    recorded.push({ urn, leaf, mayHideEdit: false });
  }
  return recorded;
}

function urnChange(before: string, after: string): RecordedChange {
  return { urn: after, leaf: { path: ["urn"], shownPath: "urn", before, after, isInput: false }, mayHideEdit: false };
}

/** Whether the bridge lists the input, or a block around it, among those that it has given a default. */
function isFilledInByBridge({ inputs = {} }: ResourceRecord, { path }: ValueLeaf): boolean {
  return path.some((name, depth) => {
    const defaults = unlessEncrypted(() => defaultsBeside(inputs, path.slice(0, depth + 1)));
    return defaults?.includes(name);
  });
}
