import { isDeepStrictEqual } from "node:util";
import { type JsonObject, own } from "../json.js";
import { packageProvidedBy, versionIn } from "../state/providers.js";
import { containsSecret } from "../state/secrets.js";
import { STACK_TYPE } from "../state/state.js";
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

/** The properties that are said to differ, and the two forms of the resource. Events mask secrets. */
export interface Diff {
  urn: string;
  paths: string[];
  /** Its `urn` is another if the program has given the resource an alias. */
  old: Properties & { urn?: string };
  /** Its outputs are those that the provider plans. */
  new: Properties;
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

/** Changes the steps and the stack outputs alike. */
export function mapDiffs(log: EngineLog, change: <D extends Diff>(diff: D) => D): EngineLog {
  return { ...log, steps: log.steps.map(change), stackOutputs: change(log.stackOutputs) };
}

/** The steps and the stack outputs in which something is said to differ. */
export function diffsIn({ steps, stackOutputs }: EngineLog): Diff[] {
  return [...steps, stackOutputs].filter(({ paths }) => paths.length > 0);
}
