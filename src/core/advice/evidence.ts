// The edits to the source that a rehearsal has evidence for. Each is only a candidate, which the next rehearsal tests.
import { groupBy } from "../collections.js";
import type { EngineLog } from "../gate/engine-log.js";
import { endOf, renamesOf } from "../gate/hop-findings.js";
import { isSameValue } from "../gate/leaves.js";
import type { Upgrade } from "../gate/observations.js";
import { type Json, own } from "../json.js";
import type { Anomaly } from "../report.js";
import { areAlike, namedInDeprecation } from "../rewrite/likely-successors.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import { objectsIn, type StoredObject, storedValuesAt } from "../rewrite/stored-inputs.js";
import type { PropertyChange } from "../rewrite/type-comparison.js";
import { namesInPath, type SourceOperation } from "../rules/source-operations.js";
import { isBlank } from "../state/properties.js";
import { formatPath } from "../state/property-path.js";
import { packageOf, packageProvidedBy } from "../state/providers.js";
import { hasProperty } from "../state/schema.js";
import { type Resource, resourcesOf } from "../state/state.js";
import { renamed, typeOf } from "../state/urn.js";
import { examineValue, inputsInPreview, valueToKeep } from "./changed-value.js";

/** What one stack's rehearsal has shown about one provider. */
export interface Evidence extends Pick<Upgrade, "start" | "hops"> {
  change: SchemaChange;
  preview?: EngineLog;
  anomalies: readonly Anomaly[];
}

/** An edit to every resource of a type. */
export interface TypeCandidate {
  kind: "type";
  /** The old version's token. */
  type: string;
  operation: SourceOperation;
  reason: string;
}

/** A value to write for one resource. */
export interface ValueCandidate {
  kind: "value";
  type: string;
  /** As the resource is named after the upgrade. */
  urn: string;
  path: string[];
  value: Json;
}

export type Candidate = TypeCandidate | ValueCandidate;

/** A resource of the provider, before the upgrade and after the hops that were made. */
export interface UpgradedResource {
  deployed: Resource;
  upgraded: Resource;
}

export function upgradedResources({ start, hops, change }: Evidence): UpgradedResource[] {
  const renames = renamesOf(hops);
  const live = resourcesOf(endOf({ start, hops })).filter((resource) => !resource.delete);
  const byUrn = new Map(live.map((resource) => [resource.urn, resource]));
  return resourcesOf(start).flatMap((deployed) => {
    const upgraded = byUrn.get(renamed(deployed.urn, renames));
    return upgraded && !deployed.delete && packageOf(deployed.type) === change.sdks.provider
      ? { deployed, upgraded }
      : [];
  });
}

/** For each input that the target gives a new default: the value that the resource has now. */
export function valuesToKeep(evidence: Evidence): ValueCandidate[] {
  const { change, preview, anomalies } = evidence;
  const changes = anomalies.filter(
    ({ kind, cause }) => (kind === "update" || kind === "replace") && cause === "release",
  );
  const byUrn = new Map(upgradedResources(evidence).map(({ deployed, upgraded }) => [upgraded.urn, deployed]));
  return changes.flatMap(({ urn = "", values = [] }) => {
    const deployed = byUrn.get(urn);
    if (!deployed) return [];
    const resource = { deployed, type: typeOf(urn), inputs: inputsInPreview(preview, urn), schemas: change.schemas };
    return values.flatMap((changed): ValueCandidate[] => {
      const value = valueToKeep(examineValue(changed, resource), resource);
      return value === undefined
        ? []
        : [{ kind: "value", type: deployed.type, urn, path: namesInPath(changed.path), value }];
    });
  });
}

/** The types that the repairs have renamed in the state, and the provider's settings that they have taken out of it. */
export function editsFromRepairs({ hops }: Evidence): TypeCandidate[] {
  const repairs = hops.flatMap(({ hop }) => hop.extra);
  return repairs.flatMap(({ types: [type = ""], operations }) =>
    operations.flatMap(({ renameType, remove }): TypeCandidate[] => {
      if (renameType)
        return [{ kind: "type", type, operation: { renameType }, reason: "The state has that type now." }];
      if (!remove || !packageProvidedBy(type)) return [];
      const operation = { remove: { path: remove.path, in: "inputs" as const } };
      return [{ kind: "type", type, operation, reason: "The provider refuses it." }];
    }),
  );
}

