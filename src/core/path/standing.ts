import semver from "semver";
import { applyPatches } from "../patch/apply-patches.js";
import { crosses, type Rules } from "../plan/rules.js";
import { type State, typesIn } from "../state/state.js";
import { isOfType } from "../state/urn.js";
import { blockOn } from "./requests.js";

export interface Standing {
  provider: string;
  /** Oldest first. */
  inState: readonly string[];
  inProgram: string | undefined;
  /** Already narrowed to the types that the stack holds. */
  rules: Rules;
}

/** Why a `pulumi up` could do harm as things stand; empty if nothing speaks against it. */
export function hazardsOf(state: State, { provider, inState, inProgram, rules }: Standing): string[] {
  const blocked = [...new Set([...inState, ...(inProgram ? [inProgram] : [])])].flatMap((version) => {
    const rule = blockOn(version, rules);
    return rule ? [`${version} is a blocked release (${rule.id}).`] : [];
  });
  // With several versions in the state, the older ones belong to components that bring their own.
  const recorded = inProgram && inState.includes(inProgram) ? inProgram : inState.at(-1);
  if (!inProgram || !recorded) return blocked;

  if (semver.major(inProgram) !== semver.major(recorded)) {
    return [...blocked, `The program is on ${inProgram} and the state on ${recorded}, which is another major.`];
  }
  const due = new Set(applyPatches(state, rules.patches, provider, inProgram).applied.map(({ id }) => id));
  const held = typesIn(state);
  const ahead = rules.patches.filter(
    ({ at, types }) => crosses(inProgram, recorded, at) && held.some((type) => isOfType(types, type)),
  );
  return [
    ...blocked,
    ...[...due].map((id) => `The patch ${id} is due before ${inProgram} can use this state.`),
    ...ahead.map(({ id }) => `The state is past the patch ${id}, and the program, on ${inProgram}, is not.`),
  ];
}
