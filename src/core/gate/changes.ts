import { addTo, distinctBy, groupBy } from "../collections.js";
import { isObject, type Json, own } from "../json.js";
import type { Change, ChangeKind, ValueChange } from "../report.js";
import { formatPath } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy } from "../state/providers.js";
import { mask } from "../state/secrets.js";
import { atMost } from "../text.js";
import type { EngineLog, EngineStep, ResourceProperties } from "./engine-log.js";
import { isBookkeeping, isSameValue, isUnknown, leavesOf, UNKNOWN, UNKNOWN_MARKER, type ValueLeaf } from "./leaves.js";
import { changedOutputsIn } from "./stack-outputs.js";

/** The unit that the gate judges: one kind of change to one resource, for one value. */
export interface Difference {
  kind: ChangeKind;
  urn: string;
  /** Absent if the change concerns the whole resource. */
  leaf?: ValueLeaf;
  /**
   * The resource as the state has it, on which an allowance's `when` is tested. Only a preview's differences have it.
   */
  old?: ResourceProperties;
  /** The step names no property. The leaf only serves to tell this difference from that of another such step. */
  isUnnamed?: boolean;
  /** The value changes in a replacement, but does not cause it. */
  comesWithReplace?: boolean;
  /** No step shows this: it comes from comparing two previews. The leaf's `before` is the other preview's value. */
  isBetweenPlans?: boolean;
}

/** The engine's operations that change nothing in the cloud, or only ever come with one that does. */
const HARMLESS = [
  "same",
  "read",
  "read-replacement",
  "refresh",
  "discard",
  "discard-replaced",
  "remove-pending-replace",
  "import-replacement",
];

const HARMFUL = ["create", "update", "replace", "delete", "import", "create-replacement", "delete-replaced"];

/** Whether the change is a step that sends a resource's inputs to its provider. */
export function sendsInputs(kind: ChangeKind): boolean {
  return kind === "create" || kind === "update" || kind === "replace";
}

/** The steps with an operation that this tool does not know, as a newer CLI may have. */
export function unknownSteps({ steps }: EngineLog): EngineStep[] {
  return steps.filter(({ op }) => !HARMLESS.includes(op) && !HARMFUL.includes(op));
}

/** The changes that the next `up` would make, as a preview shows them. */
export function differencesIn({ steps, stackOutputs }: EngineLog): Difference[] {
  const replacements = steps.filter(({ op }) => op === "replace");
  // If an alias renames the resource too, the delete of its replacement has the old URN.
  const replaced = new Set(replacements.flatMap(({ urn, old }) => [urn, old.urn ?? urn]));
  const inSteps = steps.flatMap((step) => {
    if (isDefaultProvider(step.urn)) return [];
    const kind = kindOf(step, replaced.has(step.urn));
    return kind ? differencesOf(step, kind).map((each) => ({ ...each, old: step.old })) : [];
  });
  const { urn } = stackOutputs;
  const inOutputs = changedOutputsIn(stackOutputs).map((leaf): Difference => ({ kind: "output", urn, leaf }));
  return [...inSteps, ...inOutputs];
}

export function differencesByUrn(preview: EngineLog): Map<string, Difference[]> {
  const byUrn = new Map<string, Difference[]>();
  for (const difference of differencesIn(preview)) addTo(byUrn, difference.urn, difference);
  return byUrn;
}

function kindOf({ op, type, paths }: EngineStep, isReplaced: boolean): ChangeKind | undefined {
  switch (op) {
    case "create":
    case "replace":
    case "delete":
      return op;
    case "update":
      return packageProvidedBy(type) ? undefined : op;
    case "import":
      return paths.length > 0 ? "update" : undefined;
    // The halves of a replacement stand alone when an earlier `up` got only half way.
    case "create-replacement":
      return isReplaced ? undefined : "create";
    case "delete-replaced":
      return isReplaced ? undefined : "delete";
    default:
      return undefined;
  }
}

