import { createTwoFilesPatch, diffLines, FILE_HEADERS_ONLY } from "diff";

/** A diff in the form that `git apply` reads. */
export function unifiedDiff(path: string, before: string, after: string): string {
  return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
}

/** Maps the number of a line in `from` to that of the same line in `to`, or of the line that took its place. Both count from 1. */
export function lineMap(from: string, to: string): (line: number) => number {
  const mappedLines: number[] = [];
  let lineInTo = 1;
  const parts = diffLines(from, to);
  for (const [index, { added, removed, count }] of parts.entries()) {
    if (!added) {
      // Removed lines map to the lines that are added in their place, and the surplus to the last of those.
      const following = parts[index + 1];
      const replacingLines = following?.added ? following.count : 1;
      const lastOffset = (removed ? replacingLines : count) - 1;
      for (let offset = 0; offset < count; offset++) mappedLines.push(lineInTo + Math.min(offset, lastOffset));
    }
    if (!removed) lineInTo += count;
  }
  return (line) => mappedLines[line - 1] ?? lineInTo;
}
