import { groupBy } from "../collections.js";
import type { Notice } from "../report.js";
import { crosses } from "../rules/rules.js";
import { type Plugin, packageOf } from "../state/providers.js";
import { resourcesOf, type State } from "../state/state.js";
import { matchType } from "../state/urn.js";
import { atMost } from "../text.js";

/** A type that the last SDK of one major has, and a later one lacks. */
export interface RemovedType {
  /** One type, or a pattern with a `*` if `only` is given. */
  type: string;
  /** The names that the pattern's `*` stands for. */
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
  const types: string[] = [];
  const notices: Notice[] = [];
  const crossed = removed.filter(({ since }) => crosses(bump.from, bump.to, since));
  if (crossed.length === 0) return { types, notices };

  const resources = resourcesOf(state).filter((each) => !each.delete && packageOf(each.type) === bump.plugin.name);
  for (const group of groupBy(resources, ({ type }) => type)) {
    const { type } = group[0];
    const removal = crossed.find((each) => isRemovalOf(each, type));
    if (!removal) continue;
    types.push(type);
    const message = describeRemoval(bump.plugin.name, type, removal);
    for (const { urn } of group) notices.push({ kind: "source-edit", urn, message });
  }
  return { types, notices };
}

/** For a bump that goes back a major: a notice for each resource whose type took the place of one that the target has. */
export function renamesBackIn(
  state: State,
  { plugin, from, to }: { plugin: Plugin; from: string; to: string },
  removed: readonly RemovedType[],
): Notice[] {
  // A type that names an API version was only another form of its successor, which the earlier major has too.
  const renamed = removed.filter(
    ({ since, only, type }) => crosses(to, from, since) && !only && !API_VERSION.test(type),
  );
  if (renamed.length === 0) return [];
  return resourcesOf(state).flatMap(({ urn, type }): Notice[] => {
    const earlier = renamed.filter(({ successors }) => successors.includes(type)).map((removal) => removal.type);
    const message = `In ${plugin.name} ${to}, ${type} was ${earlier.join(" or ")}. If that release lacks the later name, the run gives the state the earlier one, and the program must use it too.`;
    return earlier.length > 0 ? [{ kind: "source-edit", urn, message }] : [];
  });
}

const API_VERSION = /\/v\d{8}/;

function isRemovalOf(removal: RemovedType, type: string): boolean {
  if (!removal.only) return removal.type === type;
  return removal.only.includes(matchType(removal.type, type) ?? "");
}

function describeRemoval(provider: string, type: string, { since, successors }: RemovedType): string {
  const lead = `The SDK of ${provider} ${since} no longer has ${type}.`;
  if (successors.length === 0) {
    return `${lead} No other type claims it. Do not just delete it from the program, which would delete the real resource.`;
  }
  const choice = successors.length > 1 ? `one of ${atMost(5, successors, "type").join(", ")}` : successors.join();
  return `${lead} In the program, use ${choice}, which has it as an alias.`;
}
