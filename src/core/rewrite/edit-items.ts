import { type Edits, joined, type TextPart } from "./edits.js";
import type { Language, NewEntry } from "./language.js";
import {
  breakBefore,
  type Container,
  type ContainerStyle,
  type Range,
  type Span,
  spanOf,
  startsLine,
} from "./source-spans.js";

/** Prints a new item. It is given the existing item that the new one is to line up with. */
export type ItemPrinter = (beside: Span) => TextPart[];

export interface ItemEdits {
  removed?: readonly Span[];
  prepended?: readonly ItemPrinter[];
  appended?: readonly ItemPrinter[];
}

export function entryPrinter(language: Language, style: ContainerStyle, [name, code]: NewEntry): ItemPrinter {
  return (beside) => language.entry(name, code, { style, item: beside });
}

/** Adds and removes the items of an object, a list or a call, and keeps its layout. An empty container is left alone. */
export function editItems(edits: Edits, container: Container, itemEdits: ItemEdits): void {
  const { removed = [], prepended = [], appended = [] } = itemEdits;
  const { items, file } = container;
  const first = items[0];
  const last = items.at(-1);
  if (!first || !last) return;

  const editor = new ItemEditor(edits, container, last);
  const isKept = (item: Span): boolean => !removed.some(({ start }) => start === item.start);
  const firstKept = items.find(isKept);
  const lastKept = items.findLast(isKept);
  if (!firstKept || !lastKept) {
    editor.replaceAll(first, [...prepended, ...appended]);
    return;
  }

  editor.insertBefore(firstKept, prepended);
  for (const [index, item] of items.entries()) {
    if (isKept(item) || item.start >= lastKept.start) continue;
    edits.replace({ file, start: item.start, end: items[index + 1]?.start ?? item.end });
  }
  if (lastKept === last) editor.append(appended);
  else editor.replaceAfter(lastKept, appended);
}

class ItemEditor {
  readonly #isBlock: boolean;
  /** The comma after the last item, with any blanks before it. Empty if there is no such comma. */
  readonly #trailingComma: string;
  /** The offset after the last item and that comma. */
  readonly #end: number;

  constructor(
    private readonly edits: Edits,
    container: Container,
    private readonly last: Span,
  ) {
    this.#isBlock = container.style === "block";
    const comma = /^\s*,/.exec(container.file.text.slice(last.end));
    this.#trailingComma = comma && !this.#isBlock ? comma[0] : "";
    this.#end = last.end + this.#trailingComma.length;
  }

  insertBefore(item: Span, printers: readonly ItemPrinter[]): void {
    if (printers.length === 0) return;
    const newItems = printers.flatMap((print) => [...print(item), this.#separatorAt(item)]);
    this.edits.replace(item, ...newItems, spanOf(item));
  }

  replaceAll(first: Span, printers: readonly ItemPrinter[]): void {
    const allItems = { file: first.file, start: first.start, end: this.#end };
    if (printers.length > 0) {
      const newItems = printers.map((print) => print(first));
      this.edits.replace(allItems, ...joined(newItems, this.#separatorAt(first)), this.#trailingComma);
    } else if (this.#isBlock) {
      // A YAML block without entries would be null, and not an empty object.
      this.edits.replace(allItems, "{}");
    } else {
      this.edits.replace(allItems);
    }
  }

  /** Takes out all the items after `lastKept`, and adds new ones. */
  replaceAfter(lastKept: Span, printers: readonly ItemPrinter[]): void {
    const { last } = this;
    const { file } = last;
    // A comment that follows the last kept item must not come to follow a new one, so the new items then go before it.
    const hasComments = file.comments.some(({ start }) => start >= lastKept.end && start < last.end);
    if (hasComments) this.insertBefore(lastKept, printers);
    const newItems = hasComments ? [] : printers.flatMap((print) => [this.#separatorAt(last), ...print(last)]);
    const parts = [...newItems, this.#trailingComma.trim()];
    this.edits.add({ file, start: lastKept.end, end: this.#end, parts, commentsLast: true });
  }

  /** A comment at the end of the last item's line stays with that item. */
  append(printers: readonly ItemPrinter[]): void {
    if (printers.length === 0) return;
    const { edits, last } = this;
    const separator = this.#separatorAt(last);
    const printed = printers.map((print) => print(last));
    const newItems = joined(printed, separator);
    const comment = this.#commentAfterLast();
    if (comment && this.#isBlock) {
      // The span of a YAML block ends before this comment. A new item after the comment would be lost if the block moved.
      edits.replace(last, ...newItems, breakBefore(last), spanOf(last));
    } else if (comment && startsLine(last)) {
      const lastLine = [spanOf(last), ",", { start: this.#end, end: comment.end }];
      const newLines = [breakBefore(last), ...newItems, this.#trailingComma.trim()];
      edits.replace({ ...last, end: comment.end }, ...lastLine, ...newLines);
    } else {
      edits.replace(last, spanOf(last), separator, ...newItems);
    }
  }

  #commentAfterLast(): Range | undefined {
    const { comments, text } = this.last.file;
    return comments.find(({ start }) => start >= this.#end && /^[ \t]*$/.test(text.slice(this.#end, start)));
  }

  /** A new item gets a line of its own if the item beside it has one. */
  #separatorAt(item: Span): string {
    if (this.#isBlock) return breakBefore(item);
    return startsLine(item) ? `,${breakBefore(item)}` : ", ";
  }
}
