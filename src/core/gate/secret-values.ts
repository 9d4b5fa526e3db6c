import { dig, isObject, type Json, type JsonObject, mapValues, objectOr, own } from "../json.js";
import { containsEncrypted, containsSecret, isEncrypted, MASK, replaceSecrets } from "../state/secrets.js";
import { resourcesOf, type State, stackOutputsOf } from "../state/state.js";
import { type Diff, diffsIn, type EngineLog, mapDiffs } from "./engine-log.js";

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

/** Fills in the masked properties of what differs, from the state that was previewed and the plan that was saved. */
export function withSecretValues(preview: EngineLog, state: State, updatePlan: Json | undefined): EngineLog {
  const live = new Map(resourcesOf(state).flatMap((each) => (each.delete ? [] : [[each.urn, each] as const])));
  return mapDiffs(preview, <D extends Diff>(diff: D): D => {
    const planned = dig(updatePlan, "resourcePlans", diff.urn);
    const isRoot = diff === (preview.stackOutputs as Diff);
    const old = isRoot ? { inputs: stackOutputsOf(state), outputs: {} } : live.get(diff.old.urn ?? diff.urn);
    if (diff.paths.length === 0 || !old || !planned) return diff;
    const edits = dig(planned, "goal", isRoot ? "outputDiff" : "inputDiff");
    const inputs = { ...old.inputs, ...objectOr(dig(edits, "adds")), ...objectOr(dig(edits, "updates")) };
    return {
      ...diff,
      old: { inputs: filled(diff.old.inputs, old.inputs), outputs: filled(diff.old.outputs, old.outputs) },
      new: {
        inputs: filled(diff.new.inputs, inputs),
        outputs: filled(diff.new.outputs, objectOr(dig(planned, "state"))),
      },
    };
  });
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
  for (const { new: next } of diffsIn(preview)) replaceSecrets([next.inputs ?? {}, next.outputs ?? {}], collect);
  return found;
}

export function withPlaintexts(preview: EngineLog, byCiphertext: JsonObject): EngineLog {
  const open = (secret: Json): Json =>
    (isEncrypted(secret) && own(byCiphertext, `${dig(secret, "ciphertext")}`)) || secret;
  const opened = (properties: JsonObject | undefined): JsonObject | undefined =>
    containsEncrypted(properties) ? objectOr(replaceSecrets(properties ?? {}, open)) : properties;
  return mapDiffs(preview, (diff) => ({
    ...diff,
    new: { inputs: opened(diff.new.inputs), outputs: opened(diff.new.outputs) },
  }));
}
