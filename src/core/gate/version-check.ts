import semver from "semver";
import { distinctBy } from "../collections.js";
import type { AskedVersions } from "../path/held.js";
import type { Bump } from "../path/hops.js";
import type { Anomaly, AppliedPatch, Notice } from "../report.js";
import { isDefaultNameFor } from "../state/pin.js";
import { packageProvidedBy, urnOfReference } from "../state/providers.js";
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

/** `expected` lists likely versions. It is needed for prereleases, which cannot be read back from a provider's name. */
export function usagesIn({ steps }: EngineLog, expected: readonly string[] = []): Usage[] {
  const versionByProvider = new Map(steps.filter((step) => step.version).map((step) => [step.urn, step.version]));
  const usages = steps.flatMap(({ urn, provider: reference }) => {
    if (!reference) return [];
    const providerUrn = urnOfReference(reference);
    const provider = packageProvidedBy(typeOf(providerUrn));
    if (!provider) return [];
    // Before CLI 3.131 a default provider has no step, and only its name tells its version.
    const version = versionByProvider.get(providerUrn) ?? versionInName(parseUrn(providerUrn).name, expected);
    const component = parseUrn(urn).qualifiedType.split("$").at(-2);
    return [{ urn, provider, version, component }];
  });
  return distinctBy(usages, ({ urn }) => urn);
}

function versionInName(providerName: string, expected: readonly string[]): string | undefined {
  const match = expected.find((version) => isDefaultNameFor(providerName, version));
  return match ?? /^default_(\d+_\d+_\d+)/.exec(providerName)?.[1]?.replaceAll("_", ".");
}

function usagesOfBump(preview: EngineLog, { plugin, to }: Bump): Usage[] {
  return usagesIn(preview, [to]).filter(({ provider }) => provider === plugin.name);
}

/** Returns a lookup of the URN that a resource of the preview has in the state, before any alias. */
function storedUrnsIn({ steps }: EngineLog): (urn: string) => string {
  const storedUrns = new Map(steps.map(({ urn, old }) => [urn, old.urn ?? urn]));
  return (urn) => storedUrns.get(urn) ?? urn;
}

/** The version of one provider that a preview asks for with each resource, for `heldResources`. */
export function versionsAskedIn(preview: EngineLog, bump: Bump): AskedVersions {
  const storedUrnOf = storedUrnsIn(preview);
  return new Map(usagesOfBump(preview, bump).map(({ urn, version }) => [storedUrnOf(urn), version]));
}

/**
 * The versions in the steps of a package's provider resources. They are the only evidence for a package that has
 * nothing but components, since a component names no provider.
 */
export function versionsLoaded({ steps }: EngineLog, provider: string): string[] {
  const providerSteps = steps.filter(({ type }) => packageProvidedBy(type) === provider);
  return providerSteps.flatMap(({ version }) => version ?? []);
}

export interface VersionCheck {
  bump: Bump;
  /** The patches that resources received, under their present URNs, with the version that each is for. */
  patches: readonly (Pick<AppliedPatch, "id" | "urn"> & { at: string })[];
  /** False if all resources are held, and for a package that only has components, which name no provider. */
  hasResources: boolean;
  /** The resources that have stayed on their version, with the URNs that the state has. */
  held: ReadonlySet<string>;
}

interface VersionFindings {
  anomalies: Anomaly[];
  notices: Notice[];
}

/**
 * Checks that a preview ran on the target. A program on the old SDK previews clean against upgraded state, and its next
 * `up` would undo the upgrade.
 */
export function checkVersions(preview: EngineLog, check: VersionCheck): VersionFindings {
  const { bump, hasResources, held } = check;
  const provider = bump.plugin.name;
  const usages = usagesOfBump(preview, bump);
  const versions = usages.length > 0 ? usages.map(({ version }) => version) : versionsLoaded(preview, provider);
  if (versions.length === 0 && !hasResources) {
    const message = `Not checked: which version of ${provider} the program runs on. No resource names it.`;
    return { anomalies: [], notices: [{ kind: "not-checked", message }] };
  }

  const areAllHeld = !hasResources && held.size > 0;
  if (!versions.includes(bump.to) && !areAllHeld) {
    const names = new Set(versions.map((version) => version ?? "an unpinned version"));
    const inUse = names.size > 0 ? [...names].join(", ") : "none of it";
    const message = `No resource of the program is on ${provider} ${bump.to}; it uses ${inUse}.`;
    const hint = `Put the program, and any component package that brings its own ${provider}, on ${bump.to}, and install.`;
    return { anomalies: [staleVersion(bump, message, hint)], notices: [] };
  }
  const offTarget = usages.filter(({ version }) => version !== bump.to);
  return checkResourcesOffTarget(offTarget, preview, check);
}

/** A resource on another version than the target blocks the upgrade if that version may be unable to read its state. */
function checkResourcesOffTarget(
  usages: readonly Usage[],
  preview: EngineLog,
  { bump, patches, held }: VersionCheck,
): VersionFindings {
  const provider = bump.plugin.name;
  const storedUrnOf = storedUrnsIn(preview);
  const created = new Set(preview.steps.filter(({ op }) => op === "create").map(({ urn }) => urn));
  const anomalies: Anomaly[] = [];
  const notices: Notice[] = [];
  for (const { urn, version, component } of usages) {
    if (!version) {
      const message = `The program pins no version of ${provider} for this resource, so nothing shows what the preview ran on.`;
      anomalies.push(staleVersion(bump, message, `Give it, or its provider, the option \`version: ${bump.to}\`.`, urn));
      continue;
    }
    const cause = component
      ? `the component ${component}, through its own dependency or a \`version:\` option,`
      : "a `version:` option, on it or its provider, or a second copy of the SDK";
    if (held.has(storedUrnOf(urn))) {
      if (bump.isComponentsOnly) continue;
      const message = `This resource was left out of the hops. It is on ${provider} ${version} after the next \`up\`: ${cause} asks for that version.`;
      notices.push({ kind: "version", urn, message });
      continue;
    }

    const message = `The next \`up\` moves this resource to ${provider} ${version}: ${cause} asks for that version.`;
    const hint = `Move that to ${bump.to} too. A component package can move in the same run, with a second --provider and --to.`;
    const laterPatch = patches.find((patch) => patch.urn === urn && semver.lt(version, patch.at));
    // A resource that is yet to be created has no state that an earlier major could fail on.
    const hasStateOfLaterMajor = !created.has(urn) && semver.major(version) < semver.major(bump.to);
    if (laterPatch) {
      anomalies.push(staleVersion(bump, `${message} It predates the patch ${laterPatch.id}.`, hint, urn));
    } else if (hasStateOfLaterMajor) {
      anomalies.push(staleVersion(bump, message, hint, urn));
    } else {
      notices.push({ kind: "version", urn, message });
    }
  }
  return { anomalies, notices };
}

function staleVersion({ plugin, to }: Bump, message: string, hint: string, urn?: string): Anomaly {
  return { kind: "stale-version", cause: "program", paths: [], provider: plugin.name, hop: to, urn, message, hint };
}
