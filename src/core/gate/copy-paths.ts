// The rehearsal's copy of a project has each file at its original absolute path, below the copy's root. So a value that
// contains the program's folder is the same in the copy as in the user's folder, except that the root is inserted.

import type { JsonObject } from "../json.js";
import { allTextsIn, mapTexts } from "../state/secrets.js";
import { asJson, resourcesOf, type State, withResources } from "../state/state.js";
import { type Diff, type EngineLog, type EngineStep, mapDiffs, type ResourceProperties } from "./engine-log.js";
import { visibleLeavesOf } from "./leaves.js";

/**
 * Maps a text as it is in the user's folder to its pieces. Joined by the copy's root, they give the text in the copy.
 */
export type PathValues = ReadonlyMap<string, readonly string[]>;

/** The texts that have the copy's root in a preview's inputs, and that the state has without it. */
export function pathValuesIn(preview: EngineLog, copyRoot: string, state: State): PathValues {
  const pathValues = new Map<string, string[]>();
  const newInputs = [...preview.steps, preview.stackOutputs].map((diff) => diff.new.inputs ?? {});
  const textsWithRoot = allTextsIn(newInputs).filter((text) => text.includes(copyRoot));
  if (textsWithRoot.length === 0) return pathValues;

  const storedProperties = resourcesOf(state).flatMap(({ inputs = {}, outputs = {} }) => [inputs, outputs]);
  const storedTexts = new Set(allTextsIn(storedProperties));
  for (const text of textsWithRoot) {
    const pieces = text.split(copyRoot);
    const original = pieces.join("");
    if (storedTexts.has(original)) pathValues.set(original, pieces);
  }
  return pathValues;
}

/** The state as if the copy had deployed it, so that neither these values nor anything made from them differs. */
export function withCopyPaths(state: State, values: PathValues, copyRoot: string): State {
  if (values.size === 0) return state;
  return stateWithTexts(state, (text) => values.get(text)?.join(copyRoot) ?? text);
}

/**
 * Removes the copy's root from a state, since a refresh may record the folder in which its provider or program ran.
 * Returns the same object if the root does not occur.
 */
export function withoutCopyRoot(state: State, copyRoot: string): State {
  const hasRoot = allTextsIn(asJson(state)).some((text) => text.includes(copyRoot));
  return hasRoot ? stateWithTexts(state, (text) => text.replaceAll(copyRoot, "")) : state;
}

function stateWithTexts(state: State, change: (text: string) => string): State {
  const resources = resourcesOf(state).map((resource) => withTexts(resource, change));
  return withResources(state, resources);
}

/** The preview with the user's own paths, and without the properties that differ by the copy's root alone. */
export function withOriginalPaths(preview: EngineLog, copyRoot: string): EngineLog {
  const withoutRoot = (text: string): string => text.replaceAll(copyRoot, "");
  const { steps, ...log } = mapDiffs(preview, <D extends Diff>(diff: D): D => {
    const restored = { ...diff, old: withTexts(diff.old, withoutRoot), new: withTexts(diff.new, withoutRoot) };
    const differsOnlyByRoot = (path: string): boolean =>
      visibleLeavesOf(restored, path).length === 0 && visibleLeavesOf(diff, path).length > 0;
    return { ...restored, paths: diff.paths.filter((path) => !differsOnlyByRoot(path)) };
  });
  const errors = preview.errors.map((error) => ({ ...error, message: withoutRoot(error.message) }));
  return { ...log, errors, steps: withRemainingOperations(preview.steps, steps) };
}

/**
 * Adjusts the operations of steps from which paths were removed. A replacement that has lost all its causes becomes an
 * update, and a step that has lost all its paths becomes `same`. Both lists have the same steps in the same order.
 */
function withRemainingOperations(original: readonly EngineStep[], trimmed: readonly EngineStep[]): EngineStep[] {
  const steps = trimmed.map((step) => ({ ...step, causes: step.causes.filter((path) => step.paths.includes(path)) }));
  const hasLostAll = (index: number, list: "paths" | "causes"): boolean =>
    steps[index]?.[list].length === 0 && original[index]?.[list].length !== 0;
  const needlessReplaces = original.filter(({ op }, index) => op === "replace" && hasLostAll(index, "causes"));
  const notReplaced = new Set(needlessReplaces.map(({ urn }) => urn));
  return steps.map((step, index) => {
    if (step.op.includes("replace") && notReplaced.has(step.urn)) {
      const isUpdate = step.op === "replace" && step.paths.length > 0;
      return { ...step, op: isUpdate ? "update" : "same" };
    }
    return step.op === "update" && hasLostAll(index, "paths") ? { ...step, op: "same" } : step;
  });
}

function withTexts<P extends ResourceProperties>(properties: P, change: (text: string) => string): P {
  const { inputs, outputs } = properties;
  return {
    ...properties,
    ...(inputs && { inputs: mapTexts(inputs, change) as JsonObject }),
    ...(outputs && { outputs: mapTexts(outputs, change) as JsonObject }),
  };
}
