import semver from "semver";
import { applyPatches } from "../patch/apply-patches.js";
import { crosses, type Rules } from "../rules/rules.js";
import { resourcesOn } from "../state/providers.js";
import { type State, typesIn } from "../state/state.js";
import { isInComponent, isOfType } from "../state/urn.js";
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
 * `version:` option can hold resources on another one for good. Only the program can tell; if it was not asked, the
 * resources within components are taken to be held.
 */
export function versionsBehind(
  state: State,
  { provider, inState, inProgram, asked }: Omit<VersionsInUse, "rules">,
): string[] {
  const isHeld = (urn: string, version: string): boolean => {
    if (!asked) return isInComponent(urn);
    return asked.has(urn) ? asked.get(urn) === version : [...asked.values()].includes(version);
  };
  const isMoved = (version: string): boolean =>
    resourcesOn(state, provider, version).some(({ urn }) => !isHeld(urn, version));
  return inProgram ? inState.filter((version) => version !== inProgram && isMoved(version)) : [];
}

/** Why a `pulumi up` could do harm as things stand; empty if nothing speaks against it. */
export function hazardsOf(state: State, inUse: VersionsInUse): string[] {
  const { provider, inState, inProgram, rules } = inUse;
  const blocked = [...new Set([...inState, ...(inProgram ? [inProgram] : [])])].flatMap((version) => {
    const rule = blockOn(version, rules);
    return rule ? [`${version} is a blocked release (${rule.id}).`] : [];
  });
  const recorded = inProgram && inState.includes(inProgram) ? inProgram : inState.at(-1);
  if (!inProgram || !recorded) return blocked;

  if (semver.major(inProgram) !== semver.major(recorded)) {
    return [...blocked, `The program is on ${inProgram} and the state on ${recorded}, which is another major.`];
  }
  const isHalfWay = inState.includes(inProgram);
  const left = versionsBehind(state, inUse).filter(
    (version) => isHalfWay || semver.major(version) !== semver.major(inProgram),
  );
  const due = new Set(applyPatches(state, rules.patches, provider, inProgram).applied.map(({ id }) => id));
  const held = typesIn(state);
  const ahead = rules.patches.filter(
    ({ at, types }) => crosses(inProgram, recorded, at) && held.some((type) => isOfType(types, type)),
  );
  return [
    ...blocked,
    ...left.map(
      (version) =>
        `The program is on ${inProgram} and part of the state on ${version}, as after an \`up\` that failed half way.`,
    ),
    ...[...due].map((id) => `The patch ${id} is due before ${inProgram} can use this state.`),
    ...ahead.map(({ id }) => `The state is past the patch ${id}, and the program, on ${inProgram}, is not.`),
  ];
}
