import semver from "semver";
import { distinctBy } from "../collections.js";
import type { Move } from "../path/route.js";
import type { Anomaly, AppliedPatch, Notice } from "../report.js";
import { defaultProviderName } from "../state/pin.js";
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

export interface VersionCheck {
  move: Move;
  /** The patches that resources received, under their present URNs, with the version that each is for. */
  patches: readonly (Pick<AppliedPatch, "id" | "urn"> & { at: string })[];
  /** False for a package that only has components, which name no provider. */
  hasResources: boolean;
}

/** A program on the old SDK previews clean against upgraded state, and its next `up` would undo the upgrade. */
export function checkVersions(
  preview: EngineLog,
  { move, patches, hasResources }: VersionCheck,
): { anomalies: Anomaly[]; notices: Notice[] } {
  const provider = move.plugin.name;
  const usages = usagesIn(preview, [move.to]).filter((usage) => usage.provider === provider);
  const stale = (message: string, hint: string, urn?: string): Anomaly => ({
    kind: "stale-version",
    urn,
    paths: [],
    provider,
    hop: move.to,
    message,
    hint,
  });

  if (!usages.some(({ version }) => version === move.to) && (hasResources || usages.length > 0)) {
    const seen = [...new Set(usages.map(({ version }) => version ?? "an unpinned version"))].join(", ") || "none of it";
    const hint = `Put the program, and any component package that brings its own ${provider}, on ${move.to}, and install.`;
    return {
      anomalies: [stale(`No resource of the program is on ${provider} ${move.to}; it uses ${seen}.`, hint)],
      notices: [],
    };
  }

  const anomalies: Anomaly[] = [];
  const notices: Notice[] = [];
  for (const { urn, version, component } of usages.filter((usage) => usage.version !== move.to)) {
    if (!version) {
      notices.push({
        kind: "not-checked",
        urn,
        message: `Not checked: the program pins no version of ${provider} for this resource.`,
      });
      continue;
    }
    const cause = component
      ? `the component ${component}, through its own dependency or a \`version:\` option,`
      : "a `version:` option, on it or its provider, or a second copy of the SDK";
    const message = `The next \`up\` moves this resource to ${provider} ${version}: ${cause} asks for that version.`;
    const patch = patches.find((each) => each.urn === urn && semver.lt(version, each.at));
    const hint = `Move that to ${move.to} too. A component package can move in the same run, with a second --provider and --to.`;
    if (patch) anomalies.push(stale(`${message} It predates the patch ${patch.id}.`, hint, urn));
    else if (semver.major(version) < semver.major(move.to)) anomalies.push(stale(message, hint, urn));
    else notices.push({ kind: "version", urn, message });
  }
  return { anomalies, notices };
}
