// Stretches of text in a program's files, and the layout around them.

/** Offsets in a file's text. `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

export interface ProgramFile {
  /** Relative to the project's folder. */
  path: string;
  text: string;
  comments: Range[];
  /** The offset at which the file's first import ends, if it has one. New imports go on the next line. */
  firstImportEnd?: number;
  /** Walks the whole file, which only an edit that names a package needs. Absent for a language without imports. */
  findIdentifiers?: () => FileIdentifiers;
}

/** The names that a file binds or refers to. The names of properties and of keyword arguments are not among them. */
export interface FileIdentifiers {
  all: Set<string>;
  /** Those that stand alone somewhere outside an import, and so may be declared there. `a` in `a.b` does not stand alone. */
  alone: Set<string>;
}

export interface Span extends Range {
  file: ProgramFile;
  /** YAML only: the value is a map or list without brackets, which takes lines of its own. */
  isBlock?: boolean;
  /** YAML only: the value has an anchor, which would stay behind if the value moved. */
  isAnchored?: boolean;
}

/** `keywords` are a Python call's arguments, and a `block` is YAML without brackets. */
export type ContainerStyle = "brackets" | "keywords" | "block";

/** An object, a list or the arguments of a call. */
export interface Container extends Span {
  style: ContainerStyle;
  /** Everything between its separators, in order. */
  items: Span[];
}

export function spanOf({ file, start, end }: Span): Span {
  return { file, start, end };
}

export function emptySpanAt(file: ProgramFile, offset = 0): Span {
  return { file, start: offset, end: offset };
}

export function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

/** Whether the text is only a name, such as `this.cluster`, which can be written twice without doing anything twice. */
export function isReference(span: Span): boolean {
  return /^[\w$]+(\.[\w$]+)*$/.test(textOf(span));
}

/** A call of a class, or of a function that is no method. Pulumi's config and options make no resource. */
const MAY_MAKE_RESOURCE = /(?<![.\w$])(?!ResourceOptions|Config)[\w$]+\(|\.(?!ResourceOptions|Config)[A-Z]\w*\(/;

/** Whether an expression can be written twice without making a resource twice. */
export function canBeRepeated(span: Span): boolean {
  return !MAY_MAKE_RESOURCE.test(textOf(span));
}

export function encloses(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function isWithinSpan(outer: Span, inner: Span): boolean {
  return outer.file === inner.file && encloses(outer, inner);
}

/** Treats one item as a container, so that another item can be added after it without regard to its neighbours. */
export function containerOf(item: Span, style: ContainerStyle): Container {
  return { ...spanOf(item), style, items: [item] };
}

export function lineEndOf({ text }: ProgramFile): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

const BYTE_ORDER_MARK = "\uFEFF";

export function textBeforeOnLine({ file, start }: Span): string {
  const lineStart = file.text.lastIndexOf("\n", start - 1) + 1;
  return file.text.slice(lineStart, start).replace(BYTE_ORDER_MARK, "");
}

export function startsLine(span: Span): boolean {
  return textBeforeOnLine(span).trim() === "";
}

/** The number of spaces and tabs at the start of the line on which the span begins. */
export function indentOf(span: Span): number {
  return textBeforeOnLine(span).search(/[^ \t]|$/);
}

/** A line break, and the blanks that bring the next line to the column in which the span starts. */
export function breakBefore(span: Span): string {
  return lineEndOf(span.file) + textBeforeOnLine(span).replace(/\S/g, " ");
}
