// A baseline that ran on the target would excuse everything that the upgrade does, so its versions are checked.

import semver from "semver";
import type { Bump } from "../path/hops.js";
import { recordedVersions, resourcesOn, useOf } from "../state/providers.js";
import { resourcesOf, type State } from "../state/state.js";
import type { EngineLog } from "./engine-log.js";
import { type Usage, usagesIn, versionsLoaded } from "./version-check.js";

/** Says why a preview cannot count as one on the old version. Returns `undefined` if it can. */
export function whyNotOld(preview: EngineLog, bump: Bump, start: State): string | undefined {
  const provider = bump.plugin.name;
  const oldVersions = oldVersionsOf(bump, start);
  const usages = usagesIn(preview, [...oldVersions, bump.to]).filter((usage) => usage.provider === provider);
  if (usages.length === 0 && preview.errors.length === 0) {
    const hasStoredResources = oldVersions.some((version) => resourcesOn(start, provider, version).length > 0);
    if (hasStoredResources) return `The baseline has no resource of ${provider}.`;
  }

  const ranOn = (version: string | undefined): string =>
    `The baseline ran on ${provider} ${version ?? "of no stated version"}, and the state was written by ${oldVersions.join(" and ")}.`;
  const versionOf = recordedVersions(start, provider);
  const recorded = new Map(resourcesOf(start).map((resource) => [resource.urn, versionOf(resource)]));
  const moved = usages.filter(({ urn, version }) => !version || version !== recorded.get(urn));
  // No resource may be ahead of its own recorded version, even if that newer version wrote other resources.
  const ahead = moved.find((usage) => isAhead(usage, recorded.get(usage.urn)));
  if (ahead) return ranOn(ahead.version);

  const versions = usages.length > 0 ? moved.map(({ version }) => version) : versionsLoaded(preview, provider);
  for (const version of versions) {
    if (!version || !isOld(version, oldVersions, bump.to)) return ranOn(version);
  }
  return undefined;
}

function oldVersionsOf({ plugin, from, to }: Bump, start: State): string[] {
  if (from === to) return [to];
  const inState = useOf(start, plugin.name)?.versions ?? [];
  return inState.filter((version) => version !== to);
}

function isAhead({ version }: Usage, recorded: string | undefined): boolean {
  if (!version || !recorded) return false;
  return semver.gt(version, recorded);
}

/** An even older version counts too, since a component may hold its resources on one. */
function isOld(version: string, oldVersions: readonly string[], target: string): boolean {
  if (oldVersions.includes(version)) return true;
  return semver.lt(version, target) && oldVersions.some((old) => semver.lt(version, old));
}
