// A component package, such as awsx or eks, makes resources of other providers, on versions that it chooses. Its own
// metadata says which: each release depends on a range of the provider's SDK, and a package that runs as a plugin is
// built with the lowest version of that range.
import semver from "semver";
import { groupBy } from "../collections.js";
import { own } from "../json.js";
import type { Target } from "../report.js";
import { isDefaultProvider, isReadable, packageOf, recordedVersions, urnOfReference } from "../state/providers.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import { isInComponent, parseUrn } from "../state/urn.js";
import type { AskedVersions } from "./held.js";

export interface ComponentRelease {
  version: string;
  /** By provider, the range of its SDK that the release depends on. */
  requires: Readonly<Record<string, string>>;
  /** It runs as a plugin with SDKs of its own, and not in the program's process. */
  isRemote: boolean;
}

/** The resources of other providers that lie within a package's components. */
export function resourcesMadeBy(state: State, name: string): Resource[] {
  return resourcesOf(state).filter((resource) => {
    const ancestorTypes = parseUrn(resource.urn).qualifiedType.split("$").slice(0, -1);
    return (
      isReadable(resource) &&
      packageOf(resource.type) !== name &&
      ancestorTypes.some((type) => packageOf(type) === name)
    );
  });
}

/** A provider that has to move because a component package does. */
export interface PinnedProvider extends Target {
  /** The program's own SDK stays as it is, and so do the resources that the program makes with it. */
  isComponentsOnly: boolean;
}

/** `declared` has the versions that the program's manifest asks for. */
export function providersPinnedBy(
  name: string,
  { requires, isRemote }: ComponentRelease,
  states: readonly State[],
  declared: ReadonlyMap<string, string>,
): PinnedProvider[] {
  return Object.entries(requires).flatMap(([provider, range]): PinnedProvider[] => {
    const pinned = lowestOf(range);
    const versions = states.flatMap((state) => versionsOf(state, provider, resourcesMadeBy(state, name)));
    if (!pinned || !versions.some((version) => semver.lt(version, pinned))) return [];

    const inProgram = declared.get(provider);
    if (!inProgram || semver.lt(inProgram, pinned)) return [{ provider, to: pinned, isComponentsOnly: false }];
    const ownVersions = states.flatMap((state) => versionsOf(state, provider, topLevelResources(state)));
    const isComponentsOnly = isRemote && ownVersions.every((version) => version === inProgram);
    return [{ provider, to: isComponentsOnly ? pinned : inProgram, isComponentsOnly }];
  });
}

/** Of what several packages pin one provider to, the latest. A move of the whole program goes before any other. */
export function onePerProvider(pinned: readonly PinnedProvider[]): PinnedProvider[] {
  return groupBy(pinned, ({ provider }) => provider).flatMap((ofProvider) => {
    const forProgram = ofProvider.filter(({ isComponentsOnly }) => !isComponentsOnly);
    const candidates = forProgram.length > 0 ? forProgram : ofProvider;
    return candidates.toSorted((a, b) => semver.compare(a.to, b.to)).slice(-1);
  });
}

/**
 * The version that the program will ask for with each resource of a provider that moves only for `packages`, or `undefined`
 * if they have made none in this stack. A resource with an explicit provider keeps that one's version, wherever it is made.
 */
export function versionsAfterPin(
  state: State,
  { provider, to }: Target,
  packages: readonly string[],
): AskedVersions | undefined {
  const versionOf = recordedVersions(state, provider);
  const madeByPackages = packages.flatMap((name) => resourcesMadeBy(state, name));
  const moving = new Set(madeByPackages.filter((resource) => versionOf(resource) && hasDefaultProvider(resource)));
  if (moving.size === 0) return undefined;
  const resources = resourcesOf(state).filter((resource) => isReadable(resource) && versionOf(resource));
  return new Map(resources.map((resource) => [resource.urn, moving.has(resource) ? to : versionOf(resource)]));
}

/** What a package that does not move keeps from reaching a target. */
export interface HeldByPackage {
  count: number;
  /** The version that those resources are on. */
  version: string;
  /** The package's newest release for the target's major, if it has one. */
  release?: string;
}

/** `releases` are the package's own from the one that the program is on, oldest first. */
export function heldByPackage(
  state: State,
  name: string,
  releases: readonly ComponentRelease[],
  { provider, to }: Target,
): HeldByPackage | undefined {
  const rangeIn = (release: ComponentRelease | undefined): string => own(release?.requires, provider) ?? "*";
  const admitsMajor = (release: ComponentRelease | undefined): boolean =>
    semver.intersects(rangeIn(release), `${semver.major(to)}.x`);
  const versions = versionsOf(state, provider, resourcesMadeBy(state, name).filter(hasDefaultProvider));
  const behind = versions.filter((version) => semver.major(version) < semver.major(to));
  const [version] = semver.sort(behind);
  if (!version || admitsMajor(releases[0])) return undefined;

  const forMajor = releases.filter((release) => !semver.prerelease(release.version) && admitsMajor(release));
  // A release that needs a later version than the target would take the program's own SDK past that.
  const fitting = forMajor.findLast((release) => semver.lte(lowestOf(rangeIn(release)) ?? to, to));
  return { count: behind.length, version, release: (fitting ?? forMajor[0])?.version };
}

function lowestOf(range: string): string | undefined {
  return semver.validRange(range) ? semver.minVersion(range)?.version : undefined;
}

function versionsOf(state: State, provider: string, resources: readonly Resource[]): string[] {
  const versionOf = recordedVersions(state, provider);
  return resources.flatMap((resource) => versionOf(resource) ?? []);
}

function topLevelResources(state: State): Resource[] {
  return resourcesOf(state).filter((resource) => isReadable(resource) && !isInComponent(resource.urn));
}

function hasDefaultProvider({ provider = "" }: Resource): boolean {
  return isDefaultProvider(urnOfReference(provider));
}
