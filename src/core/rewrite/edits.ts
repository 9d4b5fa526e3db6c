import { addTo, distinctBy } from "../collections.js";
import type { Name } from "./sdk.js";
import type { ProgramFile, Range, Span } from "./uses.js";

/** New text, or a piece of the old with its own edits made. `shift` moves that piece's later lines to the right. */
export type Part = string | (Range & { shift?: number });

export interface Replacement extends Span {
  parts: Part[];
  /** Comments that the parts leave out are put before them, or with this, after. */
  commentsLast?: boolean;
}

/** Why a place needs an edit, and what to do. */
export interface Message {
  reason: string;
  /** What to write. */
  advice: string;
  /** The resource or function whose property it is about. */
  owner?: Name;
  /** The property or type that it is about, by which an error of the program is matched to it. */
  subject?: string;
}

/** A place in the source that needs an edit. */
export interface Site extends Message {
  span: Span;
}

export class Edits {
  readonly replacements = new Map<ProgramFile, Replacement[]>();
  /** The sites that the replacements see to. */
  readonly made: Site[] = [];
  /** The sites that need an edit by hand. */
  readonly remaining: Site[] = [];

  /** Of two replacements of one span, the earlier holds the later. */
  add(replacement: Replacement): void {
    addTo(this.replacements, replacement.file, replacement);
  }

  replace({ file, start, end }: Span, ...parts: Part[]): void {
    this.add({ file, start, end, parts });
  }

  /** Says why a replacement is made. */
  explain(span: Span, message: Message): void {
    this.made.push({ ...message, span });
  }

  report(span: Span, message: Message): void {
    this.remaining.push({ ...message, span });
  }
}

export function startOf(file: ProgramFile, offset = 0): Span {
  return { file, start: offset, end: offset };
}

export function lineEndOf({ text }: ProgramFile): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

/** What comes before a span on its line. */
export function leadOf({ file, start }: Span): string {
  return file.text.slice(file.text.lastIndexOf("\n", start - 1) + 1, start).replace("\uFEFF", "");
}

export function indentOf(span: Span): number {
  return leadOf(span).search(/[^ ]|$/);
}

/** A line break, and the blanks that bring the next line to where the span starts. */
export function breakBefore(span: Span): string {
  return lineEndOf(span.file) + leadOf(span).replace(/\S/g, " ");
}

export function joined(lists: readonly Part[][], separator: string): Part[] {
  return lists.flatMap((parts, index) => (index === 0 ? parts : [separator, ...parts]));
}

const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The file with its replacements made. Every other byte stays, and so does every comment. */
export function edited(file: ProgramFile, all: readonly Replacement[]): string {
  const signature = ({ start, end, parts }: Replacement): string =>
    JSON.stringify([start, end, parts.map((part) => (typeof part === "string" ? part : [part.start, part.end]))]);
  const replacements = distinctBy(all, signature).sort((a, b) => a.start - b.start || b.end - a.end);
  const first = render(file, replacements, []);
  const lost = file.comments.filter((comment) => !first.copied.some((range) => contains(range, comment)));
  const owners = lost.map((comment) => ({ comment, owner: first.made.findLast((each) => contains(each, comment)) }));
  return lost.length === 0 ? first.text : render(file, replacements, owners).text;
}

function render(
  file: ProgramFile,
  replacements: readonly Replacement[],
  rescued: readonly { comment: Range; owner?: Replacement }[],
): { text: string; copied: Range[]; made: Replacement[] } {
  const copied: Range[] = [];
  const made: Replacement[] = [];
  const copy = (start: number, end: number): string => {
    copied.push({ start, end });
    return file.text.slice(start, end);
  };
  const piece = (range: Range, open: readonly Replacement[]): string => {
    let [text, at] = ["", range.start];
    for (const each of replacements) {
      if (each.start < at || each.end > range.end || open.includes(each)) continue;
      made.push(each);
      const parts = each.parts.map((part) =>
        typeof part === "string" ? part : shifted(piece(part, [...open, each]), part.shift),
      );
      const comments = rescued.flatMap(({ comment, owner }) => (owner === each ? [comment] : []));
      text += copy(at, each.start) + withComments(parts.join(""), each, comments);
      at = each.end;
    }
    return text + copy(at, range.end);
  };
  return { text: piece({ start: 0, end: file.text.length }, []), copied, made };
}

function shifted(text: string, by = 0): string {
  return by === 0 ? text : text.replace(/\n( *)(?=[^\r\n])/g, (_, { length }) => "\n".padEnd(1 + length + by));
}

function withComments(text: string, replacement: Replacement, comments: readonly Range[]): string {
  const { file, commentsLast, end } = replacement;
  const texts = comments.map(({ start, end }) => file.text.slice(start, end));
  if (comments.length === 0) return text;
  if (!commentsLast)
    return texts.map((each) => each + (/^\/\*.*$/.test(each) ? " " : breakBefore(replacement))).join("") + text;
  const spaced = comments.map(({ start }, index) => {
    const before = file.text.slice(0, start);
    return before.slice(before.trimEnd().length) + texts[index];
  });
  const endsLine = /^[ \t]*(\r?\n|$)/.test(file.text.slice(end));
  return text + spaced.join("") + (endsLine ? "" : breakBefore({ file, start: end, end }));
}
