import semver from "semver";
import { distinctBy } from "../collections.js";
import type { AskedVersions } from "../path/held.js";
import type { Bump } from "../path/hops.js";
import type { Anomaly, AppliedPatch, Notice } from "../report.js";
import { defaultProviderName } from "../state/pin.js";
import { packageProvidedBy, recordedVersions, resourcesOn, urnOfReference, useOf } from "../state/providers.js";
import { resourcesOf, type State } from "../state/state.js";
import { parseUrn, typeOf } from "../state/urn.js";
import type { EngineLog } from "./engine-log.js";

/** Which version of which provider the program asked for, for one resource. */
export interface Usage {
  urn: string;
  provider: string;
  version?: string;
  /** The component that holds the resource, if one does. */
  component?: string;
}

/** `expected` helps with prereleases, whose version cannot be read back from a default provider's name. */
export function usagesIn({ steps }: EngineLog, expected: readonly string[] = []): Usage[] {
  const stated = new Map(steps.filter((step) => step.version).map((step) => [step.urn, step.version]));
  const usages = steps.flatMap(({ urn, provider: reference }) => {
    const providerUrn = reference && urnOfReference(reference);
    const provider = providerUrn && packageProvidedBy(typeOf(providerUrn));
    if (!provider) return [];
    // Before CLI 3.131 a default provider has no step, and only its name tells.
    const { name } = parseUrn(providerUrn);
    const named =
      expected.find((version) => `${name}_`.startsWith(`${defaultProviderName(version)}_`)) ??
      /^default_(\d+_\d+_\d+)/.exec(name)?.[1]?.replaceAll("_", ".");
    const component = parseUrn(urn).qualifiedType.split("$").at(-2);
    return [{ urn, provider, version: stated.get(providerUrn) ?? named, component }];
  });
  return distinctBy(usages, ({ urn }) => urn);
}

/** What a preview has shown of one provider's versions, for `heldResources`. */
export function versionsAskedIn(preview: EngineLog, { plugin, to }: Bump): AskedVersions {
  const storedUrn = new Map(preview.steps.map(({ urn, old }) => [urn, old.urn ?? urn]));
  const usages = usagesIn(preview, [to]).filter(({ provider }) => provider === plugin.name);
  return new Map(usages.map(({ urn, version }) => [storedUrn.get(urn) ?? urn, version]));
}

/** A package that only has components names its provider with no resource, but the provider has a step of its own. */
function versionsLoaded({ steps }: EngineLog, provider: string): string[] {
  return steps.flatMap(({ type, version }) => (packageProvidedBy(type) === provider && version) || []);
}

/** Why a preview that was meant to be on the old version cannot count as that. */
export function whyNotOld(preview: EngineLog, { plugin, from, to }: Bump, start: State): string | undefined {
  const provider = plugin.name;
  const old = from === to ? [to] : (useOf(start, provider)?.versions ?? []).filter((version) => version !== to);
  // A component may hold its resources on something older still.
  const isOld = (version: string): boolean =>
    old.includes(version) || (semver.lt(version, to) && old.some((each) => semver.lt(version, each)));
  const versionOf = recordedVersions(start, provider);
  const recorded = new Map(resourcesOf(start).map((resource) => [resource.urn, versionOf(resource)]));

  const usages = usagesIn(preview, [...old, to]).filter((usage) => usage.provider === provider);
  const moved = usages.filter(({ urn, version }) => !version || version !== recorded.get(urn));
  // A version that is old for one resource may be just what another has yet to move to.
  const ahead = moved.find(({ urn, version }) => version && semver.gt(version, recorded.get(urn) ?? version));
  const ran = usages.length > 0 ? moved.map(({ version }) => version) : versionsLoaded(preview, provider);
  const showsNothing = usages.length === 0 && old.some((version) => resourcesOn(start, provider, version).length > 0);
  if (showsNothing && preview.errors.length === 0) return `The baseline has no resource of ${provider}.`;
  const wrong = ahead ? [ahead.version] : ran.filter((version) => !version || !isOld(version));
  if (wrong.length === 0) return undefined;
  return `The baseline ran on ${provider} ${wrong[0] ?? "of no stated version"}, and the state was written by ${old.join(" and ")}.`;
}

