// Chooses the edits for the next rehearsal of `--rewrite`: those that the last one has not refuted, and new ones.
import { isDeepStrictEqual } from "node:util";
import { distinctBy, type Group, groupBy } from "../collections.js";
import type { Json } from "../json.js";
import type { ResourceNeeds } from "../rewrite/edit-uses.js";
import type { KeptResource, KeptValue } from "../rewrite/kept-values.js";
import { dotted, startsWith } from "../rewrite/sdk.js";
import { storedValuesAt } from "../rewrite/stored-inputs.js";
import type { Rewrite } from "../rules/plan.js";
import { namesInPath } from "../rules/source-operations.js";
import { isBlank } from "../state/properties.js";
import { successorsOf } from "../state/schema.js";
import { mask } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { parseUrn } from "../state/urn.js";
import { isGiven } from "./changed-value.js";
import {
  type Candidate,
  changesAt,
  type Evidence,
  editsFromRepairs,
  keyOf,
  type TypeCandidate,
  type UpgradedResource,
  upgradedResources,
  type ValueCandidate,
  valuesToKeep,
} from "./evidence.js";
import { editsForGoneInputs } from "./gone-inputs.js";
import { refutes } from "./refutation.js";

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

/** `stacks` were rehearsed with the edits of `last`. That same object comes back if they give no reason for others. */
export function chooseEdits(last: EditChoice, stacks: readonly Evidence[]): EditChoice {
  const wrong = last.candidates.filter((candidate) => stacks.some((evidence) => refutes(evidence, candidate)));
  const refuted = [...last.refuted, ...wrong.map(keyOf)];
  const isUnrefuted = (candidate: Candidate): boolean => !refuted.includes(keyOf(candidate));

  const fromRepairs = stacks.flatMap(editsFromRepairs).filter(isUnrefuted);
  const forGoneInputs = editsForGoneInputs(stacks).flatMap((edits) => edits.find(isUnrefuted) ?? []);
  const forTypes = distinctBy([...fromRepairs, ...forGoneInputs], keyOf);

  // A value that has cured its anomaly leaves no evidence behind, so it is carried over from the last choice.
  const earlierValues = last.candidates.filter((candidate) => candidate.kind === "value");
  const allValues = distinctBy([...earlierValues, ...stacks.flatMap(valuesToKeep)], keyOf);
  const values = allValues.filter((value) => isUnrefuted(value) && !isSuppliedByRename(value, forTypes));

  const candidates = [...forTypes, ...values];
  if (isDeepStrictEqual(candidates.map(keyOf), last.candidates.map(keyOf))) return last;
  return {
    candidates,
    refuted,
    rules: forTypes.map(asRule),
    needs: { kept: keptResources(values, stacks), aliased: typesWithoutAlias(forTypes, stacks) },
  };
}

/** Until an input is renamed, its new name seems to have lost a value. The rename brings the program's own expression there. */
function isSuppliedByRename({ type, path }: ValueCandidate, edits: readonly TypeCandidate[]): boolean {
  const moves = edits.filter((edit) => edit.type === type).flatMap(({ operation }) => operation.move ?? []);
  return moves.some(({ to }) => startsWith(path, namesInPath(to)));
}

function asRule({ type, operation, reason }: TypeCandidate, index: number): Rewrite {
  return { id: `evidence-${index}`, at: "0.0.0", reason, types: [type], operations: [operation], examples: [] };
}

/** The renamed types that no type of the target claims as an alias. */
function typesWithoutAlias(edits: readonly TypeCandidate[], stacks: readonly Evidence[]): string[] {
  const schema = stacks[0]?.change.schemas.target;
  const renamedTypes = edits.filter(({ operation }) => operation.renameType).map(({ type }) => type);
  return renamedTypes.filter((type) => schema && successorsOf(schema, type).length === 0);
}

interface ResourceInStack extends UpgradedResource {
  evidence: Evidence;
}

/** Every resource of a type that needs a value, since one place in the source can make several, and in several stacks. */
function keptResources(needed: readonly ValueCandidate[], stacks: readonly Evidence[]): KeptResource[] {
  const resources = stacks.flatMap((evidence) => upgradedResources(evidence).map((each) => ({ ...each, evidence })));
  return groupBy(needed, ({ type }) => type).flatMap((neededByType) => {
    const { type } = neededByType[0];
    const byPath = groupBy(neededByType, ({ path }) => dotted(path));
    const ofType = resources.filter(({ deployed }) => deployed.type === type);
    return ofType.map((resource) => ({
      type,
      name: parseUrn(resource.deployed.urn).name,
      position: positionOf(resource.deployed),
      values: byPath.flatMap((neededAtPath) => keptValuesOf(resource, neededAtPath)),
    }));
  });
}

/** The values that one resource must keep, at a path where it or others of its type need one. */
function keptValuesOf(resource: ResourceInStack, needed: Group<ValueCandidate>): KeptValue[] {
  const ofResource = needed.filter(({ urn }) => urn === resource.upgraded.urn);
  if (ofResource.length > 0) return ofResource.map(({ path, value }) => ({ path, value, isNeeded: true }));
  const { path, value: neededByOther } = needed[0];
  if (isGiven(resource.deployed.inputs, path)) return [];

  // An absent value agrees with a blank one that another resource needs.
  const ifAbsent = isBlank(neededByOther) ? neededByOther : null;
  return [{ path, value: valueToShow(resource, path) ?? ifAbsent, isNeeded: false }];
}

/** The rewriter may print this value. An anomaly's is preferred, since secrets in plain text are masked there too. */
function valueToShow({ upgraded, evidence }: ResourceInStack, path: readonly string[]): Json | undefined {
  const [change] = changesAt(evidence, upgraded.urn, path);
  if (change) return change.before;
  const [stored] = storedValuesAt(upgraded.outputs, path);
  return stored === undefined ? undefined : mask(stored);
}

/** Pulumi records a position as `project:///index.ts#12,5`. */
function positionOf({ sourcePosition = "" }: Resource): KeptResource["position"] {
  const [, file, line] = /^project:\/+(.*)#(\d+)/.exec(sourcePosition) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}
