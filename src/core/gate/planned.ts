import { groupBy } from "../collections.js";
import { type Json, mapValues } from "../json.js";
import { isDefaultProvider } from "../state/providers.js";
import { mapTexts } from "../state/secrets.js";
import { parseUrn, type Renames, renamed, typeOf } from "../state/urn.js";
import type { EngineLog, ResourceRecord, Step } from "./engine-log.js";
import { leavesBetween } from "./leaves.js";

/** All that a preview says of one resource, which may take several steps. */
export interface Planned extends Step {
  op: "same" | "create" | "update" | "replace" | "delete";
  /** For a replacement: the old resource goes before the new one is there. */
  deletesFirst: boolean;
}

/** The step that speaks for a resource is the first of these that it has. Reads plan nothing. */
const MEANINGS: readonly [op: string, meaning: Planned["op"]][] = [
  ["replace", "replace"],
  ["create-replacement", "create"],
  ["create", "create"],
  ["update", "update"],
  ["import", "same"],
  ["same", "same"],
  ["delete", "delete"],
];

export function plannedIn({ steps }: EngineLog): Map<string, Planned> {
  const entries = groupBy(steps, ({ urn }) => urn).flatMap((group): [string, Planned][] => {
    const ops = group.map(({ op }) => op);
    const [op, meaning] = MEANINGS.find(([each]) => ops.includes(each)) ?? [];
    const step = group.find((each) => each.op === op);
    if (!step || !meaning) return [];
    const deletesFirst = ops.slice(0, ops.lastIndexOf("create-replacement")).includes("delete-replaced");
    return [[step.urn, { ...step, op: meaning, deletesFirst: meaning === "replace" && deletesFirst }]];
  });
  return new Map(entries);
}

/** The stack itself is one too. */
export function isComponent({ new: next }: Step): boolean {
  return next.fields?.custom === false;
}

export function plannedAs(op: Planned["op"], log: EngineLog): Planned[] {
  return [...plannedIn(log).values()].filter((each) => each.op === op && !isDefaultProvider(each.urn));
}

/** The URN under which the state has each resource that the program has given an alias, to the one it will get. */
export function aliasesIn({ steps }: EngineLog): Renames {
  return new Map(steps.flatMap(({ urn, old }) => (old.urn && old.urn !== urn ? [[old.urn, urn] as const] : [])));
}

/** The log with other URNs for its resources, also where an option names them. */
export function withUrns(log: EngineLog, renames: Renames): EngineLog {
  if (renames.size === 0) return log;
  const inFields = <R extends ResourceRecord>(record: R): R => ({
    ...record,
    fields:
      record.fields && mapValues(record.fields, (value: Json) => mapTexts(value, (text) => renamed(text, renames))),
  });
  const steps = log.steps.map((step) => ({
    ...step,
    urn: renamed(step.urn, renames),
    old: { ...inFields(step.old), urn: step.old.urn && renamed(step.old.urn, renames) },
    new: inFields(step.new),
  }));
  return { ...log, steps };
}

/**
 * A preview of the old version, under the URNs that the one on the target has for the same resources. Those differ
 * by the patches' `renames`, by aliases that only one of the two programs gives, and for default providers.
 */
export function inTermsOf(target: EngineLog, baseline: EngineLog, renames: Renames): EngineLog {
  const aliases = aliasesIn(target);
  const [inTarget, inBaseline] = [plannedIn(target), plannedIn(baseline)];
  const newProviders = [...inTarget.keys()].filter((urn) => isDefaultProvider(urn) && !inBaseline.has(urn));
  const counterpartOf = ({ urn, op, old }: Step): string => {
    if (isDefaultProvider(urn))
      return inTarget.has(urn) ? urn : (newProviders.find((each) => typeOf(each) === typeOf(urn)) ?? urn);
    return op === "create" ? urn : renamed(renamed(old.urn ?? urn, renames), aliases);
  };
  const pairs = baseline.steps.map((step): [string, string] => [step.urn, counterpartOf(step)]);
  return withUrns(baseline, new Map(pairs.filter(([from, to]) => from !== to)));
}

/** Pairs resources whose names differ: each with the likest other of the same type, within the same types of parent. */
export function pairByLikeness(some: readonly Planned[], others: readonly Planned[]): Renames {
  const recordOf = (planned: Planned): ResourceRecord => (planned.op === "delete" ? planned.old : planned.new);
  const distance = (first: Planned, second: Planned): number =>
    leavesBetween(recordOf(first).inputs, recordOf(second).inputs).length +
    Number(recordOf(first).fields?.parent !== recordOf(second).fields?.parent);

  const free = new Set(others);
  const pairs = new Map<string, string>();
  for (const one of some) {
    const { qualifiedType } = parseUrn(one.urn);
    const candidates = [...free].filter(({ urn }) => parseUrn(urn).qualifiedType === qualifiedType);
    const [likest] = candidates.sort((a, b) => distance(one, a) - distance(one, b));
    if (!likest) continue;
    free.delete(likest);
    pairs.set(one.urn, likest.urn);
  }
  return pairs;
}

/** Pairs the resources that only the first preview creates with those that only the second does. */
export function pairCreates(first: EngineLog, second: EngineLog): Renames {
  const onlyIn = (log: EngineLog, other: EngineLog): Planned[] => {
    const shared = new Set(other.steps.map(({ urn }) => urn));
    return plannedAs("create", log).filter(({ urn }) => !shared.has(urn));
  };
  return pairByLikeness(onlyIn(first, second), onlyIn(second, first));
}
