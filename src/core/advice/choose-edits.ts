// Which candidates the next rehearsal of `--rewrite` is to have: those that the last one has not refuted, and new ones.
import { isDeepStrictEqual } from "node:util";
import { distinctBy, groupBy } from "../collections.js";
import { isSameValue } from "../gate/leaves.js";
import type { Anomaly } from "../report.js";
import type { ResourceNeeds } from "../rewrite/edit-uses.js";
import type { KeptResource, KeptValue } from "../rewrite/kept-values.js";
import { dotted, lastOf, startsWith } from "../rewrite/sdk.js";
import { storedValuesAt } from "../rewrite/stored-inputs.js";
import type { Rewrite } from "../rules/plan.js";
import { namesInPath } from "../rules/source-operations.js";
import { isBlank } from "../state/properties.js";
import { successorsOf } from "../state/schema.js";
import { mask } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { parseUrn } from "../state/urn.js";
import { mentions } from "../text.js";
import { inputsInPreview, isGiven } from "./changed-value.js";
import {
  type Candidate,
  type Evidence,
  editsForGoneInputs,
  editsFromRepairs,
  keyOf,
  type TypeCandidate,
  type UpgradedResource,
  upgradedResources,
  type ValueCandidate,
  valuesToKeep,
} from "./evidence.js";

/** The edits of one provider's bump that are on trial. */
export interface EditChoice {
  candidates: readonly Candidate[];
  /** The keys of the candidates that a rehearsal has shown to be wrong. */
  refuted: readonly string[];
  /** The candidates, as the rewriter takes them. */
  rules: Rewrite[];
  needs: ResourceNeeds;
}

export const NO_CHOICE: EditChoice = { candidates: [], refuted: [], rules: [], needs: { kept: [], aliased: [] } };

/** `stacks` were rehearsed with `last`. The same choice comes back if they give no reason for another. */
export function chooseEdits(last: EditChoice, stacks: readonly Evidence[]): EditChoice {
  const wrong = last.candidates.filter((candidate) => stacks.some((evidence) => refutes(evidence, candidate)));
  const refuted = [...last.refuted, ...wrong.map(keyOf)];
  const stands = (candidate: Candidate): boolean => !refuted.includes(keyOf(candidate));

  const earlierValues = last.candidates.filter(({ kind }) => kind === "value");
  const proposed = [
    ...stacks.flatMap(editsFromRepairs),
    ...editsForGoneInputs(stacks).flatMap((options) => options.find(stands) ?? []),
    ...earlierValues,
    ...stacks.flatMap(valuesToKeep),
  ];
  const candidates = distinctBy(proposed.filter(stands), keyOf);
  if (isDeepStrictEqual(candidates.map(keyOf), last.candidates.map(keyOf))) return last;

  const forTypes = candidates.filter((candidate) => candidate.kind === "type");
  const values = candidates.filter((candidate) => candidate.kind === "value");
  return {
    candidates,
    refuted,
    rules: forTypes.map(asRule),
    needs: { kept: keptResources(values, stacks), aliased: typesWithoutAlias(forTypes, stacks) },
  };
}

function refutes(evidence: Evidence, candidate: Candidate): boolean {
  if (candidate.kind === "value") {
    // If the preview has another value, the edit was not made, and nothing is known of it.
    return changesAt(evidence.anomalies, candidate.urn, candidate.path).some(({ after }) =>
      isSameValue(after, candidate.value),
    );
  }
  const { move, remove } = candidate.operation;
  const written = move?.to ?? remove?.path;
  if (!written) return false;
  const path = namesInPath(written);
  const { preview, anomalies } = evidence;
  const resources = upgradedResources(evidence).filter(({ deployed }) => deployed.type === candidate.type);
  const isRefused = move && preview?.errors.some(({ message }) => mentions(message, lastOf(path)));
  const isChanged = resources.some(({ upgraded }) => changesAt(anomalies, upgraded.urn, path).length > 0);
  return (
    Boolean(isRefused) || isChanged || resources.some((resource) => move && hasGoneMissing(resource, move, evidence))
  );
}

function changesAt(
  anomalies: readonly Anomaly[],
  urn: string,
  path: readonly string[],
): NonNullable<Anomaly["values"]> {
  return anomalies
    .filter((anomaly) => anomaly.urn === urn && anomaly.cause === "release")
    .flatMap(({ values = [] }) => values)
    .filter((value) => startsWith(namesInPath(value.path), path));
}

/** SDKs drop what they do not know, so a clean preview does not show that a renamed input has reached the provider. */
function hasGoneMissing(
  { deployed, upgraded }: UpgradedResource,
  { from, to }: { from: string; to: string },
  { preview }: Evidence,
): boolean {
  const inputs = inputsInPreview(preview, upgraded.urn);
  const wasGiven = storedValuesAt(deployed.inputs, namesInPath(from)).length > 0;
  return inputs !== undefined && wasGiven && storedValuesAt(inputs, namesInPath(to)).length === 0;
}

function asRule({ type, operation, reason }: TypeCandidate, index: number): Rewrite {
  return { id: `evidence-${index}`, at: "0.0.0", reason, types: [type], operations: [operation], examples: [] };
}

function typesWithoutAlias(candidates: readonly TypeCandidate[], [first]: readonly Evidence[]): string[] {
  const renamedTypes = candidates.filter(({ operation }) => operation.renameType).map(({ type }) => type);
  return renamedTypes.filter((type) => first && successorsOf(first.change.schemas.target, type).length === 0);
}

/** Every resource of a type that needs a value, since one place in the source can make several, and in several stacks. */
function keptResources(needed: readonly ValueCandidate[], stacks: readonly Evidence[]): KeptResource[] {
  const resources = stacks.flatMap(upgradedResources);
  return groupBy(needed, ({ type }) => type).flatMap((ofType) => {
    const [{ type }] = ofType;
    const byPath = groupBy(ofType, ({ path }) => dotted(path));
    return resources
      .filter(({ deployed }) => deployed.type === type)
      .map((resource) => ({
        type,
        name: parseUrn(resource.deployed.urn).name,
        position: positionOf(resource.deployed),
        values: byPath.flatMap((atPath) => keptValuesOf(resource, atPath)),
      }));
  });
}

function keptValuesOf({ deployed, upgraded }: UpgradedResource, atPath: readonly ValueCandidate[]): KeptValue[] {
  const ownNeeds = atPath.filter(({ urn }) => urn === upgraded.urn);
  if (ownNeeds.length > 0) return ownNeeds.map(({ path, value }) => ({ path, value, isNeeded: true }));
  const [other] = atPath;
  if (!other || isGiven(deployed.inputs, other.path)) return [];
  const { path } = other;
  const [stored = isBlank(other.value) ? other.value : null] = storedValuesAt(upgraded.outputs, path);
  return [{ path, value: mask(stored), isNeeded: false }];
}

function positionOf({ sourcePosition = "" }: Resource): KeptResource["position"] {
  const [, file, line] = /^project:\/+(.*)#(\d+)/.exec(sourcePosition) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}
