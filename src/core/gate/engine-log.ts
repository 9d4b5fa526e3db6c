import { isDeepStrictEqual } from "node:util";
import { type JsonObject, own } from "../json.js";
import { packageProvidedBy, versionIn } from "../state/providers.js";
import { containsSecret } from "../state/secrets.js";
import { STACK_TYPE } from "../state/state.js";
import { type Diagnostic, type EngineError, errorsIn } from "./engine-errors.js";

/** The parts of the engine's events that the gate reads. */
export interface EngineEvent {
  sequence: number;
  summaryEvent?: object;
  diagnosticEvent?: Diagnostic;
  resourcePreEvent?: { metadata: StepMetadata };
  resOutputsEvent?: { metadata: StepMetadata };
}

interface StepMetadata {
  op: string;
  urn: string;
  type: string;
  old?: { outputs?: JsonObject } | null;
  new?: { provider?: string; inputs?: JsonObject; outputs?: JsonObject } | null;
  keys?: string[] | null;
  diffs?: string[] | null;
  detailedDiff?: Record<string, { diffKind: string }> | null;
}

export interface Step {
  op: string;
  urn: string;
  type: string;
  /** The properties that differ; for a replacement, those that cause it. */
  paths: string[];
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
  /** Events mask secrets, so outputs that hold one can differ without showing it. */
  stackOutputs: { urn: string; changed: string[]; unverified: string[] };
}

/** `failure` is what the process said, if it failed. */
export function readEngineLog(events: readonly EngineEvent[], failure?: string): EngineLog {
  const results = events.flatMap((event) => event.resOutputsEvent?.metadata ?? []);
  const diagnostics = events.flatMap((event) => event.diagnosticEvent ?? []);
  const sequence = events.map((event) => event.sequence);
  // An import learns its differences only when it has run.
  const imports = new Map(results.filter(({ op }) => op === "import").map((step) => [step.urn, step]));
  const steps = events.flatMap((event) => event.resourcePreEvent?.metadata ?? []);
  return {
    steps: steps.map((step) => toStep((step.op === "import" && imports.get(step.urn)) || step)),
    errors: failure === undefined ? [] : errorsIn(diagnostics, failure),
    complete: events.some((event) => event.summaryEvent) && sequence.every((number, index) => number === index),
    stackOutputs: compareStackOutputs(results.findLast(({ type }) => type === STACK_TYPE)),
  };
}

function toStep({ op, urn, type, new: next, keys, diffs, detailedDiff }: StepMetadata): Step {
  const detailed = Object.entries(detailedDiff ?? {});
  const causes = op.includes("replace")
    ? [detailed.filter(([, { diffKind }]) => diffKind.endsWith("-replace")).map(([path]) => path), keys]
    : [];
  const paths = [...causes, detailed.map(([path]) => path), diffs].find((each) => each?.length) ?? [];
  const version = packageProvidedBy(type) ? versionIn(next?.inputs) : undefined;
  return { op, urn, type, paths: paths.toSorted(), provider: next?.provider || undefined, version };
}

function compareStackOutputs(root: StepMetadata | undefined): EngineLog["stackOutputs"] {
  const [before, after] = [root?.old?.outputs ?? {}, root?.new?.outputs ?? {}];
  const names = Object.keys({ ...before, ...after }).sort();
  const differs = (name: string): boolean => !isDeepStrictEqual(own(before, name) ?? null, own(after, name) ?? null);
  return {
    urn: root?.urn ?? "",
    changed: names.filter(differs),
    unverified: names.filter((name) => !differs(name) && containsSecret(own(before, name))),
  };
}
