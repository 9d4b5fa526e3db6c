// A step names what the provider would change. This compares all the rest: each resource's whole record as the next
// `up` would write it, against the one that it would write without the upgrade.

import { type Json, own } from "../json.js";
import { decodeSettings } from "../patch/provider-settings.js";
import { valueAt } from "../state/properties.js";
import { overlap } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy, settingsIn } from "../state/providers.js";
import { containsSecret, reveal, unlessEncrypted } from "../state/secrets.js";
import type { Renames } from "../state/urn.js";
import type { Difference } from "./changes.js";
import type { EngineLog, ResourceRecord } from "./engine-log.js";
import { clearTextOf, type Exposure, exposedPaths } from "./exposure.js";
import { DEFAULTS, holdsAt, isBookkeeping, isUnknown, isUnset, type Leaf, leavesBetween } from "./leaves.js";
import { aliasesIn, isComponent, type Planned, plannedIn } from "./planned.js";
import { isHarmfulOption, optionLeaves } from "./resource-options.js";

/** The preview that says what would happen without the upgrade, under the same URNs. */
export interface Reference {
  preview: EngineLog;
  /** If it is another source, its own edits are not the user's pending ones, and the target need not have them. */
  isSameSource: boolean;
}

export interface PlanComparison {
  differences: Difference[];
  exposed: Exposure[];
  /** What the next `up` would only write to the state. */
  recorded: { urn: string; leaf: Leaf; mayHideEdit: boolean }[];
}

/** Without a reference, the preview is held against the state: an `up` that changes nothing. */
export function comparePlans(preview: EngineLog, reference?: Reference): PlanComparison {
  const references = reference ? plannedIn(reference.preview) : new Map<string, Planned>();
  const aliases = aliasesIn(preview);
  const isSameSource = reference?.isSameSource ?? false;
  const resources = [...plannedIn(preview).values()]
    .filter(({ op }) => op !== "delete")
    .map((planned): Pair => {
      const other = references.get(planned.urn);
      return { planned, other: other?.op === "delete" ? undefined : other, isSameSource };
    });

  const options = resources.map((pair) => compareOptions(pair, aliases));
  return {
    differences: [
      ...options.flatMap(({ harmful }) => harmful),
      ...resources.flatMap(otherSettings),
      ...resources.flatMap(otherValuesSent),
    ],
    exposed: resources.flatMap(exposureOf),
    recorded: [
      ...options.flatMap(({ recorded }) => recorded),
      ...resources.flatMap(otherInputsRecorded),
      ...[...aliases].map(newUrnRecorded),
    ],
  };
}

/** One resource on the target, and in the reference if that has it. */
interface Pair {
  planned: Planned;
  other: Planned | undefined;
  isSameSource: boolean;
}

function referenceRecord({ planned, other }: Pair): ResourceRecord {
  return other?.new ?? planned.old;
}

function compareOptions(pair: Pair, aliases: Renames): { harmful: Difference[] } & Pick<PlanComparison, "recorded"> {
  const { planned, other, isSameSource } = pair;
  const { urn, old: stored } = planned;
  const reference = referenceRecord(pair);
  const edited = optionLeaves(stored, planned.new, aliases);
  const counts = ({ shownPath }: Leaf): boolean =>
    isSameSource || !stored.fields || edited.some((leaf) => leaf.shownPath === shownPath);
  const leaves = optionLeaves(reference, planned.new, aliases).filter(counts);
  // A retained resource is never deleted in the cloud, so the order of its replacement's steps means nothing there.
  const isRetained = [stored, planned.new].every(({ fields }) => fields?.retainOnDelete === true);
  if (
    planned.op === "replace" &&
    other?.op === "replace" &&
    planned.deletesFirst !== other.deletesFirst &&
    !isRetained
  ) {
    const shownPath = "deleteBeforeReplace";
    leaves.push({
      path: [shownPath],
      shownPath,
      before: other.deletesFirst,
      after: planned.deletesFirst,
      isInput: true,
    });
  }

  const isHarmful = (leaf: Leaf): boolean => isHarmfulOption(leaf, { stored, reference, planned: planned.new });
  return {
    harmful: leaves.filter(isHarmful).map((leaf) => ({ kind: "option", urn, leaf, old: stored, isBetweenPlans: true })),
    recorded: leaves
      .filter((leaf) => !isHarmful(leaf))
      .map((leaf) => ({ urn, leaf, mayHideEdit: leaf.path[0] === "ignoreChanges" })),
  };
}

