import { createTwoFilesPatch, diffLines, FILE_HEADERS_ONLY } from "diff";

/** In the form that `git apply` reads. */
export function unifiedDiff(path: string, before: string, after: string): string {
  return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}

/** Gives, for a line of one text, the line of the other that it is or took the place of. Both count from 1. */
export function lineMap(from: string, to: string): (line: number) => number {
  const lines: number[] = [];
  let at = 1;
  const parts = diffLines(from, to);
  for (const [index, { added, removed, count }] of parts.entries()) {
    const next = parts[index + 1];
    const room = removed ? (next?.added ? next.count : 1) : count;
    for (let offset = 0; offset < count && !added; offset++) lines.push(at + Math.min(offset, room - 1));
    if (!removed) at += count;
  }
  return (line) => lines[line - 1] ?? at;
}
