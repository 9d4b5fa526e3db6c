import { groupBy } from "../collections.js";
import type { Notice } from "../report.js";
import { crosses } from "../rules/rules.js";
import { type Plugin, packageOf } from "../state/providers.js";
import { resourcesOf, type State } from "../state/state.js";
import { matchType } from "../state/urn.js";
import { atMost } from "../text.js";

/** A type that the last SDK of one major has, and a later one lacks. */
export interface RemovedType {
  /** With `only`, it has a `*` that stands for each of those. */
  type: string;
  only?: string[];
  since: string;
  /** The types that claim it as an alias. */
  successors: string[];
}

/** The stack's types that are gone by the end of a bump, and a notice for each of their resources. */
export function removalsIn(
  state: State,
  bump: { plugin: Plugin; from: string; to: string },
  removed: readonly RemovedType[],
): { types: string[]; notices: Notice[] } {
  const passed = removed.filter(({ since }) => crosses(bump.from, bump.to, since));
  const resources = resourcesOf(state).filter((each) => !each.delete && packageOf(each.type) === bump.plugin.name);
  const gone = groupBy(passed.length > 0 ? resources : [], ({ type }) => type).flatMap((group) => {
    const [{ type }] = group;
    const entry = passed.find((each) =>
      each.only ? each.only.includes(matchType(each.type, type) ?? "") : each.type === type,
    );
    return entry ? [{ type, group, message: describeRemoval(bump.plugin.name, type, entry) }] : [];
  });
  const notices = gone.flatMap(({ group, message }) =>
    group.map(({ urn }): Notice => ({ kind: "source-edit", urn, message })),
  );
  return { types: gone.map(({ type }) => type), notices };
}

function describeRemoval(provider: string, type: string, { since, successors }: RemovedType): string {
  const lead = `The SDK of ${provider} ${since} no longer has ${type}.`;
  if (successors.length === 0)
    return `${lead} No other type claims it. Do not just delete it from the program, which would delete the real resource.`;
  const choice = successors.length > 1 ? `one of ${atMost(5, successors, "type").join(", ")}` : successors.join();
  return `${lead} In the program, use ${choice}, which has it as an alias.`;
}
