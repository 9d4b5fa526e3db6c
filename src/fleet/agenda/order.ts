import { type Group, groupBy } from "../../core/collections.js";
import type { Notice } from "../../core/report.js";
import type { AgendaRun, AgendaStack } from "./agenda.js";

export interface DueStack extends AgendaStack, Pick<AgendaRun, "folder" | "project" | "workspace"> {
  /** Identifies the stack's variables and flags. Stacks can share a run only if this is the same. */
  runKey: string;
}

export interface OrderedWave {
  runs: AgendaRun[];
  /** Stacks that reference each other in a circle, and so are in no run. */
  cycles: DueStack[][];
  notices: Notice[];
}

/** Groups one wave's stacks into runs, and says which run follows which. Ids count up from `firstId`. */
export function orderWave(stacks: readonly DueStack[], firstId: number): OrderedWave {
  const byId = new Map(stacks.map((stack) => [stack.id, stack]));
  const referencedBy = ({ references }: DueStack): DueStack[] => references.flatMap((id) => byId.get(id) ?? []);
  const stackComponents = components(stacks, referencedBy);
  const cycles = stackComponents.filter(({ length }) => length > 1);
  const orderedStacks = stackComponents.filter(({ length }) => length === 1).flat();
  const projectGroups = groupBy(orderedStacks, ({ folder, runKey }) => JSON.stringify([folder, runKey]));

  // Two projects can reference each other even though no two stacks do. Their stacks then each get a run of their own.
  const groups: StackGroup[] = [];
  const notices: Notice[] = [];
  for (const component of components(projectGroups, predecessorsIn(projectGroups))) {
    if (component.length === 1) {
      groups.push(...component);
      continue;
    }
    for (const stack of component.flat()) groups.push([stack]);
    notices.push(describeMutualReferences(component));
  }
  return { runs: runsFor(groups, firstId), cycles, notices };
}

/** The stacks of one run. */
type StackGroup = Group<DueStack>;

function runsFor(groups: readonly StackGroup[], firstId: number): AgendaRun[] {
  const ids = new Map(groups.map((group, index) => [group, firstId + index]));
  const predecessorsOf = predecessorsIn(groups);
  return groups.map((group, index) => {
    const { folder, project, workspace } = group[0];
    const after = predecessorsOf(group).flatMap((other) => ids.get(other) ?? []);
    return { id: firstId + index, folder, project, workspace, stacks: group.map(toAgendaStack), after };
  });
}

/** One run for each project. A proposal moves no state, so the order of the references does not matter to it. */
export function proposalRuns(stacks: readonly DueStack[], firstId: number): AgendaRun[] {
  const unordered = stacks.map((stack) => ({ ...stack, references: [] }));
  const groups = groupBy(unordered, ({ folder }) => folder);
  return runsFor(groups, firstId).map((run) => ({ ...run, proposes: true }));
}

function toAgendaStack({ id, name, fullName, targets, references }: DueStack): AgendaStack {
  return { id, name, fullName, targets, references };
}

/** Returns a function that gives the other groups whose stacks a group references. */
function predecessorsIn(groups: readonly StackGroup[]): (group: StackGroup) => StackGroup[] {
  const groupOf = new Map(groups.flatMap((group) => group.map(({ id }) => [id, group] as const)));
  return (group) => {
    const referenced = new Set(group.flatMap(({ references }) => references).map((id) => groupOf.get(id)));
    return [...referenced].filter((other): other is StackGroup => other !== undefined && other !== group);
  };
}

function describeMutualReferences(groups: readonly StackGroup[]): Notice {
  const projects = [...new Set(groups.flat().map(({ project }) => project))].sort().join(", ");
  return {
    kind: "project",
    message: `References run both ways among ${projects}, so each stack has a run of its own.`,
  };
}

interface NodeVisit<T> {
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
  const visits = new Map<T, NodeVisit<T>>();
  const found: T[][] = [];
  const open: NodeVisit<T>[] = [];
  const trail: NodeVisit<T>[] = [];
  const enter = (node: T): void => {
    const index = visits.size;
    const visit = { node, index, lowest: index, edges: edgesOf(node)[Symbol.iterator](), open: true };
    visits.set(node, visit);
    open.push(visit);
    trail.push(visit);
  };
  const leave = (visit: NodeVisit<T>): void => {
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
      if (edge.done) {
        leave(visit);
        continue;
      }
      const seen = visits.get(edge.value);
      if (!seen) enter(edge.value);
      else if (seen.open) visit.lowest = Math.min(visit.lowest, seen.index);
    }
  }
  return found;
}
