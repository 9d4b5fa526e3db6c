import { groupBy } from "../collections.js";
import { type Json, mapValues } from "../json.js";
import { isDefaultProvider } from "../state/providers.js";
import { mapTexts } from "../state/secrets.js";
import { parseUrn, type Renames, renamed, typeOf } from "../state/urn.js";
import type { EngineLog, EngineStep, ResourceRecord } from "./engine-log.js";
import { leavesBetween } from "./leaves.js";

/** All that a preview says of one resource, which may take several steps. */
export interface PlannedResource extends EngineStep {
  op: "same" | "create" | "update" | "replace" | "delete";
  /** For a replacement: the old resource is deleted before the new one is created. */
  deletesFirst: boolean;
}

/** Of a resource's steps, the one that comes first here says what is planned for it. A read plans nothing. */
const MEANINGS: readonly [op: string, meaning: PlannedResource["op"]][] = [
  ["replace", "replace"],
  ["create-replacement", "create"],
  ["create", "create"],
  ["update", "update"],
  ["import", "same"],
  ["same", "same"],
  ["delete", "delete"],
];

/** The plan for each resource, by its URN. */
export function plannedIn({ steps }: EngineLog): Map<string, PlannedResource> {
  const resources = groupBy(steps, ({ urn }) => urn).flatMap((group) => combineSteps(group) ?? []);
  return new Map(resources.map((resource) => [resource.urn, resource]));
}

function combineSteps(steps: readonly EngineStep[]): PlannedResource | undefined {
  for (const [op, meaning] of MEANINGS) {
    const step = steps.find((each) => each.op === op);
    if (step) return { ...step, op: meaning, deletesFirst: meaning === "replace" && deletesBeforeCreating(steps) };
  }
  return undefined;
}

function deletesBeforeCreating(steps: readonly EngineStep[]): boolean {
  const ops = steps.map(({ op }) => op);
  return ops.slice(0, ops.lastIndexOf("create-replacement")).includes("delete-replaced");
}

/** The stack's root resource counts as a component too. */
export function isComponent({ new: next }: EngineStep): boolean {
  return next.fields?.custom === false;
}

/** The resources for which this operation is planned, apart from default providers. */
export function plannedAs(op: PlannedResource["op"], log: EngineLog): PlannedResource[] {
  return [...plannedIn(log).values()].filter((each) => each.op === op && !isDefaultProvider(each.urn));
}

/** For each resource that the program has given an alias, maps the URN in the state to the one that it will get. */
export function aliasesIn({ steps }: EngineLog): Renames {
  const aliases = new Map<string, string>();
  for (const { urn, old } of steps) {
    if (old.urn && old.urn !== urn) aliases.set(old.urn, urn);
  }
  return aliases;
}

/** The log with other URNs for its resources, also where an option names them. */
export function withUrns(log: EngineLog, renames: Renames): EngineLog {
  if (renames.size === 0) return log;
  const rename = (urn: string): string => renamed(urn, renames);
  const renameInFields = <R extends ResourceRecord>(record: R): R => ({
    ...record,
    fields: record.fields && mapValues(record.fields, (value: Json) => mapTexts(value, rename)),
  });
  const steps = log.steps.map((step) => ({
    ...step,
    urn: rename(step.urn),
    old: { ...renameInFields(step.old), urn: step.old.urn && rename(step.old.urn) },
    new: renameInFields(step.new),
  }));
  return { ...log, steps };
}

/**
 * Gives the resources of a baseline the URNs that they have in the preview on the target. The URNs differ by the
 * patches' `renames`, by aliases that only one of the two programs gives, and in the version of default providers.
 */
export function inTermsOf(target: EngineLog, baseline: EngineLog, renames: Renames): EngineLog {
  const aliases = aliasesIn(target);
  const inTarget = plannedIn(target);
  const inBaseline = plannedIn(baseline);
  const newProviders = [...inTarget.keys()].filter((urn) => isDefaultProvider(urn) && !inBaseline.has(urn));
  const urnOnTarget = ({ urn, op, old }: EngineStep): string => {
    if (isDefaultProvider(urn)) {
      if (inTarget.has(urn)) return urn;
      return newProviders.find((each) => typeOf(each) === typeOf(urn)) ?? urn;
    }
    if (op === "create") return urn;
    const afterPatches = renamed(old.urn ?? urn, renames);
    return renamed(afterPatches, aliases);
  };
  const pairs = baseline.steps.map((step): [string, string] => [step.urn, urnOnTarget(step)]);
  return withUrns(baseline, new Map(pairs.filter(([from, to]) => from !== to)));
}

/**
 * Pairs resources whose names differ. Each one gets the most similar of `others` that is still unpaired, and that has
 * the same type and the same types of ancestors.
 */
export function pairByLikeness(resources: readonly PlannedResource[], others: readonly PlannedResource[]): Renames {
  const unpaired = new Set(others);
  const pairs = new Map<string, string>();
  for (const resource of resources) {
    const { qualifiedType } = parseUrn(resource.urn);
    const candidates = [...unpaired].filter(({ urn }) => parseUrn(urn).qualifiedType === qualifiedType);
    const [closest] = candidates.sort((a, b) => countDifferences(resource, a) - countDifferences(resource, b));
    if (!closest) continue;
    unpaired.delete(closest);
    pairs.set(resource.urn, closest.urn);
  }
  return pairs;
}

/** The number of input values in which two resources differ. A different parent counts as one more. */
function countDifferences(first: PlannedResource, second: PlannedResource): number {
  const a = latestRecordOf(first);
  const b = latestRecordOf(second);
  const inParent = a.fields?.parent === b.fields?.parent ? 0 : 1;
  return leavesBetween(a.inputs, b.inputs).length + inParent;
}

function latestRecordOf(resource: PlannedResource): ResourceRecord {
  return resource.op === "delete" ? resource.old : resource.new;
}

/** Pairs the resources that only the first preview creates with those that only the second does. */
export function pairCreates(first: EngineLog, second: EngineLog): Renames {
  const onlyIn = (log: EngineLog, other: EngineLog): PlannedResource[] => {
    const shared = new Set(other.steps.map(({ urn }) => urn));
    return plannedAs("create", log).filter(({ urn }) => !shared.has(urn));
  };
  return pairByLikeness(onlyIn(first, second), onlyIn(second, first));
}
