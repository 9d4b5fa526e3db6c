import { dig, isObject, type Json, type JsonObject, mapValues, objectOr, own } from "../json.js";
import { isDefaultProvider } from "../state/providers.js";
import { containsEncrypted, containsSecret, isEncrypted, MASK, replaceSecrets } from "../state/secrets.js";
import { resourcesOf, type State, stackOutputsOf } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { type Diff, type EngineLog, mapDiffs, type Properties, type Step } from "./engine-log.js";

// The engine's events mask secrets. The state has the old ones, and a saved plan has the new ones, encrypted.

/** Only a saved plan shows whether a secret stack output changes. */
export function withPlannedStackOutputs(preview: EngineLog, updatePlan: Json | undefined): EngineLog {
  const { urn, paths, unverified } = preview.stackOutputs;
  const diff = dig(updatePlan, "resourcePlans", urn, "goal", "outputDiff");
  if (!isObject(diff)) return preview;
  const updated = unverified.filter((name) => dig(diff, "updates", name) !== undefined);
  return {
    ...preview,
    stackOutputs: { ...preview.stackOutputs, paths: [...paths, ...updated].sort(), unverified: [] },
  };
}

/** Before CLI 3.131 a default provider has no step, though its settings can hold secrets too. */
export function withDefaultProviders(preview: EngineLog, state: State, updatePlan: Json): EngineLog {
  const shown = new Set(preview.steps.map(({ urn }) => urn));
  const stored = liveResourcesOf(state);
  const missing = Object.keys(objectOr(dig(updatePlan, "resourcePlans")))
    .filter((urn) => isDefaultProvider(urn) && !shown.has(urn))
    .flatMap((urn): Step[] => {
      const goal = dig(updatePlan, "resourcePlans", urn, "goal");
      const { inputs } = stored.get(urn) ?? {};
      const records = { old: { inputs }, new: { inputs: edited(inputs, dig(goal, "inputDiff")) } };
      return goal ? [{ op: "same", urn, type: typeOf(urn), paths: [], causes: [], ...records }] : [];
    });
  return { ...preview, steps: [...preview.steps, ...missing] };
}

/** Fills in the masked properties, from the state that was previewed and the plan that was saved. */
export function withSecretValues(preview: EngineLog, state: State, updatePlan: Json): EngineLog {
  const stored = liveResourcesOf(state);
  const plannedFor = (urn: string, ...keys: string[]): Json | undefined =>
    dig(updatePlan, "resourcePlans", urn, ...keys);
  const fill = <D extends Diff>(diff: D, old: Properties, next: Properties): D => ({
    ...diff,
    old: { ...diff.old, inputs: filled(diff.old.inputs, old.inputs), outputs: filled(diff.old.outputs, old.outputs) },
    new: { ...diff.new, inputs: filled(diff.new.inputs, next.inputs), outputs: filled(diff.new.outputs, next.outputs) },
  });

  const steps = preview.steps.map((step) => {
    const old = stored.get(step.old.urn ?? step.urn) ?? {};
    const inputs = edited(old.inputs, plannedFor(step.urn, "goal", "inputDiff"));
    // The outputs of a resource that stays the same need not be decrypted.
    const outputs = step.op === "same" ? old.outputs : objectOr(plannedFor(step.urn, "state"));
    return plannedFor(step.urn) ? fill(step, old, { inputs, outputs }) : step;
  });
  const outputs = stackOutputsOf(state);
  const outputDiff = plannedFor(preview.stackOutputs.urn, "goal", "outputDiff");
  const stackOutputs = outputDiff
    ? fill(preview.stackOutputs, { inputs: outputs }, { inputs: edited(outputs, outputDiff) })
    : preview.stackOutputs;
  return { ...preview, steps, stackOutputs };
}

function liveResourcesOf(state: State): Map<string, Properties> {
  return new Map(resourcesOf(state).flatMap((each) => (each.delete ? [] : [[each.urn, each] as const])));
}

/** A plan does not name the keys that it deletes, so they stay. */
function edited(stored: JsonObject | undefined, planDiff: Json | undefined): JsonObject {
  return { ...stored, ...objectOr(dig(planDiff, "adds")), ...objectOr(dig(planDiff, "updates")) };
}

function filled(masked: JsonObject | undefined, source: JsonObject | undefined): JsonObject | undefined {
  return masked && mapValues(masked, (value, name) => (containsSecret(value) && own(source, name)) || value);
}

/** The plan's secrets that a preview now holds, by their ciphertext. */
export function ciphertextsIn(preview: EngineLog): JsonObject {
  const found: JsonObject = {};
  const collect = (secret: Json): Json => {
    const ciphertext = dig(secret, "ciphertext");
    if (typeof ciphertext === "string" && ciphertext !== MASK) found[ciphertext] = secret;
    return secret;
  };
  for (const { new: next } of [...preview.steps, preview.stackOutputs])
    replaceSecrets([next.inputs ?? {}, next.outputs ?? {}], collect);
  return found;
}

export function withPlaintexts(preview: EngineLog, byCiphertext: JsonObject): EngineLog {
  const open = (secret: Json): Json =>
    (isEncrypted(secret) && own(byCiphertext, `${dig(secret, "ciphertext")}`)) || secret;
  const opened = (properties: JsonObject | undefined): JsonObject | undefined =>
    containsEncrypted(properties) ? objectOr(replaceSecrets(properties ?? {}, open)) : properties;
  return mapDiffs(preview, (diff) => ({
    ...diff,
    new: { ...diff.new, inputs: opened(diff.new.inputs), outputs: opened(diff.new.outputs) },
  }));
}