function differencesOf(step: EngineStep, kind: ChangeKind): Difference[] {
  const { urn, paths, causes } = step;
  if (kind === "create" || kind === "delete") return [{ kind, urn }];
  if (paths.length === 0) {
    const edited = leavesOf(step, editedInputs(step));
    return [{ kind, urn }, ...edited.map((leaf) => ({ kind, urn, leaf, isUnnamed: true }))];
  }

  const otherPaths = paths.filter((path) => !causes.includes(path));
  const forcing = leavesOf(step, causes);
  const updated = leavesOf(step, otherPaths);
  // An output that merely becomes unknown follows from the other changes. It is listed only if there are no others.
  const informative = updated.filter(({ isInput, after }) => isInput || !isUnknown(after));
  const listed = informative.length > 0 || forcing.length > 0 ? informative : updated;
  const comesWithReplace = kind === "replace";
  return [
    ...forcing.map((leaf): Difference => ({ kind, urn, leaf })),
    ...listed.map((leaf): Difference => ({ kind: "update", urn, leaf, comesWithReplace })),
  ];
}

function editedInputs({ old, new: next }: EngineStep): string[] {
  return Object.keys({ ...old.inputs, ...next.inputs }).filter(
    (name) => !isBookkeeping(name) && !isSameValue(own(old.inputs, name), own(next.inputs, name)),
  );
}

/** Keeps secrets out of the gate's findings. */
export interface Masking {
  /** Masks the secrets that a provider has copied into plain text. */
  redact(text: string): string;
}

/** Groups differences into one change for each resource and kind, with secrets masked. `first` is the group's first. */
export function asChanges<D extends Difference>(
  differences: readonly D[],
  masking: Masking,
  isOutput: (difference: D) => boolean = () => false,
): (Change & { first: D })[] {
  return groupBy(differences, ({ kind, urn }) => `${kind} ${urn}`).map((group) => {
    const [first] = group;
    const shown = group.flatMap((each) => (each.leaf ? [valueChangeOf(each.leaf, masking, isOutput(each))] : []));
    const values = distinctBy(shown, ({ path }) => path);
    const paths = group.some(({ isUnnamed }) => isUnnamed) ? [] : values.map(({ path }) => path);
    return { kind: first.kind, urn: first.urn, paths, ...(values.length > 0 && { values }), first };
  });
}

/** A leaf as a report shows it, with secrets masked in its path and its values. */
export function valueChangeOf(leaf: ValueLeaf, masking: Masking, isOutput = false): ValueChange {
  const change: ValueChange = { path: redactedPath(leaf, masking) };
  if (leaf.before !== undefined) change.before = redactedValue(mask(leaf.before), masking);
  if (leaf.after !== undefined) change.after = redactedValue(mask(leaf.after), masking);
  if (isOutput) change.output = true;
  return change;
}

/**
 * The key of a map can be a secret too, and the path then ends before it. The first segment is only a property's name.
 */
function redactedPath({ path, shownPath }: ValueLeaf, { redact }: Masking): string {
  const secretKey = path.findIndex((key, index) => index > 0 && redact(String(key)) !== String(key));
  if (secretKey < 0) return shownPath;
  const pathOfMap = formatPath(path.slice(0, secretKey));
  return pathOfMap.length < shownPath.length ? pathOfMap : shownPath;
}

function redactedValue(value: Json, masking: Masking): Json {
  const { redact } = masking;
  if (typeof value === "string") return value === UNKNOWN ? UNKNOWN_MARKER : redact(value);
  if (Array.isArray(value)) return value.map((item) => redactedValue(item, masking));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [redact(key), redactedValue(item, masking)]));
}

const MAX_NAMED = 10;

export function namePaths(leaves: readonly ValueLeaf[], masking: Masking): string {
  const paths = new Set(leaves.map((leaf) => valueChangeOf(leaf, masking).path));
  return atMost(MAX_NAMED, [...paths], "path").join(", ");
}
