// Advice for an update or a replacement. It follows who made the change: the user's own edit, a component or the provider.
import { ALLOW_HINT } from "../gate/anomalies.js";
import { holdsAt, UNKNOWN_MARKER } from "../gate/leaves.js";
import { type Json, own } from "../json.js";
import type { Anomaly } from "../report.js";
import { likelyProperties } from "../rewrite/likely-successors.js";
import { aboutChange } from "../rewrite/messages.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import { spelled } from "../rewrite/spelling.js";
import type { PropertyChange, TypeComparison } from "../rewrite/type-comparison.js";
import { patternOf } from "../state/property-path.js";
import { fieldAt } from "../state/schema.js";
import type { Resource } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { atMost } from "../text.js";
import {
  belongsInProgram,
  type ChangedResource,
  type ChangedValue,
  examineValue,
  inputsInPreview,
  isGiven,
  listedDefaults,
  valueToKeep,
} from "./changed-value.js";
import type { Circumstances } from "./circumstances.js";
import { EditWording } from "./edit-wording.js";

const MAX_VALUES = 10;

export function adviseOnChange(anomaly: Anomaly, circumstances: Circumstances): Anomaly {
  const { urn = "", values = [], paths } = anomaly;
  if (paths.length === 0) {
    const hint =
      "The provider names no property, so no edit can be told. --bisect looks for a release that does not do this.";
    return { ...anomaly, hint: `${hint}\n${ALLOW_HINT}` };
  }
  const settable = values.filter(({ output, after }) => !output && after !== UNKNOWN_MARKER);
  if (settable.length === 0) return anomaly;

  const resource: ChangedResource = {
    deployed: circumstances.deployed.get(urn) ?? { urn, type: typeOf(urn) },
    type: typeOf(urn),
    inputs: inputsInPreview(circumstances.preview, urn),
    schemas: circumstances.change?.schemas,
  };
  const adviser = new ChangeAdviser(anomaly, resource, circumstances);
  const examined = settable.map((value) => examineValue(value, resource));
  const lines = new Set(examined.flatMap((value) => adviser.adviseOn(value, examined)));
  return {
    ...anomaly,
    cause: examined.every((value) => adviser.isUsersEdit(value)) ? "program" : anomaly.cause,
    hint: [...atMost(MAX_VALUES, [...lines], "value"), ALLOW_HINT].join("\n"),
  };
}

class ChangeAdviser {
  readonly #edits: EditWording;
  /** The inputs that the program was deployed with and no longer gives, and whose loss may be what causes the anomaly. */
  readonly #dropped: string[];

  constructor(
    private readonly anomaly: Anomaly,
    private readonly resource: ChangedResource,
    private readonly circumstances: Circumstances,
  ) {
    this.#edits = new EditWording(resource, circumstances);
    this.#dropped = droppedInputs(resource).filter((name) => mayCause(anomaly, name, resource));
  }

