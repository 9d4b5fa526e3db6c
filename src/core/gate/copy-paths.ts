import type { JsonObject } from "../json.js";
import { mapTexts, textsIn } from "../state/secrets.js";
import { asJson, resourcesOf, type State, withResources } from "../state/state.js";
import { type Diff, type EngineLog, mapDiffs, type Properties, type Step } from "./engine-log.js";
import { visibleLeavesOf } from "./leaves.js";

// A copy holds each file at its own absolute path below the copy's root. So a value that a program makes from its own
// folder is the one that it makes in the user's folder, with that root put in.

/** By the text that each is in the user's folder: the pieces between which the copy's root goes. */
export type PathValues = ReadonlyMap<string, readonly string[]>;

/** The values that differ in a preview and have the copy's root in them, where the state has them without it. */
export function pathValuesIn(preview: EngineLog, copyRoot: string, state: State): PathValues {
  const textsOf = (properties: JsonObject[]): string[] => Object.values(textsIn(properties)).flatMap((set) => [...set]);
  const given = textsOf([...preview.steps, preview.stackOutputs].map((diff) => diff.new.inputs ?? {})).filter((text) =>
    text.includes(copyRoot),
  );
  if (given.length === 0) return new Map();
  const stored = new Set(textsOf(resourcesOf(state).flatMap(({ inputs = {}, outputs = {} }) => [inputs, outputs])));
  const values = given.map((text) => text.split(copyRoot)).map((pieces) => [pieces.join(""), pieces] as const);
  return new Map(values.filter(([original]) => stored.has(original)));
}

/** The state as it would be had the copy deployed it, so that neither those values nor what follows from them differ. */
export function withCopyPaths(state: State, values: PathValues, copyRoot: string): State {
  if (values.size === 0) return state;
  return stateWithTexts(state, (text) => values.get(text)?.join(copyRoot) ?? text);
}

/** A refresh may record where its provider or program ran. The very same state if it has not. */
export function withoutCopyRoot(state: State, copyRoot: string): State {
  const hasRoot = Object.values(textsIn(asJson(state))).some((texts) =>
    [...texts].some((text) => text.includes(copyRoot)),
  );
  return hasRoot ? stateWithTexts(state, (text) => text.replaceAll(copyRoot, "")) : state;
}

function stateWithTexts(state: State, change: (text: string) => string): State {
  return withResources(
    state,
    resourcesOf(state).map((resource) => withTexts(resource, change)),
  );
}

/** The preview with the user's own paths, and without the properties that differ by the copy's root alone. */
export function withOriginalPaths(preview: EngineLog, copyRoot: string): EngineLog {
  const original = (text: string): string => text.replaceAll(copyRoot, "");
  const { steps, ...log } = mapDiffs(preview, <D extends Diff>(diff: D): D => {
    const restored = { ...diff, old: withTexts(diff.old, original), new: withTexts(diff.new, original) };
    const isReal = (path: string): boolean =>
      visibleLeavesOf(restored, path).length > 0 || visibleLeavesOf(diff, path).length === 0;
    return { ...restored, paths: diff.paths.filter(isReal) };
  });
  const errors = preview.errors.map((error) => ({ ...error, message: original(error.message) }));
  return { ...log, errors, steps: withRemainingOperations(preview.steps, steps) };
}

function withRemainingOperations(before: readonly Step[], after: readonly Step[]): Step[] {
  const remaining = after.map((step) => ({ ...step, causes: step.causes.filter((path) => step.paths.includes(path)) }));
  const hasLost = (index: number, list: "paths" | "causes"): boolean =>
    remaining[index]?.[list].length === 0 && before[index]?.[list].length !== 0;
  const spared = new Set(
    before.flatMap(({ op, urn }, index) => (op === "replace" && hasLost(index, "causes") ? urn : [])),
  );
  return remaining.map((step, index) => {
    if (step.op.includes("replace") && spared.has(step.urn))
      return { ...step, op: step.op === "replace" && step.paths.length > 0 ? "update" : "same" };
    return step.op === "update" && hasLost(index, "paths") ? { ...step, op: "same" } : step;
  });
}

function withTexts<P extends Properties>(properties: P, change: (text: string) => string): P {
  const { inputs, outputs } = properties;
  return {
    ...properties,
    ...(inputs && { inputs: mapTexts(inputs, change) as JsonObject }),
    ...(outputs && { outputs: mapTexts(outputs, change) as JsonObject }),
  };
}
