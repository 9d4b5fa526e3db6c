// The engine's events mask secrets. This file fills them in: the state has the old values, and the update plan that
// `--save-plan` writes has the new ones, encrypted.

import { dig, isObject, type Json, type JsonObject, mapValues, objectOr, own } from "../json.js";
import { isDefaultProvider } from "../state/providers.js";
import { containsEncrypted, containsSecret, isEncrypted, MASK, replaceSecrets } from "../state/secrets.js";
import { resourcesOf, type State, stackOutputsOf } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { type Diff, type EngineLog, mapDiffs, type ResourceProperties } from "./engine-log.js";

/** Adds the secret stack outputs that change to the preview. Only the update plan shows which those are. */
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

/** Adds steps for default providers, whose settings can hold secrets too. Before CLI 3.131 they have none. */
export function withDefaultProviders(preview: EngineLog, state: State, updatePlan: Json): EngineLog {
  const urnsWithStep = new Set(preview.steps.map(({ urn }) => urn));
  const stored = liveResourcesOf(state);
  const steps = [...preview.steps];
  for (const [urn, resourcePlan] of Object.entries(objectOr(dig(updatePlan, "resourcePlans")))) {
    const goal = dig(resourcePlan, "goal");
    if (!isDefaultProvider(urn) || urnsWithStep.has(urn) || !goal) continue;
    const inputs = stored.get(urn)?.inputs;
    const records = { old: { inputs }, new: { inputs: withPlanDiff(inputs, dig(goal, "inputDiff")) } };
    steps.push({ op: "same", urn, type: typeOf(urn), paths: [], causes: [], ...records });
  }
  return { ...preview, steps };
}

/** Fills in the masked properties, from the state that was previewed and the plan that was saved. */
export function withSecretValues(preview: EngineLog, state: State, updatePlan: Json): EngineLog {
  const stored = liveResourcesOf(state);
  const steps = preview.steps.map((step) => {
    const resourcePlan = dig(updatePlan, "resourcePlans", step.urn);
    if (!resourcePlan) return step;
    const old = stored.get(step.old.urn ?? step.urn) ?? {};
    const inputs = withPlanDiff(old.inputs, dig(resourcePlan, "goal", "inputDiff"));
    // A resource that stays the same keeps its stored outputs, which saves decrypting those in the plan.
    const outputs = step.op === "same" ? old.outputs : objectOr(dig(resourcePlan, "state"));
    return fillDiff(step, old, { inputs, outputs });
  });

  let { stackOutputs } = preview;
  const outputDiff = dig(updatePlan, "resourcePlans", stackOutputs.urn, "goal", "outputDiff");
  if (outputDiff) {
    const outputs = stackOutputsOf(state);
    stackOutputs = fillDiff(stackOutputs, { inputs: outputs }, { inputs: withPlanDiff(outputs, outputDiff) });
  }
  return { ...preview, steps, stackOutputs };
}

function liveResourcesOf(state: State): Map<string, ResourceProperties> {
  const live = resourcesOf(state).filter((resource) => !resource.delete);
  return new Map(live.map((resource) => [resource.urn, resource]));
}

/**
 * Applies an update plan's diff to stored properties. The plan does not name the keys that it deletes, so they stay.
 */
function withPlanDiff(stored: JsonObject | undefined, planDiff: Json | undefined): JsonObject {
  return { ...stored, ...objectOr(dig(planDiff, "adds")), ...objectOr(dig(planDiff, "updates")) };
}

function fillDiff<D extends Diff>(diff: D, old: ResourceProperties, next: ResourceProperties): D {
  return { ...diff, old: fillRecord(diff.old, old), new: fillRecord(diff.new, next) };
}

function fillRecord<R extends ResourceProperties>(masked: R, source: ResourceProperties): R {
  const inputs = fillProperties(masked.inputs, source.inputs);
  const outputs = fillProperties(masked.outputs, source.outputs);
  return { ...masked, inputs, outputs };
}

/** Replaces each property that contains a secret with the one in `source`, if that has a value for it. */
function fillProperties(masked: JsonObject | undefined, source: JsonObject | undefined): JsonObject | undefined {
  if (!masked) return undefined;
  return mapValues(masked, (value, name) => {
    const unmasked = own(source, name);
    return containsSecret(value) && unmasked ? unmasked : value;
  });
}

/**
 * The encrypted secrets that `withSecretValues` has copied from the update plan into a preview, by their ciphertext.
 */
export function ciphertextsIn(preview: EngineLog): JsonObject {
  const found: JsonObject = {};
  const collect = (secret: Json): Json => {
    const ciphertext = dig(secret, "ciphertext");
    if (typeof ciphertext === "string" && ciphertext !== MASK) found[ciphertext] = secret;
    return secret;
  };
  for (const { new: next } of [...preview.steps, preview.stackOutputs]) {
    replaceSecrets([next.inputs ?? {}, next.outputs ?? {}], collect);
  }
  return found;
}

/** Replaces the secrets that `ciphertextsIn` has found with their decrypted forms. */
export function withPlaintexts(preview: EngineLog, byCiphertext: JsonObject): EngineLog {
  const decrypt = (secret: Json): Json => {
    if (!isEncrypted(secret)) return secret;
    return own(byCiphertext, String(dig(secret, "ciphertext"))) || secret;
  };
  const decryptAll = (properties: JsonObject | undefined): JsonObject | undefined =>
    containsEncrypted(properties) ? objectOr(replaceSecrets(properties ?? {}, decrypt)) : properties;
  return mapDiffs(preview, (diff) => ({
    ...diff,
    new: { ...diff.new, inputs: decryptAll(diff.new.inputs), outputs: decryptAll(diff.new.outputs) },
  }));
}
