import { breakBefore, type Edits, leadOf, lineEndOf, type Part } from "./edits.js";
import { type Container, type Span, spanOf } from "./uses.js";

export interface ItemEdits {
  removed?: readonly Span[];
  /** Each is given the item that it is to line up with. */
  prepended?: readonly ((beside: Span) => Part[])[];
  appended?: readonly ((beside: Span) => Part[])[];
}

/** Adds and removes the items of an object, a list or a call that has some, in the layout that it has. */
export function editItems(
  edits: Edits,
  container: Container,
  { removed = [], prepended = [], appended = [] }: ItemEdits,
): void {
  const { items, style, file } = container;
  const comma = style === "block" ? "" : ",";
  const isRemoved = (item: Span): boolean => removed.some(({ start }) => start === item.start);
  const separatorAt = (item: Span): string =>
    comma + (style === "block" || leadOf(item).trim() === "" ? breakBefore(item) : " ");
  const [first, last, lastKept] = [items[0], items.at(-1), items.findLast((item) => !isRemoved(item))];
  if (!first || !last) return;
  const afterLast = /^\s*,/.exec(style === "block" ? "" : file.text.slice(last.end))?.[0] ?? "";

  if (prepended.length > 0 && lastKept) {
    const kept = items.find((item) => !isRemoved(item)) ?? first;
    edits.replace(kept, ...prepended.flatMap((print) => [...print(kept), separatorAt(kept)]), spanOf(kept));
  }
  if (!lastKept) {
    const added = [...prepended, ...appended].flatMap((print, index) => [
      ...(index > 0 ? [separatorAt(first)] : []),
      ...print(first),
    ]);
    const parts = added.length > 0 ? [...added, afterLast] : style === "block" ? ["{}"] : [];
    edits.add({ file, start: first.start, end: last.end + afterLast.length, parts });
    return;
  }
  for (const [index, item] of items.entries())
    if (isRemoved(item) && item.start < lastKept.start)
      edits.replace({ file, start: item.start, end: items[index + 1]?.start ?? item.end });

  const added = appended.flatMap((print) => [separatorAt(last), ...print(last)]);
  if (lastKept !== last) {
    // The comments that follow the last item to stay must not come to follow a new one.
    const hasComments = file.comments.some(({ start }) => start >= lastKept.end && start < last.end);
    const ahead = appended.flatMap((print) => [...print(lastKept), separatorAt(lastKept)]);
    if (hasComments && ahead.length > 0) edits.replace(lastKept, ...ahead, spanOf(lastKept));
    const parts = [...(hasComments ? [] : added), afterLast.trim()];
    edits.add({ file, start: lastKept.end, end: last.end + afterLast.length, parts, commentsLast: true });
  } else if (added.length > 0) append(edits, last, added, afterLast, style === "block");
}

/** A comment at the end of the last item's line stays with that item. */
function append(edits: Edits, last: Span, added: readonly Part[], afterLast: string, isBlock: boolean): void {
  const { file } = last;
  const end = last.end + afterLast.length;
  const comment = file.comments.find(({ start }) => start >= end && /^[ \t]*$/.test(file.text.slice(end, start)));
  const [separator, ...rest] = added;
  // A block that is moved ends before its last comment, so nothing can follow that.
  if (isBlock && comment) {
    edits.replace(last, ...rest, breakBefore(last), spanOf(last));
    return;
  }
  if (!comment || !String(separator).includes(lineEndOf(file))) {
    edits.replace(last, spanOf(last), ...added);
    return;
  }
  const kept = { start: end, end: comment.end };
  edits.replace({ ...last, end: comment.end }, spanOf(last), ",", kept, breakBefore(last), ...rest, afterLast.trim());
}
