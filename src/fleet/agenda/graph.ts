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
    const visit = {
      node,
      index: visits.size,
      lowest: visits.size,
      edges: edgesOf(node)[Symbol.iterator](),
      open: true,
    };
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