export interface VersionCheck {
  bump: Bump;
  /** The patches that resources received, under their present URNs, with the version that each is for. */
  patches: readonly (Pick<AppliedPatch, "id" | "urn"> & { at: string })[];
  /** False if all are held, and for a package that only has components, which name no provider. */
  hasResources: boolean;
  /** The resources that have stayed on their version, with the URNs that the state has. */
  held: ReadonlySet<string>;
}

/** A program on the old SDK previews clean against upgraded state, and its next `up` would undo the upgrade. */
export function checkVersions(
  preview: EngineLog,
  { bump, patches, hasResources, held }: VersionCheck,
): { anomalies: Anomaly[]; notices: Notice[] } {
  const provider = bump.plugin.name;
  const usages = usagesIn(preview, [bump.to]).filter((usage) => usage.provider === provider);
  const common = { kind: "stale-version" as const, cause: "program" as const, paths: [], provider, hop: bump.to };
  const stale = (message: string, hint: string, urn?: string): Anomaly => ({ ...common, urn, message, hint });

  const versions = usages.length > 0 ? usages.map(({ version }) => version) : versionsLoaded(preview, provider);
  if (versions.length === 0 && !hasResources) {
    const message = `Not checked: which version of ${provider} the program runs on. No resource names it.`;
    return { anomalies: [], notices: [{ kind: "not-checked", message }] };
  }
  const storedUrn = new Map(preview.steps.map(({ urn, old }) => [urn, old.urn ?? urn]));
  const isHeld = (urn: string): boolean => held.has(storedUrn.get(urn) ?? urn);
  if (!versions.includes(bump.to) && (hasResources || held.size === 0)) {
    const seen = [...new Set(versions.map((version) => version ?? "an unpinned version"))].join(", ") || "none of it";
    const hint = `Put the program, and any component package that brings its own ${provider}, on ${bump.to}, and install.`;
    return {
      anomalies: [stale(`No resource of the program is on ${provider} ${bump.to}; it uses ${seen}.`, hint)],
      notices: [],
    };
  }

  // A resource that is yet to be created has no state that an earlier major could fail on.
  const created = new Set(preview.steps.flatMap(({ op, urn }) => (op === "create" ? urn : [])));
  const isStored = (urn: string): boolean => !created.has(urn);
  const anomalies: Anomaly[] = [];
  const notices: Notice[] = [];
  for (const { urn, version, component } of usages.filter((usage) => usage.version !== bump.to)) {
    if (!version) {
      const message = `The program pins no version of ${provider} for this resource, so nothing shows what the preview ran on.`;
      anomalies.push(stale(message, `Give it, or its provider, the option \`version: ${bump.to}\`.`, urn));
      continue;
    }
    const cause = component
      ? `the component ${component}, through its own dependency or a \`version:\` option,`
      : "a `version:` option, on it or its provider, or a second copy of the SDK";
    if (isHeld(urn)) {
      const message = `This resource was left out of the hops. It is on ${provider} ${version} after the next \`up\`: ${cause} asks for that version.`;
      notices.push({ kind: "version", urn, message });
      continue;
    }
    const message = `The next \`up\` moves this resource to ${provider} ${version}: ${cause} asks for that version.`;
    const patch = patches.find((each) => each.urn === urn && semver.lt(version, each.at));
    const hint = `Move that to ${bump.to} too. A component package can move in the same run, with a second --provider and --to.`;
    if (patch) anomalies.push(stale(`${message} It predates the patch ${patch.id}.`, hint, urn));
    else if (isStored(urn) && semver.major(version) < semver.major(bump.to)) anomalies.push(stale(message, hint, urn));
    else notices.push({ kind: "version", urn, message });
  }
  return { anomalies, notices };
}
