import { addTo } from "../../core/collections.js";
import type { Notice } from "../../core/report.js";
import type { AgendaRun, AgendaStack } from "./agenda.js";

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
        stacks: group.map(({ id, name, fullName, targets, references }) => ({
          id,
          name,
          fullName,
          targets,
          references,
        })),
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

interface Visit<T> {
  node: T;
  index: number;
  /** The lowest index among the open nodes that can be reached from here. */
  lowest: number;
  edges: Iterator<T>;
  open: boolean;
}

/**
 * The strongly connected components, each after those that it points to. One with several nodes is a cycle. This is
 * Tarjan's algorithm without recursion, since a chain of references can be longer than the call stack is deep.
 */
export function components<T>(nodes: Iterable<T>, edgesOf: (node: T) => Iterable<T>): T[][] {
  const visits = new Map<T, Visit<T>>();
  const found: T[][] = [];
  const open: Visit<T>[] = [];
  const trail: Visit<T>[] = [];
  const enter = (node: T): void => {
    const index = visits.size;
    const visit = { node, index, lowest: index, edges: edgesOf(node)[Symbol.iterator](), open: true };
    visits.set(node, visit);
    open.push(visit);
    trail.push(visit);
  };
  const leave = (visit: Visit<T>): void => {
    trail.pop();
    const parent = trail.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest < visit.index) return;
    const members = open.splice(open.lastIndexOf(visit));
    for (const member of members) member.open = false;
    found.push(members.map(({ node }) => node));
  };

  for (const root of nodes) {
    if (!visits.has(root)) enter(root);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const edge = visit.edges.next();
      const seen = edge.done ? undefined : visits.get(edge.value);
      if (edge.done) leave(visit);
      else if (!seen) enter(edge.value);
      else if (seen.open) visit.lowest = Math.min(visit.lowest, seen.index);
    }
  }
  return found;
}
