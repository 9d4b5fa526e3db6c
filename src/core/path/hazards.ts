import semver from "semver";
import { applyPatches } from "../patch/apply-patches.js";
import { concerns, crosses, type Rules } from "../rules/rules.js";
import { resourcesOn } from "../state/providers.js";
import { type State, typesIn } from "../state/state.js";
import { isInComponent } from "../state/urn.js";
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
export function hazardsOf(state: State, inUse: VersionsInUse): string[] {
  const { inState, inProgram } = inUse;
  const blocked = blockedVersions(inUse);
  if (!inProgram) return blocked;
  const recorded = inState.includes(inProgram) ? inProgram : inState.at(-1);
  if (!recorded) return blocked;

  if (semver.major(inProgram) !== semver.major(recorded)) {
    return [...blocked, `The program is on ${inProgram} and the state on ${recorded}, which is another major.`];
  }
  return [
    ...blocked,
    ...halfWayHazards(state, inUse, inProgram),
    ...unmigratedHazards(state, inUse, inProgram),
    ...patchHazards(state, inUse, inProgram, recorded),
  ];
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
 * Pulumi deletes the old default provider only at the end of an `up` that succeeds. If that of an earlier major is left
 * with no resource on it, an `up` has recorded the new version and failed, and may have migrated nothing.
 */
function unmigratedHazards(state: State, { provider, inState }: VersionsInUse, inProgram: string): string[] {
  const earlier = inState.filter((version) => semver.major(version) < semver.major(inProgram));
  const unused = earlier.filter((version) => resourcesOn(state, provider, version).length === 0);
  if (!inState.includes(inProgram)) return [];
  return unused.map(
    (version) =>
      `The state records ${inProgram} and still has a provider of ${version}, as after an \`up\` that failed before it had migrated the resources.`,
  );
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
