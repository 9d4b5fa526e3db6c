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

export function parseUrn(urn: string): Urn {
  const [, stack = "", project = "", qualifiedType = "", name = urn] = URN.exec(urn) ?? [];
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

/** What the `*` in a type pattern stands for; "" for an exact match; `undefined` for none. */
export function matchType(pattern: string, type: string): string | undefined {
  const star = pattern.indexOf("*");
  if (star < 0) return pattern === type ? "" : undefined;
  const [head, tail] = [pattern.slice(0, star), pattern.slice(star + 1)];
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

export function chainRenames(first: Renames, second: Renames): Renames {
  const chained = new Map(second);
  for (const [from, to] of first) chained.set(from, second.get(to) ?? to);
  return chained;
}
