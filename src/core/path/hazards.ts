import semver from "semver";
import { applyPatches } from "../patch/apply-patches.js";
import type { Target } from "../report.js";
import { concerns, crosses, type Rules } from "../rules/rules.js";
import {
  isDefaultProvider,
  providerResources,
  providersIn,
  recordedVersion,
  recordedVersions,
  resourcesOn,
} from "../state/providers.js";
import { resourcesOf, type State, typesIn, withResources } from "../state/state.js";
import { isInComponent } from "../state/urn.js";
import { resourcesMadeBy } from "./component-packages.js";
import { blockOn } from "./requests.js";

export interface VersionsInUse {
  provider: string;
  /** Oldest first. */
  inState: readonly string[];
  inProgram: string | undefined;
  /** The version that the program asks for with each resource, if it was run. */
  asked?: ReadonlyMap<string, string | undefined>;
  /** Already narrowed to the types that the stack holds. */
  rules: Rules;
}

/**
 * The versions that the next `up` would move resources off, as after an `up` that failed half way. A component or a
 * `version:` option can hold resources on another version for good, and such versions are left out. Only the program
 * can tell which those are. If it was not run, the resources within components are taken to be held.
 */
export function versionsBehind(
  state: State,
  { provider, inState, inProgram, asked }: Omit<VersionsInUse, "rules">,
): string[] {
  if (!inProgram) return [];
  const isHeld = (urn: string, version: string): boolean => {
    if (!asked) return isInComponent(urn);
    return asked.has(urn) ? asked.get(urn) === version : [...asked.values()].includes(version);
  };
  const hasMovingResources = (version: string): boolean =>
    resourcesOn(state, provider, version).some(({ urn }) => !isHeld(urn, version));
  return inState.filter((version) => version !== inProgram && hasMovingResources(version));
}

/** The reasons why a `pulumi up` could do harm as things stand. Empty if there are none. */
export function hazardsOf(whole: State, withHeld: VersionsInUse): string[] {
  const blocked = blockedVersions(withHeld);
  const { state, inUse } = withoutHeldVersions(whole, withHeld);
  const { inState, inProgram } = inUse;
  if (!inProgram) return blocked;
  const recorded = inState.includes(inProgram) ? inProgram : inState.at(-1);
  if (!recorded) return blocked;

  if (semver.major(inProgram) !== semver.major(recorded)) {
    return [...blocked, `The program is on ${inProgram} and the state on ${recorded}, which is another major.`];
  }
  const unmigrated = versionsLeftByFailedUp(state, { provider: inUse.provider, to: inProgram }).map(
    (version) =>
      `The state records ${inProgram} and still has a provider of ${version}, as after an \`up\` that failed before it had migrated the resources.`,
  );
  return [
    ...blocked,
    ...halfWayHazards(state, inUse, inProgram),
    ...unmigrated,
    ...patchHazards(state, inUse, inProgram, recorded),
  ];
}

/**
 * The next `up` hands a held resource to the version that wrote it, so nothing speaks against that, whatever the program's
 * own version. If the program was not run, that is sure only of a resource that a package's own plugin has made.
 */
function withoutHeldVersions(state: State, inUse: VersionsInUse): { state: State; inUse: VersionsInUse } {
  const { provider, inState, inProgram, asked } = inUse;
  const madeByPlugins = new Set(providersIn(state).flatMap((name) => resourcesMadeBy(state, name)));
  const behind = versionsBehind(state, inUse);
  const isHeld = (version: string): boolean => {
    const resources = resourcesOn(state, provider, version);
    if (version === inProgram || resources.length === 0 || behind.includes(version)) return false;
    return asked !== undefined || resources.every((resource) => madeByPlugins.has(resource));
  };
  const held = inState.filter(isHeld);
  const versionOf = recordedVersions(state, provider);
  const others = resourcesOf(state).filter((resource) => !held.includes(versionOf(resource) ?? ""));
  return {
    state: withResources(state, others),
    inUse: { ...inUse, inState: inState.filter((version) => !held.includes(version)) },
  };
}

function blockedVersions({ inState, inProgram, rules }: VersionsInUse): string[] {
  const versions = new Set(inState);
  if (inProgram) versions.add(inProgram);
  return [...versions].flatMap((version) => {
    const rule = blockOn(version, rules);
    return rule ? [`${version} is a blocked release (${rule.id}).`] : [];
  });
}

function halfWayHazards(state: State, inUse: VersionsInUse, inProgram: string): string[] {
  const isPartlyMoved = inUse.inState.includes(inProgram);
  const leftBehind = versionsBehind(state, inUse).filter(
    (version) => isPartlyMoved || semver.major(version) !== semver.major(inProgram),
  );
  return leftBehind.map(
    (version) =>
      `The program is on ${inProgram} and part of the state on ${version}, as after an \`up\` that failed half way.`,
  );
}

/**
 * Pulumi deletes the old default provider only at the end of an `up` that succeeds. One that fails leaves it in the state,
 * unused and after the resources that it has recorded on the new version, of which it may have migrated none. A provider
 * that the program still uses for functions has no resources either, but as a rule it comes before the last of those.
 */
export function versionsLeftByFailedUp(state: State, { provider, to }: Target): string[] {
  const lastMoved = resourcesOn(state, provider, to).at(-1);
  if (!lastMoved) return [];
  const resources = resourcesOf(state);
  const notReached = resources.slice(resources.indexOf(lastMoved));
  return providerResources(state, provider)
    .filter((each) => isDefaultProvider(each.urn) && notReached.includes(each))
    .flatMap((each) => recordedVersion(each) ?? [])
    .filter((version) => semver.major(version) < semver.major(to))
    .filter((version) => resourcesOn(state, provider, version).length === 0);
}

/** The patches that lie between the program's version and the state's, in either direction. */
function patchHazards(state: State, { provider, rules }: VersionsInUse, inProgram: string, recorded: string): string[] {
  const { applied } = applyPatches(state, rules.patches, provider, inProgram);
  const dueIds = new Set(applied.map(({ id }) => id));
  const stackTypes = typesIn(state);
  const passed = rules.patches.filter((patch) => crosses(inProgram, recorded, patch.at) && concerns(patch, stackTypes));
  return [
    ...[...dueIds].map((id) => `The patch ${id} is due before ${inProgram} can use this state.`),
    ...passed.map(({ id }) => `The state is past the patch ${id}, and the program, on ${inProgram}, is not.`),
  ];
}