/**
 * For each input that is gone, the edits that could do without it, the likeliest first. An edit holds for a whole type, so
 * every resource that gives the input, in every stack, must bear it out.
 */
export function editsForGoneInputs(stacks: readonly Evidence[]): TypeCandidate[][] {
  const perResource = stacks.flatMap((evidence) =>
    upgradedResources(evidence).flatMap((resource) => goneInputsOf(resource, evidence.change)),
  );
  return groupBy(perResource, ({ input }) => input).map(([first, ...others]) => {
    const isBorneOut = (candidate: TypeCandidate): boolean =>
      others.every(({ options }) => options.some((option) => keyOf(option) === keyOf(candidate)));
    return first.options.filter(isBorneOut);
  });
}

export function keyOf(candidate: Candidate): string {
  if (candidate.kind === "type") return JSON.stringify([candidate.type, candidate.operation]);
  return JSON.stringify([candidate.urn, candidate.path, candidate.value]);
}

function goneInputsOf(resource: UpgradedResource, change: SchemaChange): { input: string; options: TypeCandidate[] }[] {
  const { type } = resource.deployed;
  const inputs = change.inputsOf(type);
  return (inputs ? objectsIn(resource.deployed, inputs) : []).flatMap((object) => {
    const { comparison, given, targetPath } = object;
    // A plan's explanation is there because the edit that suggests itself would be wrong.
    const isOpen = ({ isGone, explanation }: PropertyChange): boolean => isGone && explanation === undefined;
    const gone = Object.keys(given).filter((name) => comparison.knows(name) && isOpen(comparison.changeOf(name)));
    return gone.map((name) => ({
      input: JSON.stringify([type, targetPath, name]),
      options: optionsFor(name, object, resource, change).map((edit) => ({ ...edit, kind: "type" as const, type })),
    }));
  });
}

const SAYS_IGNORED = /\b(is|be|now) ignored\b|\bno (longer has any |longer has an )?effect\b|\b(not|no longer) used\b/i;

function optionsFor(
  name: string,
  { comparison, given, targetPath }: StoredObject,
  { deployed, upgraded }: UpgradedResource,
  { schemas }: SchemaChange,
): Pick<TypeCandidate, "operation" | "reason">[] {
  const value = own(given, name);
  const pathTo = (property: string): string => formatPath([...targetPath, property]);
  const holdsValue = ({ outputs }: Resource, property: string): boolean =>
    storedValuesAt(outputs, [...targetPath, property]).some((stored) => isSameValue(stored, value));
  const move = (to: string): SourceOperation => ({ move: { from: pathTo(name), to: pathTo(to), in: "inputs" } });
  const remove: SourceOperation = { remove: { path: pathTo(name), in: "inputs" } };

  const vacant = Object.keys(comparison.target ?? {}).filter((other) => own(given, other) === undefined);
  const named = namedInDeprecation(comparison, name).filter((other) => vacant.includes(other));
  // Two flags agree by chance half of the time.
  const isTelling = (other: string): boolean =>
    (typeof value !== "boolean" && !isBlank(value)) || areAlike(name, other) || named.includes(other);
  const movedTo = vacant.filter(
    (other) => holdsValue(upgraded, other) && !holdsValue(deployed, other) && isTelling(other),
  );
  const isOutput = hasProperty(schemas.target, upgraded.type, "outputs", [...targetPath, name]);

  const options: Pick<TypeCandidate, "operation" | "reason">[] = [];
  const [heir, rival] = movedTo;
  if (heir && !rival) options.push({ operation: move(heir), reason: "The provider has moved its value there." });
  if (isOutput && holdsValue(upgraded, name)) {
    options.push({ operation: remove, reason: "The provider now computes it, with the same value." });
  }
  if (SAYS_IGNORED.test(own(comparison.old, name)?.deprecation ?? "")) {
    options.push({ operation: remove, reason: "The old version says that it is ignored." });
  }
  const [successor, otherSuccessor] = named;
  if (successor && !otherSuccessor) {
    options.push({ operation: move(successor), reason: "The old version names it as the successor." });
  }
  return options;
}
