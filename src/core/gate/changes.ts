import { distinctBy, groupBy } from "../collections.js";
import { isObject, type Json, own } from "../json.js";
import type { Change, ChangeKind, Notice, ValueChange } from "../report.js";
import { formatPath } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy } from "../state/providers.js";
import { mask } from "../state/secrets.js";
import { atMost } from "../text.js";
import type { EngineLog, Properties, Step } from "./engine-log.js";
import { isBookkeeping, isSameValue, isUnknown, type Leaf, leavesOf, UNKNOWN } from "./leaves.js";
import { changedOutputsIn, outputsWithEmptyAdditions } from "./stack-outputs.js";

/** The least that can be judged: one operation on one resource, for one leaf. */
export interface Difference {
  kind: ChangeKind;
  urn: string;
  /** Absent for what concerns the whole resource. */
  leaf?: Leaf;
  /** The resource as the state has it, for what a preview shows. */
  old?: Properties;
  /** The step names no property, so the leaf is only what tells it from another such step. */
  isUnnamed?: boolean;
  /** An update that a replacement brings with it, without being its cause. */
  comesWithReplace?: boolean;
  /** No step shows it: it is where two plans differ, and the leaf's `before` is what the other plan has. */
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

export function unknownSteps({ steps }: EngineLog): Step[] {
  return steps.filter(({ op }) => !HARMLESS.includes(op) && !HARMFUL.includes(op));
}

/** What the next `up` would do, as a preview shows it. */
export function differencesIn({ steps, stackOutputs }: EngineLog): Difference[] {
  const replaced = new Set(steps.filter(({ op }) => op === "replace").map(({ urn }) => urn));
  return [
    ...steps.flatMap((step) => {
      const kind = isDefaultProvider(step.urn) ? undefined : kindOf(step, replaced.has(step.urn));
      return kind ? differencesOf(step, kind).map((each) => ({ ...each, old: step.old })) : [];
    }),
    ...changedOutputsIn(stackOutputs).map((leaf): Difference => ({ kind: "output", urn: stackOutputs.urn, leaf })),
  ];
}

function kindOf({ op, type, paths }: Step, isReplaced: boolean): ChangeKind | undefined {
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

function differencesOf(step: Step, kind: ChangeKind): Difference[] {
  const { urn, paths, causes } = step;
  if (kind === "create" || kind === "delete") return [{ kind, urn }];
  if (paths.length === 0)
    return [{ kind, urn }, ...leavesOf(step, editedInputs(step)).map((leaf) => ({ kind, urn, leaf, isUnnamed: true }))];

  const others = paths.filter((path) => !causes.includes(path));
  const forcing = leavesOf(step, causes);
  const updated = leavesOf(step, others);
  // An output that is merely computed anew follows from the other changes.
  const telling = updated.filter(({ isInput, after }) => isInput || !isUnknown(after));
  return [
    ...forcing.map((leaf): Difference => ({ kind, urn, leaf })),
    ...(telling.length + forcing.length > 0 ? telling : updated).map(
      (leaf): Difference => ({ kind: "update", urn, leaf, comesWithReplace: kind === "replace" }),
    ),
  ];
}

function editedInputs({ old, new: next }: Step): string[] {
  return Object.keys({ ...old.inputs, ...next.inputs }).filter(
    (name) => !isBookkeeping(name) && !isSameValue(own(old.inputs, name), own(next.inputs, name)),
  );
}

/** How the gate's findings are shown. */
export interface Masking {
  /** Masks the secrets that a provider has copied into plain text. */
  redact(text: string): string;
}

/** The differences of each resource and operation as one change, with nothing secret in it. */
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

export function valueChangeOf(
  { path, shownPath, before, after }: Leaf,
  { redact }: Masking,
  output = false,
): ValueChange {
  const shown = (value: Json): Json => {
    if (typeof value === "string") return value === UNKNOWN ? "[unknown]" : redact(value);
    if (Array.isArray(value)) return value.map(shown);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [redact(key), shown(item)]))
      : value;
  };
  // The key of a map can be a secret too. The first is the name of a property.
  const secretKey = path.findIndex((key, index) => index > 0 && redact(String(key)) !== String(key));
  const above = secretKey > 0 && formatPath(path.slice(0, secretKey));
  return {
    path: above && above.length < shownPath.length ? above : shownPath,
    ...(before !== undefined && { before: shown(mask(before)) }),
    ...(after !== undefined && { after: shown(mask(after)) }),
    ...(output && { output }),
  };
}

/** The steps that are worth a word but change nothing in the cloud, and what the preview could not show. */
export function noticesIn({ steps, stackOutputs }: EngineLog): Notice[] {
  const notices = steps.flatMap(({ op, urn, type, paths }): Notice[] => {
    if (op === "import" && paths.length === 0)
      return [{ kind: "import", urn, message: "The next `up` imports this resource as it is." }];
    if (op !== "update" || !packageProvidedBy(type)) return [];
    const which = paths.length > 0 ? ` (${paths.join(", ")})` : "";
    return [{ kind: "provider", urn, message: `The next \`up\` records new settings for this provider${which}.` }];
  });
  const { urn, unverified } = stackOutputs;
  for (const name of outputsWithEmptyAdditions(stackOutputs))
    notices.push({
      kind: "recorded",
      urn,
      message: `The next \`up\` adds only empty values to the stack output ${name}.`,
    });
  if (unverified.length > 0) {
    const message = `Not checked: whether these secret stack outputs change: ${unverified.join(", ")}.`;
    notices.push({ kind: "not-checked", urn, message });
  }
  return notices;
}

const MAX_NAMED = 10;

export function namePaths(leaves: readonly Leaf[], masking: Masking): string {
  const paths = new Set(leaves.map((leaf) => valueChangeOf(leaf, masking).path));
  return atMost(MAX_NAMED, [...paths], "path").join(", ");
}
