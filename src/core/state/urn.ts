export interface Urn {
  stack: string;
  project: string;
  /** The types of the resource's ancestors and its own, joined by `$`. */
  qualifiedType: string;
  name: string;
}

const URN = /^urn:pulumi:(.*?)::(.*?)::(.+?)::(.*)$/s;

export function isUrn(text: string): boolean {
  return URN.test(text);
}

/** A text that is not a URN comes back as the name, with all other parts empty. */
export function parseUrn(urn: string): Urn {
  const match = URN.exec(urn);
  if (!match) return { stack: "", project: "", qualifiedType: "", name: urn };
  const [stack, project, qualifiedType, name] = match.slice(1) as [string, string, string, string];
  return { stack, project, qualifiedType, name };
}

export function changeUrn(urn: string, change: Partial<Urn>): string {
  const { stack, project, qualifiedType, name } = { ...parseUrn(urn), ...change };
  return `urn:pulumi:${stack}::${project}::${qualifiedType}::${name}`;
}

export function typeOf(urn: string): string {
  const { qualifiedType } = parseUrn(urn);
  return qualifiedType.slice(qualifiedType.lastIndexOf("$") + 1);
}

/** Whether the resource has a parent other than the stack, as the resources of a component do. */
export function isInComponent(urn: string): boolean {
  return parseUrn(urn).qualifiedType.includes("$");
}

/**
 * Returns the part of the type that the pattern's `*` stands for, "" for an exact match, or `undefined` for no match.
 */
export function matchType(pattern: string, type: string): string | undefined {
  const star = pattern.indexOf("*");
  if (star < 0) return pattern === type ? "" : undefined;
  const head = pattern.slice(0, star);
  const tail = pattern.slice(star + 1);
  const fits = type.length >= head.length + tail.length && type.startsWith(head) && type.endsWith(tail);
  return fits ? type.slice(head.length, type.length - tail.length) : undefined;
}

export function isOfType(patterns: readonly string[], type: string): boolean {
  return patterns.some((pattern) => matchType(pattern, type) !== undefined);
}

/** Old URN to new URN. */
export type Renames = ReadonlyMap<string, string>;

export function renamed(urn: string, renames: Renames): string {
  return renames.get(urn) ?? urn;
}

export function reversed(renames: Renames): Renames {
  return new Map([...renames].map(([from, to]) => [to, from]));
}

/** The effect of applying `first` and then `second`. */
export function chainRenames(first: Renames, second: Renames): Renames {
  const chained = new Map(second);
  for (const [from, to] of first) chained.set(from, second.get(to) ?? to);
  return chained;
}
