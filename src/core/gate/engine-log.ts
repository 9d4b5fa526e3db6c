import { isDeepStrictEqual } from "node:util";
import { dig, isObject, type Json, type JsonObject, own } from "../json.js";
import { packageProvidedBy, versionIn } from "../state/providers.js";
import { containsSecret } from "../state/secrets.js";
import { resourcesOf, STACK_TYPE, type State } from "../state/state.js";
import { type Diagnostic, type EngineError, errorsIn, isProtectionError } from "./engine-errors.js";

/** The parts of the engine's events that the gate reads. */
export interface EngineEvent {
  sequence: number;
  preludeEvent?: object;
  summaryEvent?: object;
  diagnosticEvent?: Diagnostic;
  resourcePreEvent?: { metadata: StepMetadata };
  resOutputsEvent?: { metadata: StepMetadata };
}

interface StepMetadata {
  op: string;
  urn: string;
  type: string;
  old?: (Properties & { urn?: string }) | null;
  new?: (Properties & { provider?: string }) | null;
  keys?: string[] | null;
  diffs?: string[] | null;
  detailedDiff?: Record<string, { diffKind: string }> | null;
}

export interface Properties {
  inputs?: JsonObject;
  outputs?: JsonObject;
}

/** A resource as the state has it, or as the next `up` would record it. */
export interface ResourceRecord extends Properties {
  /** All of the record's other fields. Absent if the preview did not print them. */
  fields?: JsonObject;
}

/** The properties that are said to differ, and the two forms of the resource. Events mask secrets. */
export interface Diff {
  urn: string;
  paths: string[];
  /** Its `urn` is another if the program has given the resource an alias. */
  old: ResourceRecord & { urn?: string };
  /** Its outputs are those that the provider plans. */
  new: ResourceRecord;
}

export interface Step extends Diff {
  op: string;
  type: string;
  /** Those of the paths that force a replacement. */
  causes: string[];
  /** The reference to the provider that the program asks for. */
  provider?: string;
  /** For a provider resource, its version. */
  version?: string;
}

/** What one refresh or preview did. */
export interface EngineLog {
  steps: Step[];
  /** Causes first. Empty if the operation succeeded. */
  errors: EngineError[];
  /** The summary arrived, and no event before it was lost. */
  complete: boolean;
  /** The program gives these, so they stand as inputs. Those that hold a secret can differ without showing it. */
  stackOutputs: Diff & { unverified: string[] };
}

/** `failure` is what the process said, if it failed. */
export function readEngineLog(events: readonly EngineEvent[], failure?: string): EngineLog {
  const results = events.flatMap((event) => event.resOutputsEvent?.metadata ?? []);
  const diagnostics = events.flatMap((event) => event.diagnosticEvent ?? []);
  const sequence = events.map((event) => event.sequence);
  const resultOf = new Map(results.map((result) => [`${result.op} ${result.urn}`, result]));
  const steps = events
    .flatMap((event) => event.resourcePreEvent?.metadata ?? [])
    .map((step) => {
      const result = resultOf.get(`${step.op === "replace" ? "create-replacement" : step.op} ${step.urn}`);
      // An import learns its differences only when it has run.
      return toStep(step.op === "import" && result ? result : step, result?.new?.outputs);
    });
  // The engine objects to harming a protected resource, but shows the step, and that is what the gate judges.
  const isShown = (error: EngineError): boolean =>
    isProtectionError(error) && steps.some(({ op, urn }) => urn === error.urn && ["replace", "delete"].includes(op));
  return {
    steps,
    errors: failure === undefined ? [] : errorsIn(diagnostics, failure).filter((error) => !isShown(error)),
    complete: events.some((event) => event.summaryEvent) && sequence.every((number, index) => number === index),
    stackOutputs: compareStackOutputs(results.findLast(({ type }) => type === STACK_TYPE)),
  };
}

function toStep(metadata: StepMetadata, planned: JsonObject | undefined): Step {
  const { op, urn, type, old, new: next, keys, diffs, detailedDiff } = metadata;
  const detailed = Object.entries(detailedDiff ?? {});
  const forcing = detailed.filter(([, { diffKind }]) => diffKind.endsWith("-replace")).map(([path]) => path);
  const firstFilled = (...lists: (string[] | null | undefined)[]): string[] =>
    lists.find((list) => list?.length)?.toSorted() ?? [];
  const named = firstFilled(Object.keys(detailedDiff ?? {}), diffs);
  const causes = op.includes("replace") ? firstFilled(forcing, keys, named) : [];
  return {
    op,
    urn,
    type,
    paths: [...new Set([...causes, ...named])],
    causes,
    old: { urn: old?.urn, inputs: old?.inputs, outputs: old?.outputs },
    new: { inputs: next?.inputs, outputs: planned },
    provider: next?.provider || undefined,
    version: packageProvidedBy(type) ? versionIn(next?.inputs) : undefined,
  };
}

function compareStackOutputs(root: StepMetadata | undefined): EngineLog["stackOutputs"] {
  const [before, after] = [root?.old?.outputs ?? {}, root?.new?.outputs ?? {}];
  const names = Object.keys({ ...before, ...after }).sort();
  const differs = (name: string): boolean => !isDeepStrictEqual(own(before, name) ?? null, own(after, name) ?? null);
  return {
    urn: root?.urn ?? "",
    paths: names.filter(differs),
    old: { inputs: before },
    new: { inputs: after },
    unverified: names.filter((name) => !differs(name) && containsSecret(own(before, name))),
  };
}

/**
 * Events leave out most options, and so does an update plan. What `preview --json` prints has each resource's whole
 * record, with whatever fields this CLI knows.
 */
export function withRecordFields(log: EngineLog, printed: Json | undefined): EngineLog {
  const printedSteps = dig(printed, "steps");
  const withNewRecord = (Array.isArray(printedSteps) ? printedSteps : []).filter((each) => dig(each, "newState"));
  const byUrn = new Map(withNewRecord.map((each) => [dig(each, "urn"), each]));
  const fieldsOf = (urn: string, side: "oldState" | "newState"): JsonObject | undefined => {
    const record = dig(byUrn.get(urn), side);
    if (!isObject(record)) return undefined;
    const { inputs, outputs, ...fields } = record;
    return fields;
  };
  const steps = log.steps.map((step) => ({
    ...step,
    old: { ...step.old, fields: fieldsOf(step.urn, "oldState") },
    new: { ...step.new, fields: fieldsOf(step.urn, "newState") },
  }));
  return { ...log, steps };
}

/** For a preview of `state` without its protection: gives that back to the records. */
export function withProtectionOf(state: State, log: EngineLog): EngineLog {
  const protectedUrns = new Set(resourcesOf(state).flatMap(({ urn, protect }) => (protect ? urn : [])));
  const steps = log.steps.map((step) => {
    const { urn = step.urn, fields } = step.old;
    return fields && protectedUrns.has(urn)
      ? { ...step, old: { ...step.old, fields: { ...fields, protect: true } } }
      : step;
  });
  return { ...log, steps };
}

/** Changes the steps and the stack outputs alike. */
export function mapDiffs(log: EngineLog, change: <D extends Diff>(diff: D) => D): EngineLog {
  return { ...log, steps: log.steps.map(change), stackOutputs: change(log.stackOutputs) };
}