function exposureOf(pair: Pair): Exposure[] {
  const { planned, other } = pair;
  const reference = referenceRecord(pair);
  // A provider may mark an output secret no sooner than in the update, so its plan compares only with another plan.
  const hasOutputs = isComponent(planned) || (other !== undefined && other.op !== "same" && planned.op !== "same");
  const compared = ({ inputs, outputs }: ResourceRecord): ResourceRecord =>
    hasOutputs ? { inputs, outputs } : { inputs };
  const known = [planned.old, reference].flatMap(({ inputs = {}, outputs = {} }) => [inputs, outputs]);
  const paths = exposedPaths(compared(reference), compared(planned.new), clearTextOf(known));
  return paths.length > 0 ? [{ urn: planned.urn, paths }] : [];
}

/**
 * A release adds and drops settings of its own accord, and credentials come and go. But if the program would give its
 * provider another host or region, all later calls go somewhere else.
 */
function otherSettings(pair: Pair): Difference[] {
  const { urn, type, old, new: next } = pair.planned;
  if (!packageProvidedBy(type) || isDefaultProvider(urn)) return [];
  const [reference, stored, planned] = [referenceRecord(pair), old, next].map(({ inputs = {} }) =>
    decodeSettings(inputs),
  );
  const isPlain = (value: Json | undefined): boolean => !containsSecret(value) && !isUnknown(value) && !isUnset(value);
  const settings = settingsIn(next.inputs ?? {});
  return leavesBetween(reference, planned)
    .filter(({ path, before, after }) => settings.includes(String(path[0])) && isPlain(before) && isPlain(after))
    .filter(({ path, after }) => !holdsAt(stored, path, after))
    .map((leaf) => ({ kind: "option", urn, leaf, old, isBetweenPlans: true }));
}

/** Where a resource's inputs are not those of the reference, and the resource does not have the value either. */
function newInputsOf(pair: Pair): Leaf[] {
  const { type, old, new: next } = pair.planned;
  if (packageProvidedBy(type)) return [];
  return leavesBetween(referenceRecord(pair).inputs, next.inputs).filter(
    ({ path, after }) => !old.inputs || !holdsAt(old.inputs, path, after),
  );
}

/** A pending create, update or replace excuses itself, and nothing that is different about it. */
function otherValuesSent(pair: Pair): Difference[] {
  const { planned, other } = pair;
  if (!other || planned.op === "same") return [];
  if (planned.op === "create" && other.op !== "create") return [];
  const { urn, old, op: kind } = planned;
  const inputs = newInputsOf(pair).filter(({ path, after }) => !old.outputs || !holdsAt(old.outputs, path, after));
  const defaults = kind === "create" ? otherPlannedOutputs(other, planned, inputs) : [];
  return [...inputs, ...defaults].map((leaf) => ({ kind, urn, leaf, old, isBetweenPlans: true }));
}

/** Some providers fill in their defaults only in the outputs that they plan. */
function otherPlannedOutputs(other: Planned, planned: Planned, inputs: readonly Leaf[]): Leaf[] {
  const isStated = (value: Json | undefined): boolean => value !== undefined && value !== null && !isUnknown(value);
  return leavesBetween(other.new.outputs, planned.new.outputs)
    .filter(({ before, after }) => isStated(after) && (isStated(before) || !isUnset(after)))
    .filter(({ path }) => !inputs.some((input) => overlap(input.path, path)))
    .map((leaf) => ({ ...leaf, isInput: false }));
}

function otherInputsRecorded(pair: Pair): PlanComparison["recorded"] {
  const { op, urn, old, new: next } = pair.planned;
  if (op !== "same") return [];
  const changed = newInputsOf(pair).map((leaf) => {
    const isGiven = !isUnset(leaf.after) && !isFilledIn(next, leaf);
    return { urn, leaf, mayHideEdit: isGiven && !holdsAt(old.outputs, leaf.path, leaf.after) };
  });
  const { inputs: reference } = referenceRecord(pair);
  const nowSecret = Object.entries(next.inputs ?? {})
    .filter(([name, value]) => !isBookkeeping(name) && containsSecret(value) && !containsSecret(own(reference, name)))
    .map(([name, after]): Leaf => ({ path: [name], shownPath: name, before: undefined, after, isInput: true }));
  return [...changed, ...nowSecret.map((leaf) => ({ urn, leaf, mayHideEdit: false }))];
}

function newUrnRecorded([before, urn]: [string, string]): PlanComparison["recorded"][number] {
  return { urn, leaf: { path: ["urn"], shownPath: "urn", before, after: urn, isInput: false }, mayHideEdit: false };
}

/** Whether the bridge lists the input, or a block around it, among those that it has given a default. */
function isFilledIn({ inputs = {} }: ResourceRecord, { path }: Leaf): boolean {
  return path.some((name, depth) => {
    const listed = unlessEncrypted(() => reveal(valueAt(inputs, [...path.slice(0, depth), DEFAULTS]) ?? null));
    return Array.isArray(listed) && listed.includes(name);
  });
}
