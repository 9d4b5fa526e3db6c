import type { Access, ProgramFile, Range, Span } from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";

export type Files = ReadonlyMap<ts.SourceFile, ProgramFile>;

export function spanAt(node: ts.Node, files: Files): Span {
  const source = node.getSourceFile();
  const file = files.get(source) ?? { path: source.fileName, text: source.text, comments: [] };
  return { file, start: node.getStart(), end: node.end };
}

type Wrapper = ts.ParenthesizedExpression | ts.AssertionExpression | ts.SatisfiesExpression | ts.NonNullExpression;

/** Whether it only wraps a value, in brackets or an assertion. */
export function isWrapper(node: ts.Node): node is Wrapper {
  return [
    ts.isParenthesizedExpression,
    ts.isAssertionExpression,
    ts.isSatisfiesExpression,
    ts.isNonNullExpression,
  ].some((is) => is(node));
}

export function bareOf(node: ts.Expression): ts.Expression {
  return isWrapper(node) ? bareOf(node.expression) : node;
}

/** A property's name that is written out, without its quotes. */
export function keyOf(node: ts.Node, files: Files): (Span & { name: string }) | undefined {
  if (ts.isComputedPropertyName(node))
    return ts.isStringLiteralLike(node.expression) ? keyOf(node.expression, files) : undefined;
  const span = spanAt(node, files);
  if (ts.isStringLiteralLike(node)) return { ...span, start: span.start + 1, end: span.end - 1, name: node.text };
  return ts.isIdentifier(node) || ts.isNumericLiteral(node) ? { ...span, name: node.text } : undefined;
}

export function accessAt(
  node: ts.PropertyAccessExpression | ts.ElementAccessExpression,
  files: Files,
): Access | undefined {
  const isMember = ts.isPropertyAccessExpression(node);
  const key =
    isMember || ts.isStringLiteralLike(node.argumentExpression)
      ? keyOf(isMember ? node.name : node.argumentExpression, files)
      : undefined;
  let receiver: ts.Node = node;
  while (ts.isNonNullExpression(receiver.parent)) receiver = receiver.parent;
  const { parent } = receiver;
  const isWritten =
    ts.isDeleteExpression(parent) ||
    (ts.isBinaryExpression(parent) && parent.left === receiver && isAssignment(parent));
  const step = ts.isPropertyAccessExpression(parent)
    ? parent.name.text
    : ts.isElementAccessExpression(parent) &&
        parent.expression === receiver &&
        ts.isNumericLiteral(parent.argumentExpression)
      ? Number(parent.argumentExpression.text)
      : undefined;
  return (
    key && {
      ...key,
      form: isMember && !isWritten ? "member" : "key",
      next: step === undefined ? undefined : { step, end: parent.end },
    }
  );
}

function isAssignment({ operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function commentsIn(source: ts.SourceFile): Range[] {
  const comments = new Map<number, Range>();
  const visit = (node: ts.Node): void => {
    if (ts.isJSDoc(node)) return;
    const around = [
      ts.getLeadingCommentRanges(source.text, node.pos),
      ts.getTrailingCommentRanges(source.text, node.end),
    ];
    for (const { pos, end } of around.flatMap((ranges) => ranges ?? [])) comments.set(pos, { start: pos, end });
    node.getChildren().forEach(visit);
  };
  visit(source);
  return [...comments.values()].sort((a, b) => a.start - b.start);
}
