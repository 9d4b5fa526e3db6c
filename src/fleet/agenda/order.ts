import { addTo } from "../../core/collections.js";
import type { Notice } from "../../core/report.js";
import type { AgendaRun, AgendaStack } from "./agenda.js";
import { components } from "./graph.js";

export interface DueStack extends AgendaStack, Pick<AgendaRun, "folder" | "project" | "workspace"> {
  /** Equal for stacks whose variables come from the same places. A run has one environment. */
  environment: string;
}

export interface Ordered {
  runs: AgendaRun[];
  /** Stacks that reference each other in a circle, and so are in no run. */
  cycles: DueStack[][];
  notices: Notice[];
}

/** Groups one wave's stacks into runs, and says which run follows which. Ids count up from `firstId`. */
export function orderWave(stacks: readonly DueStack[], firstId: number): Ordered {
  const byId = new Map(stacks.map((stack) => [stack.id, stack]));
  const sorted = components(stacks, ({ references }) => references.flatMap((id) => byId.get(id) ?? []));

  const groups = new Map<string, DueStack[]>();
  for (const stack of sorted.filter(({ length }) => length === 1).flat())
    addTo(groups, JSON.stringify([stack.folder, stack.environment]), stack);

  // Projects can reference each other both ways although no stacks do. Then only single stacks have an order.
  const circles = components(groups.values(), predecessorsIn([...groups.values()]));
  const separated = circles.flatMap((groups) => (groups.length === 1 ? groups : groups.flat().map((stack) => [stack])));
  const ids = new Map(separated.map((group, index) => [group, firstId + index]));
  const predecessorsOf = predecessorsIn(separated);
  return {
    runs: separated.flatMap((group, index) =>
      group.slice(0, 1).map(({ folder, project, workspace }) => ({
        id: firstId + index,
        folder,
        project,
        workspace,
        stacks: group.map(({ id, name, targets, references }) => ({ id, name, targets, references })),
        after: predecessorsOf(group).flatMap((other) => ids.get(other) ?? []),
      })),
    ),
    cycles: sorted.filter(({ length }) => length > 1),
    notices: circles.filter(({ length }) => length > 1).map(describeMutualReferences),
  };
}

function predecessorsIn(groups: readonly DueStack[][]): (group: DueStack[]) => DueStack[][] {
  const groupOf = new Map(groups.flatMap((group) => group.map(({ id }) => [id, group] as const)));
  return (group) => {
    const referenced = new Set(group.flatMap(({ references }) => references).map((id) => groupOf.get(id)));
    return [...referenced].filter((other): other is DueStack[] => other !== undefined && other !== group);
  };
}

function describeMutualReferences(groups: readonly DueStack[][]): Notice {
  const projects = [...new Set(groups.flat().map(({ project }) => project))].sort().join(", ");
  return {
    kind: "project",
    message: `References run both ways among ${projects}, so each stack has a run of its own.`,
  };
}
