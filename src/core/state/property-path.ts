/** Stands for every item of a list or every value of a map. */
export const ANY = Symbol("any");

export type Segment = string | number;
export type Path = readonly Segment[];
export type Pattern = readonly (Segment | typeof ANY)[];

/** Matches `[0]`, `[*]`, `["a.b"]` or `.name`. The first name of a path has no dot. */
const SEGMENT = /\[(\d+)\]|\[(\*)\]|\[("(?:[^"\\]|\\["\\])*")\]|(?:^|(?<!^)\.)([^.[\]"]+)/y;

/** Reads Pulumi's property paths (`a.b[0]["c.d"]`), with `*` and `[*]` as wildcards. */
export function parsePattern(text: string): Pattern | undefined {
  const pattern: Pattern[number][] = [];
  SEGMENT.lastIndex = 0;
  while (SEGMENT.lastIndex < text.length) {
    const match = SEGMENT.exec(text);
    if (!match) return undefined;
    const [, index, star, quoted, name = ""] = match;
    if (index) pattern.push(Number(index));
    else if (quoted) pattern.push(quoted.slice(1, -1).replace(/\\(.)/g, "$1"));
    else pattern.push(star || name === "*" ? ANY : name);
  }
  return pattern.length > 0 ? pattern : undefined;
}

/** Like `parsePattern`, but invalid text counts as one key, because some providers report such paths. */
export function patternOf(text: string): Pattern {
  return parsePattern(text) ?? [text];
}

export function formatPath(path: Pattern): string {
  return path.map((segment, index) => formatSegment(segment, index === 0)).join("");
}

/** One segment as it is written in a path, with the dot or the brackets that join it to the segment before. */
export function formatSegment(segment: Pattern[number], isFirst: boolean): string {
  if (segment === ANY) return "[*]";
  if (typeof segment === "number") return `[${segment}]`;
  const needsQuotes = segment === "*" || !/^[^.[\]"\s]+$/.test(segment);
  if (needsQuotes) return `["${segment.replace(/["\\]/g, "\\$&")}"]`;
  return isFirst ? segment : `.${segment}`;
}

/** Whether one of two paths is the other, or lies within it. */
export function overlap(first: Path, second: Path): boolean {
  return first.every((segment, index) => index >= second.length || segment === second[index]);
}

/** Whether `path` is the property that `pattern` names, or lies within it. */
export function covers(pattern: string, path: string): boolean {
  const segments = patternOf(path);
  return patternOf(pattern).every(
    (segment, index) => index < segments.length && (segment === ANY || segment === segments[index]),
  );
}
