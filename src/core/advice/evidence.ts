// The edits to the source that a rehearsal has evidence for. Each is only a candidate, which the next rehearsal tests.
import type { EngineLog } from "../gate/engine-log.js";
import { endOf, renamesOf } from "../gate/hop-findings.js";
import type { Upgrade } from "../gate/observations.js";
import type { Json } from "../json.js";
import type { Anomaly, ValueChange } from "../report.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import { startsWith } from "../rewrite/sdk.js";
import type { Operation } from "../rules/operations.js";
import { namesInPath, type SourceOperation } from "../rules/source-operations.js";
import { packageOf, packageProvidedBy } from "../state/providers.js";
import { type Resource, resourcesOf } from "../state/state.js";
import { renamed, typeOf } from "../state/urn.js";
import { examineValue, inputsInPreview, valueToKeep } from "./changed-value.js";

/** What one stack's rehearsal has shown about one provider. */
export interface Evidence extends Pick<Upgrade, "start" | "hops"> {
  change: SchemaChange;
  preview?: EngineLog;
  /** As the report has them, with secrets masked. */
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

/** Two candidates have the same key if they make the same edit. */
export function keyOf(candidate: Candidate): string {
  if (candidate.kind === "type") return JSON.stringify([candidate.type, candidate.operation]);
  return JSON.stringify([candidate.urn, candidate.path, candidate.value]);
}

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
    if (deployed.delete || packageOf(deployed.type) !== change.sdks.provider) return [];
    const upgraded = byUrn.get(renamed(deployed.urn, renames));
    return upgraded ? [{ deployed, upgraded }] : [];
  });
}

/** The values at or below a path of names that the release would change in one resource. */
export function changesAt({ anomalies }: Evidence, urn: string, path: readonly string[]): ValueChange[] {
  const ofResource = anomalies.filter((anomaly) => anomaly.urn === urn && anomaly.cause === "release");
  const values = ofResource.flatMap((anomaly) => anomaly.values ?? []);
  return values.filter((value) => startsWith(namesInPath(value.path), path));
}

/** For each input that the target gives a new default: the value that the resource has now. */
export function valuesToKeep(evidence: Evidence): ValueCandidate[] {
  const { change, preview, anomalies } = evidence;
  const changes = anomalies.filter(
    ({ kind, cause }) => (kind === "update" || kind === "replace") && cause === "release",
  );
  const deployedByUrn = new Map(upgradedResources(evidence).map(({ deployed, upgraded }) => [upgraded.urn, deployed]));

  const candidates: ValueCandidate[] = [];
  for (const { urn = "", values = [] } of changes) {
    const deployed = deployedByUrn.get(urn);
    if (!deployed) continue;
    const resource = { deployed, type: typeOf(urn), inputs: inputsInPreview(preview, urn), schemas: change.schemas };
    for (const changed of values) {
      const value = valueToKeep(examineValue(changed, resource), resource);
      if (value === undefined) continue;
      candidates.push({ kind: "value", type: deployed.type, urn, path: namesInPath(changed.path), value });
    }
  }
  return candidates;
}

/** The types that the repairs have renamed in the state, and the provider's settings that they have taken out of it. */
export function editsFromRepairs({ hops }: Evidence): TypeCandidate[] {
  const repairs = hops.flatMap(({ hop }) => hop.extra);
  return repairs.flatMap(({ types, operations }) =>
    operations.flatMap((operation) => editFromRepair(types[0] ?? "", operation) ?? []),
  );
}

function editFromRepair(type: string, { renameType, remove }: Operation): TypeCandidate | undefined {
  if (renameType) return { kind: "type", type, operation: { renameType }, reason: "The state has that type now." };
  if (!remove || !packageProvidedBy(type)) return undefined;
  const operation = { remove: { path: remove.path, in: "inputs" as const } };
  return { kind: "type", type, operation, reason: "The provider refuses it." };
}
