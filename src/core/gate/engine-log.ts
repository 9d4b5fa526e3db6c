import { isDeepStrictEqual } from "node:util";
import { dig, isObject, type Json, type JsonObject, own } from "../json.js";
import { packageProvidedBy, versionIn } from "../state/providers.js";
import { containsSecret } from "../state/secrets.js";
import { resourcesOf, STACK_TYPE, type State } from "../state/state.js";
import { type Diagnostic, type EngineError, errorsIn, isProtectionError, type PolicyFinding } from "./engine-errors.js";

/** The parts of the engine's events that the gate reads. */
export interface EngineEvent {
  sequence: number;
  preludeEvent?: object;
  summaryEvent?: object;
  diagnosticEvent?: Diagnostic;
  policyEvent?: PolicyFinding;
  resourcePreEvent?: { metadata: StepMetadata };
  resOutputsEvent?: { metadata: StepMetadata };
}

interface StepMetadata {
  op: string;
  urn: string;
  type: string;
  old?: (ResourceProperties & { urn?: string }) | null;
  new?: (ResourceProperties & { provider?: string }) | null;
  keys?: string[] | null;
  diffs?: string[] | null;
  detailedDiff?: Record<string, { diffKind: string }> | null;
}

export interface ResourceProperties {
  inputs?: JsonObject;
  outputs?: JsonObject;
}

/** A resource as the state has it, or as the next `up` would record it. */
export interface ResourceRecord extends ResourceProperties {
  /** All of the record's other fields. Absent if the preview did not print them. */
  fields?: JsonObject;
}

/** A resource before and after a step, and the properties that its provider says differ. The engine masks secrets. */
export interface Diff {
  urn: string;
  paths: string[];
  /** The `urn` here differs from the new one if the program has given the resource an alias. */
  old: ResourceRecord & { urn?: string };
  /** The outputs here are those that the provider plans. */
  new: ResourceRecord;
}

export interface EngineStep extends Diff {
  op: string;
  type: string;
  /** The paths that force a replacement. */
  causes: string[];
  /** The reference to the provider that the program asks for. */
  provider?: string;
  /** For a provider resource, its version. */
  version?: string;
}

/** The steps and errors of one refresh or preview. */
export interface EngineLog {
  steps: EngineStep[];
  /** The root cause comes first. Empty if the operation succeeded. */
  errors: EngineError[];
  /** The summary arrived, and no event before it was lost. */
  complete: boolean;
  /**
   * The stack's outputs are stored as `inputs` here, because the program gives them. `unverified` names the outputs
   * that hold a masked secret, which may change without the events showing it.
   */
  stackOutputs: Diff & { unverified: string[] };
}

/** `failure` is the error output of the Pulumi process, if it failed. */
export function readEngineLog(events: readonly EngineEvent[], failure?: string): EngineLog {
  const results = events.flatMap((event) => event.resOutputsEvent?.metadata ?? []);
  const steps = stepsIn(events, results);
  const diagnostics = events.flatMap((event) => event.diagnosticEvent ?? []);
  const findings = events.flatMap((event) => event.policyEvent ?? []);
  const errors = failure === undefined ? [] : errorsIn(diagnostics, findings, failure);
  const hasSummary = events.some((event) => event.summaryEvent);
  return {
    steps,
    errors: errors.filter((error) => !isShownAsStep(error, steps)),
    complete: hasSummary && events.every((event, index) => event.sequence === index),
    stackOutputs: compareStackOutputs(results.findLast(({ type }) => type === STACK_TYPE)),
  };
}

/** Joins the event that announces each step with the one that gives its result. */
function stepsIn(events: readonly EngineEvent[], results: readonly StepMetadata[]): EngineStep[] {
  const resultsByStep = new Map(results.map((result) => [`${result.op} ${result.urn}`, result]));
  const announced = events.flatMap((event) => event.resourcePreEvent?.metadata ?? []);
  return announced.map((step) => {
    const opWithOutputs = step.op === "replace" ? "create-replacement" : step.op;
    const result = resultsByStep.get(`${opWithOutputs} ${step.urn}`);
    // The differences of an import are known only in its result.
    const metadata = step.op === "import" && result ? result : step;
    return toStep(metadata, result?.new?.outputs);
  });
}

/**
 * The engine refuses to replace or delete a protected resource, but still shows the step. The gate judges that step.
 */
function isShownAsStep(error: EngineError, steps: readonly EngineStep[]): boolean {
  if (!isProtectionError(error)) return false;
  return steps.some(({ op, urn }) => urn === error.urn && (op === "replace" || op === "delete"));
}

/** The first list that is not empty, sorted. Providers differ in which of an event's lists they fill in. */
function firstFilled(...lists: (string[] | null | undefined)[]): string[] {
  return lists.find((list) => list?.length)?.toSorted() ?? [];
}

function toStep(metadata: StepMetadata, plannedOutputs: JsonObject | undefined): EngineStep {
  const { op, urn, type, old, new: next, keys, diffs, detailedDiff } = metadata;
  const detailed = Object.entries(detailedDiff ?? {});
  const forcing = detailed.filter(([, { diffKind }]) => diffKind.endsWith("-replace")).map(([path]) => path);
  const named = firstFilled(Object.keys(detailedDiff ?? {}), diffs);
  const causes = op.includes("replace") ? firstFilled(forcing, keys, named) : [];
  return {
    op,
    urn,
    type,
    paths: [...new Set([...causes, ...named])],
    causes,
    old: { urn: old?.urn, inputs: old?.inputs, outputs: old?.outputs },
    new: { inputs: next?.inputs, outputs: plannedOutputs },
    provider: next?.provider || undefined,
    version: packageProvidedBy(type) ? versionIn(next?.inputs) : undefined,
  };
}

function compareStackOutputs(root: StepMetadata | undefined): EngineLog["stackOutputs"] {
  const before = root?.old?.outputs ?? {};
  const after = root?.new?.outputs ?? {};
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
 * Adds each resource's options to the log, from the output of `preview --json`. Events and update plans leave out most
 * options, but that output has each resource's whole record, with whatever fields this CLI knows.
 */
export function withRecordFields(log: EngineLog, printed: Json | undefined): EngineLog {
  const printedSteps = dig(printed, "steps");
  const withNewRecord = Array.isArray(printedSteps) ? printedSteps.filter((each) => dig(each, "newState")) : [];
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

/** Restores `protect` in the old records of a preview that ran on `state` with its protection removed. */
export function withProtectionOf(state: State, log: EngineLog): EngineLog {
  const protectedUrns = new Set(resourcesOf(state).flatMap(({ urn, protect }) => (protect ? urn : [])));
  const steps = log.steps.map((step) => {
    const { urn = step.urn, fields } = step.old;
    if (!fields || !protectedUrns.has(urn)) return step;
    return { ...step, old: { ...step.old, fields: { ...fields, protect: true } } };
  });
  return { ...log, steps };
}

/** Changes the steps and the stack outputs alike. */
export function mapDiffs(log: EngineLog, change: <D extends Diff>(diff: D) => D): EngineLog {
  return { ...log, steps: log.steps.map(change), stackOutputs: change(log.stackOutputs) };
}
