import { type Json, type JsonObject, mapValues, objectOr, own } from "../json.js";
import { isDefaultProvider, urnOfReference } from "../state/providers.js";
import { mapTexts } from "../state/secrets.js";
import { isUrn, parseUrn, type Renames, renamed } from "../state/urn.js";
import type { ResourceRecord } from "./engine-log.js";
import { isUnset, leavesBetween, type ValueLeaf } from "./leaves.js";

/** The fields of a record that are not options, or whose whole effect shows as a step. All others are compared. */
const NOT_OPTIONS = new Set([
  ...["urn", "type", "custom", "id", "importID", "external", "viewOf", "aliases", "propertyDependencies"],
  ...["created", "modified", "sourcePosition", "stackTrace"],
  ...["delete", "pendingReplacement", "taint", "initErrors", "refreshBeforeUpdate", "replacementTrigger"],
]);

/** These options change nothing that a later command does to the cloud, unless a preview shows it as a step. */
const HARMLESS = new Set(["parent", "customTimeouts", "replaceOnChanges", "hideDiff"]);

/** These options are lists that only restrain the engine, so adding an item is harmless and removing one is not. */
const SAFEGUARDS = new Set(["dependencies", "ignoreChanges", "additionalSecretOutputs"]);

/** Where the options of two records differ. `aliases` gives the state's URNs their new form. */
export function optionLeaves(before: ResourceRecord, after: ResourceRecord, aliases: Renames): ValueLeaf[] {
  if (!before.fields || !after.fields) return [];
  return leavesBetween(optionsIn(before.fields, aliases), optionsIn(after.fields, aliases)).map(withResourceName);
}

function optionsIn(fields: JsonObject, aliases: Renames): JsonObject {
  const entries = Object.entries(fields).filter(([name]) => !NOT_OPTIONS.has(name));
  const { provider, ...options } = Object.fromEntries(entries);
  const providerUrn = typeof provider === "string" ? urnOfReference(provider) : undefined;
  // A default provider is not compared, because its URN contains the version and so changes with every upgrade.
  if (providerUrn && !isDefaultProvider(providerUrn)) options.provider = providerUrn;
  return mapValues(options, (value) => asSet(mapTexts(value, (text) => renamed(text, aliases))));
}

/** Turns a list into an object with its items as keys, because the order of an option's list means nothing. */
function asSet(value: Json): Json {
  return Array.isArray(value) ? Object.fromEntries(value.map((item) => [String(item), true])) : value;
}

/** Shows a resource by its name. Its URN contains the stack's name, which would tie an allowance to one stack. */
function withResourceName(leaf: ValueLeaf): ValueLeaf {
  const nameOf = (value: Json | undefined): Json | undefined =>
    typeof value === "string" && isUrn(value) ? parseUrn(value).name : value;
  const [option, item] = leaf.path;
  const isOfResource = typeof item === "string" && isUrn(item);
  const shownPath = isOfResource ? `${option}[${JSON.stringify(nameOf(item))}]` : leaf.shownPath;
  return { ...leaf, shownPath, before: nameOf(leaf.before), after: nameOf(leaf.after) };
}

/** Whether a later `up`, `refresh` or `destroy` could do something else because of this difference. */
export function isHarmfulOption(
  { path, after }: ValueLeaf,
  records: Record<"stored" | "reference" | "planned", ResourceRecord>,
): boolean {
  const [option, item] = path.map(String) as [string, string];
  if (HARMLESS.has(option)) return false;
  if (!SAFEGUARDS.has(option)) return true;
  const isRemoved = after === undefined;
  if (!isRemoved) return false;
  if (option === "additionalSecretOutputs") {
    // A new SDK stops listing an output that it no longer has. That is harmless if the state has no value for it.
    const { outputs } = records.stored;
    return !outputs || !isUnset(own(outputs, item));
  }
  if (option === "dependencies") return !cameWithRemovedInput(item, records.reference, records.planned);
  return true;
}

/**
 * Whether the dependency came only from inputs that are gone now. The removal of those inputs is judged in its place.
 */
function cameWithRemovedInput(urn: string, reference: ResourceRecord, planned: ResourceRecord): boolean {
  const byInput = Object.entries(objectOr(reference.fields?.propertyDependencies));
  const sources = byInput.filter(([, urns]) => Array.isArray(urns) && urns.includes(urn)).map(([name]) => name);
  return sources.length > 0 && sources.every((name) => own(planned.inputs, name) === undefined);
}
