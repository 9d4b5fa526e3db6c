import { isDeepStrictEqual } from "node:util";
import semver from "semver";
import { isObject, type Json, type JsonObject, mapValues, own } from "../json.js";
import type { Edit } from "../report.js";
import type { Patch } from "../rules/plan.js";
import { providerType } from "../state/providers.js";
import { EncryptedValueError, encrypted, isEncrypted, textsIn } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { appliesFrom } from "./apply-patches.js";
import { conditionsOf, holds } from "./conditions.js";
import { type ConfigChanges, readConfigText } from "./config-text.js";
import { differences } from "./describe-edits.js";
import { editProperties, sideChoice } from "./property-operations.js";
import { SecretPaths } from "./secret-paths.js";

export interface PatchedConfig {
  text: string;
  applied: { patch: Patch; edits: Edit[]; discarded: boolean }[];
  /** The patches that would have had to read or write a secret, and were left out. */
  unapplied: Patch[];
}

/**
 * Applies the patches for a provider's settings to a stack's config file, which is where default providers get theirs.
 * Secrets are moved without being decrypted. A setting that `providers` hold as a secret is masked in the listed edits,
 * even if the file has it in plain text.
 */
export function patchConfig(
  text: string,
  patches: readonly Patch[],
  hop: { provider: string; from: string; version: string },
  providers: readonly Resource[] = [],
): PatchedConfig {
  const result: PatchedConfig = { text, applied: [], unapplied: [] };
  const type = providerType(hop.provider);
  const forProvider = patches.filter((patch) => isOfType(patch.types, type));
  const inOrder = forProvider.toSorted((a, b) => semver.compare(a.at, b.at));
  const due = inOrder.filter((patch) => semver.lte(patch.at, hop.version) && appliesFrom(patch, hop.from));
  const config = due.length > 0 ? readConfigText(text) : undefined;
  if (!config) return result;

  const prefix = `${hop.provider}:`;
  const original = settingsUnder(prefix, config.values);
  const operations = inOrder.flatMap((patch) => patch.operations);
  let settings = original;
  for (const patch of due) {
    try {
      const { edited, discarded } = applyToSettings(settings, patch, type);
      const forms = [...providers, { inputs: settings }, { inputs: edited }];
      const edits = differences(settings, edited, ["config"], new SecretPaths(forms, operations));
      if (edits.length > 0) result.applied.push({ patch, edits, discarded });
      settings = edited;
    } catch (error) {
      if (!(error instanceof EncryptedValueError)) throw error;
      result.unapplied.push(patch);
    }
  }
  if (result.applied.length === 0) return result;
  return { ...result, text: config.edited(changesBetween(original, settings, prefix)) };
}

/** One provider's keys of the config, without their prefix, in the form that its resource has in the state. */
function settingsUnder(prefix: string, config: JsonObject): JsonObject {
  const entries = Object.entries(config).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(entries.map(([key, value]) => [key.slice(prefix.length), asState(value)]));
}

function changesBetween(before: JsonObject, after: JsonObject, prefix: string): ConfigChanges {
  const changes = new Map<string, Json | undefined>();
  for (const name of Object.keys({ ...before, ...after })) {
    const value = own(after, name);
    if (isDeepStrictEqual(value, own(before, name))) continue;
    const isRemoved = value === undefined || value === null;
    changes.set(prefix + name, isRemoved ? undefined : asConfig(value));
  }
  return changes;
}

function applyToSettings(settings: JsonObject, patch: Patch, type: string): { edited: JsonObject; discarded: boolean } {
  const provider = { urn: "", type, inputs: settings, outputs: settings };
  let edited = settings;
  let discarded = false;
  if (conditionsOf(patch).every((condition) => holds(condition, provider))) {
    const onDiscard = (): void => {
      discarded = true;
    };
    for (const operation of patch.operations) {
      if (sideChoice(operation) !== "outputs") edited = editProperties(edited, operation, { settings, onDiscard });
    }
  }
  // Writing a new secret to the file would need the stack's encryption key.
  if (textsIn(edited).secret.size > 0) throw new EncryptedValueError();
  return { edited, discarded };
}

/** Turns the config file's `{secure: …}` into the state's form of an encrypted secret, which the operations know. */
function asState(value: Json): Json {
  if (Array.isArray(value)) return value.map(asState);
  if (!isObject(value)) return value;
  if (typeof value.secure !== "string" || Object.keys(value).length > 1) return mapValues(value, asState);
  return encrypted(value.secure);
}

function asConfig(value: Json): Json {
  if (Array.isArray(value)) return value.map(asConfig);
  if (!isObject(value)) return value;
  return isEncrypted(value) ? { secure: value.ciphertext ?? null } : mapValues(value, asConfig);
}
