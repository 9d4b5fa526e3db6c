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
import { holds } from "./conditions.js";
import { readConfigText } from "./config-text.js";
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
 * Secrets move as the ciphertext that they are. What `providers` hold as a secret is masked, even if the file has it plain.
 */
export function patchConfig(
  text: string,
  patches: readonly Patch[],
  hop: { provider: string; from: string; version: string },
  providers: readonly Resource[] = [],
): PatchedConfig {
  const result: PatchedConfig = { text, applied: [], unapplied: [] };
  const type = providerType(hop.provider);
  const all = patches.filter((patch) => isOfType(patch.types, type)).sort((a, b) => semver.compare(a.at, b.at));
  const due = all.filter((patch) => semver.lte(patch.at, hop.version) && appliesFrom(patch, hop.from));
  const config = due.length > 0 ? readConfigText(text) : undefined;
  if (!config) return result;

  const prefix = `${hop.provider}:`;
  const entries = Object.entries(config.values);
  const original: JsonObject = Object.fromEntries(
    entries.filter(([key]) => key.startsWith(prefix)).map(([key, value]) => [key.slice(prefix.length), asState(value)]),
  );

  const operations = all.flatMap((patch) => patch.operations);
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

  const changes = Object.keys({ ...original, ...settings })
    .filter((name) => !isDeepStrictEqual(own(settings, name), own(original, name)))
    .map((name) => [prefix + name, asConfig(own(settings, name) ?? null) ?? undefined] as const);
  return { ...result, text: config.edited(new Map(changes)) };
}

function applyToSettings(settings: JsonObject, patch: Patch, type: string): { edited: JsonObject; discarded: boolean } {
  const provider = { urn: "", type, inputs: settings, outputs: settings };
  const passes = [...(patch.detect ?? []), ...(patch.when ?? [])].every((condition) => holds(condition, provider));
  const discards: unknown[] = [];
  const edited = patch.operations
    .filter((operation) => passes && sideChoice(operation) !== "outputs")
    .reduce(
      (sofar, each) => editProperties(sofar, each, { settings, onDiscard: (path) => discards.push(path) }),
      settings,
    );
  // A new secret would need the stack's key.
  if (textsIn(edited).secret.size > 0) throw new EncryptedValueError();
  return { edited, discarded: discards.length > 0 };
}

/** Dresses the config file's `{secure: …}` as the state's encrypted secret, which operations know not to open. */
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
