export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Changes the given ranges and no other byte. */
export function splice(original: string, splices: readonly Splice[]): string {
  return splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((text, each) => text.slice(0, each.start) + each.text + text.slice(each.end), original);
}
