import { type Json, type JsonObject, mapValues, objectOr, own } from "../json.js";
import { isDefaultProvider, urnOfReference } from "../state/providers.js";
import { mapTexts } from "../state/secrets.js";
import { isUrn, parseUrn, type Renames, renamed } from "../state/urn.js";
import type { ResourceRecord } from "./engine-log.js";
import { isUnset, type Leaf, leavesBetween } from "./leaves.js";

/** The fields of a record that are no options, or whose whole effect is a step of its own. All others are compared. */
const NOT_OPTIONS = new Set([
  ...["urn", "type", "custom", "id", "importID", "external", "viewOf", "aliases", "propertyDependencies"],
  ...["created", "modified", "sourcePosition", "stackTrace"],
  ...["delete", "pendingReplacement", "taint", "initErrors", "refreshBeforeUpdate", "replacementTrigger"],
]);

/** These change nothing that a later command does to the cloud, unless a preview shows it as a step. */
const HARMLESS = new Set(["parent", "customTimeouts", "replaceOnChanges", "hideDiff"]);

/** These only hold the engine back, so that more of them is harmless. */
const SAFEGUARDS = new Set(["dependencies", "ignoreChanges", "additionalSecretOutputs"]);

/** Where the options of two records differ. `aliases` gives the state's URNs their new form. */
export function optionLeaves(before: ResourceRecord, after: ResourceRecord, aliases: Renames): Leaf[] {
  if (!before.fields || !after.fields) return [];
  return leavesBetween(optionsIn(before.fields, aliases), optionsIn(after.fields, aliases)).map(withResourceName);
}

function optionsIn(fields: JsonObject, aliases: Renames): JsonObject {
  const { provider, ...others } = Object.fromEntries(Object.entries(fields).filter(([name]) => !NOT_OPTIONS.has(name)));
  const providerUrn = typeof provider === "string" && urnOfReference(provider);
  // The default provider's URN names the version.
  const options = providerUrn && !isDefaultProvider(providerUrn) ? { ...others, provider: providerUrn } : others;
  return mapValues(options, (value) => asSet(mapTexts(value, (text) => renamed(text, aliases))));
}

/** The order of an option's list means nothing. */
function asSet(value: Json): Json {
  return Array.isArray(value) ? Object.fromEntries(value.map((item) => [String(item), true])) : value;
}

/** A URN has the stack's name in it, and an allowance for a type is to hold in other stacks too. */
function withResourceName(leaf: Leaf): Leaf {
  const nameOf = (value: Json | undefined): Json | undefined =>
    typeof value === "string" && isUrn(value) ? parseUrn(value).name : value;
  const [option, item] = leaf.path;
  const isOfResource = typeof item === "string" && isUrn(item);
  const shownPath = isOfResource ? `${option}[${JSON.stringify(nameOf(item))}]` : leaf.shownPath;
  return { ...leaf, shownPath, before: nameOf(leaf.before), after: nameOf(leaf.after) };
}

/** Whether a later `up`, `refresh` or `destroy` could do something else because of this difference. */
export function isHarmfulOption(
  { path, after }: Leaf,
  records: Record<"stored" | "reference" | "planned", ResourceRecord>,
): boolean {
  const [option, item] = path.map(String) as [string, string];
  if (HARMLESS.has(option)) return false;
  if (!SAFEGUARDS.has(option)) return true;
  if (after !== undefined) return false;
  // A new SDK no longer names the outputs that it no longer has.
  if (option === "additionalSecretOutputs")
    return !records.stored.outputs || !isUnset(own(records.stored.outputs, item));
  return option !== "dependencies" || !cameWithRemovedInput(item, records.reference, records.planned);
}

/** Whether the dependency came from inputs alone that are gone, which is judged as a change of those inputs. */
function cameWithRemovedInput(urn: string, reference: ResourceRecord, planned: ResourceRecord): boolean {
  const byInput = Object.entries(objectOr(reference.fields?.propertyDependencies));
  const sources = byInput.filter(([, urns]) => Array.isArray(urns) && urns.includes(urn)).map(([name]) => name);
  return sources.length > 0 && sources.every((name) => own(planned.inputs, name) === undefined);
}
