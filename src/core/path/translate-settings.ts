import semver from "semver";
import { type JsonObject, own, without } from "../json.js";
import { applyPatches } from "../patch/apply-patches.js";
import type { Patch } from "../rules/plan.js";
import type { SettingsTranslation } from "../state/credentials.js";
import { patternOf } from "../state/property-path.js";
import { recordedVersion } from "../state/providers.js";
import { type Resource, resourcesOf } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { type ConfigRound, roundsFor } from "./config-along-path.js";
import type { Bump, Hop } from "./hops.js";

/**
 * Gives settings the patches that the stack's config file gets along `hops`, as far as each provider's own version.
 * Without them a provider would have one setting under two names, which aws 7 refuses for `assumeRole`. `versions` are
 * those of the program that the config belongs to.
 */
export function settingsTranslation(
  bump: Bump,
  hops: readonly Hop[],
  versions: ReadonlyMap<string, string>,
): SettingsTranslation {
  const rounds = roundsFor(bump, hops, { versions });
  return (configured, provider) => {
    const version = recordedVersion(provider) ?? bump.from;
    let settings = configured;
    for (const round of rounds) settings = afterRound(settings, round, provider, version);
    const laterPatches = bump.rules.patches.filter(({ at }) => semver.gt(at, version));
    return withoutLaterNames(settings, laterPatches, provider);
  };
}

function afterRound(settings: JsonObject, round: ConfigRound, { urn, type }: Resource, version: string): JsonObject {
  const { span, patches } = round;
  if (semver.gt(span.from, version)) return settings;
  const upTo = semver.lt(version, span.version) ? version : span.version;
  const inputs = { ...settings, version: span.from };
  const state = { version: 3, deployment: { resources: [{ urn, type, inputs, outputs: inputs }] } };
  const [patched] = resourcesOf(applyPatches(state, patches, span.provider, upTo).state);
  return without(patched?.inputs ?? {}, "version");
}

/**
 * A config that is already edited for the target has a setting under a name that an older provider does not know. Patches
 * cannot be reversed, so that provider keeps the value that it has under the old name.
 */
function withoutLaterNames(settings: JsonObject, laterPatches: readonly Patch[], provider: Resource): JsonObject {
  const isStored = (path: string): boolean => own(provider.inputs, settingAt(path)) !== undefined;
  const forProvider = laterPatches.filter(({ types }) => isOfType(types, provider.type));
  let usable = settings;
  for (const { move } of forProvider.flatMap(({ operations }) => operations)) {
    if (move && isStored(move.from) && !isStored(move.to)) usable = without(usable, settingAt(move.to));
  }
  return usable;
}

function settingAt(path: string): string {
  return String(patternOf(path)[0]);
}