  isUsersEdit({ segments, wasGiven, targetField }: ChangedValue): boolean {
    const { inputs } = this.resource;
    if (this.#dropped.includes(String(segments[0]))) return true;
    if (wasGiven || !inputs || !isGiven(inputs, segments, targetField)) return false;
    // The user had no choice but to add an input that the target requires.
    if (targetField?.required) return false;
    // Only the bridge marks the inputs that it fills in. With other providers, a new input may be a default.
    return this.#dropped.length > 0 || listedDefaults(inputs, segments) !== undefined;
  }

  adviseOn(value: ChangedValue, siblings: readonly ChangedValue[]): string[] {
    if (this.isUsersEdit(value)) return this.#aboutUsersEdit(value);
    const compared = this.#changeInSchemas(value);
    if (compared?.change.isGone) return [this.#aboutGone(value, compared)];
    if (this.#takesPlaceOfAnother(value, siblings)) return [];

    const kept = valueToKeep(value, this.resource);
    if (compared?.change.reshaped && kept === undefined) {
      const { reason, advice } = aboutChange(compared.comparison, compared.change, this.#edits.spelling);
      return [`${reason} ${advice} If the program has that form already, the state needs a patch (see docs/plans.md).`];
    }
    return [this.#aboutKeeping(value, kept)];
  }

  /** `kept` is the value to write, if one is known. */
  #aboutKeeping(value: ChangedValue, kept: Json | undefined): string {
    const name = value.segments.findLast((segment) => typeof segment === "string");
    const cause = `${name} ${describeCause(value)}.`;
    const ignore = this.#edits.ignore(value.path);
    const write = kept === undefined ? undefined : this.#edits.write(value.segments, kept);
    if (!write && value.before === undefined && !value.wasGiven) {
      return `${cause} Write the value that the resource has in the cloud. With some providers, you can ${ignore} instead.`;
    }
    return `${cause} To keep it as it is, ${write ?? ignore}.`;
  }

  #aboutUsersEdit({ segments }: ChangedValue): string[] {
    const { provider, to, language } = this.circumstances;
    const effect = this.anomaly.kind === "replace" ? "replaces" : "updates";
    const stillWorks = this.#dropped.map((name) => {
      const standing = isDeprecated(name, this.resource) ? "is deprecated, but still works" : "still works";
      return `Your edit does this, and not the release: the program no longer gives ${spelled(name, language)}. It ${standing} in ${provider} ${to}, and changing it ${effect} the resource. Put it back.`;
    });
    const name = String(segments[0]);
    if (this.#dropped.includes(name)) return stillWorks;
    const added = `The program did not give ${spelled(name, language)} when it was deployed. Take it out for the upgrade, and deploy it afterwards.`;
    return [...stillWorks, added];
  }

  #aboutGone(value: ChangedValue, { comparison, change }: ComparedProperty): string {
    const { reason, advice } = aboutChange(comparison, change, this.#edits.spelling);
    const [heir, rival] = likelyProperties(comparison, change.name);
    const write = heir && !rival ? this.#writeUnder(heir, value) : undefined;
    if (write) return `${reason} If ${heir} is the same thing, ${write}.`;
    return `${reason} ${advice} If nothing takes its place, allow the change.`;
  }

  /** The report's value is the provider's output, which may be a digest of the input, or be masked. */
  #writeUnder(heir: string, { before, segments }: ChangedValue): string | undefined {
    const { deployed } = this.resource;
    if (before === undefined) return undefined;
    if (!holdsAt(deployed.inputs, segments, before) && !belongsInProgram(before, deployed)) return undefined;
    return this.#edits.write([...segments.slice(0, -1), heir], before);
  }

  /** Whether an input is new and required, beside one that is gone. The advice for the one that is gone covers both. */
  #takesPlaceOfAnother({ oldField, targetField }: ChangedValue, siblings: readonly ChangedValue[]): boolean {
    const isNewlyRequired = this.resource.schemas?.old && !oldField && targetField?.required;
    return Boolean(isNewlyRequired) && siblings.some((sibling) => !sibling.targetField);
  }

  #changeInSchemas(value: ChangedValue): ComparedProperty | undefined {
    const { change } = this.circumstances;
    if (!change || !value.oldField) return undefined;
    return compareAt(change, this.resource.deployed, value);
  }
}

interface ComparedProperty {
  comparison: TypeComparison;
  change: PropertyChange;
}

/** What the target does with the innermost property on the value's path that the old schema describes. */
function compareAt(
  schemas: SchemaChange,
  { type }: Resource,
  { segments }: ChangedValue,
): ComparedProperty | undefined {
  let comparison = schemas.inputsOf(type);
  let found: ComparedProperty | undefined;
  for (const name of segments.filter((segment) => typeof segment === "string")) {
    if (!comparison?.knows(name)) break;
    found = { comparison, change: comparison.changeOf(name) };
    comparison = found.change.isGone || found.change.isMap ? undefined : found.change.inner;
  }
  return found;
}

/** The inputs that the program was deployed with and no longer gives, although the target still takes them. */
function droppedInputs({ deployed, type, inputs, schemas }: ChangedResource): string[] {
  const fields = own(schemas?.target.resources, type)?.inputs;
  if (!inputs || !fields) return [];
  const oldFields = own(schemas?.old?.resources, deployed.type)?.inputs;
  return Object.keys(fields).filter(
    (name) => isGiven(deployed.inputs, [name], own(oldFields, name)) && !isGiven(inputs, [name]),
  );
}

/**
 * A dropped input that the anomaly does not name is most often another pending edit. A deprecated one is the exception: the
 * provider may go on computing it, and name only the successor that the user has written in its place.
 */
function mayCause({ paths }: Anomaly, dropped: string, resource: ChangedResource): boolean {
  return paths.some((path) => patternOf(path)[0] === dropped) || isDeprecated(dropped, resource);
}

function isDeprecated(input: string, { schemas, type }: ChangedResource): boolean {
  return schemas !== undefined && fieldAt(schemas.target, type, "inputs", [input])?.deprecation !== undefined;
}

function describeCause({ wasGiven, after }: ChangedValue): string {
  if (wasGiven) return "is read differently by this release";
  return after === undefined ? "is no longer kept unless the program gives it" : "has a new default";
}
