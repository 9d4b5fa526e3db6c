import type { FileIdentifiers, ProgramFile, Range, Span } from "../../core/rewrite/source-spans.js";
import type { Access } from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";

/** The program's own files that parse. */
export type ParsedFiles = ReadonlyMap<ts.SourceFile, ProgramFile>;

/** `a.b` or `a[b]`. */
export type AccessNode = ts.PropertyAccessExpression | ts.ElementAccessExpression;

type WrapperNode = ts.ParenthesizedExpression | ts.AssertionExpression | ts.SatisfiesExpression | ts.NonNullExpression;

export function spanAt(node: ts.Node, files: ParsedFiles): Span {
  const source = node.getSourceFile();
  const file = files.get(source) ?? { path: source.fileName, text: source.text, comments: [] };
  return { file, start: node.getStart(), end: node.end };
}

export function withoutQuotes({ file, start, end }: Span): Span {
  return { file, start: start + 1, end: end - 1 };
}

/** The part of an import's specifier after the package's name, such as `/s3`. Returns `undefined` for another package. */
export function subpathIn(packageName: string, specifier: string): string | undefined {
  return `${specifier}/`.startsWith(`${packageName}/`) ? specifier.slice(packageName.length) : undefined;
}

export function isAccess(node: ts.Node): node is AccessNode {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** An `import` statement, or a declaration such as `const a = require("a")`. */
export function isImport(statement: ts.Statement): boolean {
  if (ts.isVariableStatement(statement)) return /= require\([^()]*\);?$/.test(statement.getText());
  return ts.isImportDeclaration(statement);
}

export function isCallOrNew(node: ts.Node): node is ts.CallExpression | ts.NewExpression {
  return ts.isCallExpression(node) || ts.isNewExpression(node);
}

export function isOperation(node: ts.Node, operator: ts.BinaryOperator): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === operator;
}

/** The `b` of `a = b`, given the `a`. */
export function valueAssignedTo(node: ts.Node): ts.Expression | undefined {
  const { parent } = node;
  return isOperation(parent, ts.SyntaxKind.EqualsToken) && parent.left === node ? parent.right : undefined;
}

/** Whether the node only wraps a value, in parentheses or in an assertion about its type. */
export function isWrapper(node: ts.Node): node is WrapperNode {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}

export function unwrapped(node: ts.Expression): ts.Expression {
  return isWrapper(node) ? unwrapped(node.expression) : node;
}

/** A property's name without its quotes, if the name is written out. */
export function keyOf(node: ts.Node, files: ParsedFiles): (Span & { name: string }) | undefined {
  if (ts.isComputedPropertyName(node)) {
    return ts.isStringLiteralLike(node.expression) ? keyOf(node.expression, files) : undefined;
  }
  const span = spanAt(node, files);
  if (ts.isStringLiteralLike(node)) return { ...withoutQuotes(span), name: node.text };
  return ts.isIdentifier(node) || ts.isNumericLiteral(node) ? { ...span, name: node.text } : undefined;
}

/** Returns `undefined` unless the property's name is written out. */
export function accessAt(node: AccessNode, files: ParsedFiles): Access | undefined {
  const isMember = ts.isPropertyAccessExpression(node);
  if (!isMember && !ts.isStringLiteralLike(node.argumentExpression)) return undefined;
  const key = keyOf(isMember ? node.name : node.argumentExpression, files);
  if (!key) return undefined;

  let expression: ts.Node = node;
  while (ts.isNonNullExpression(expression.parent)) expression = expression.parent;
  const { parent } = expression;
  const isCalled = ts.isCallExpression(parent) && parent.expression === expression;
  return {
    ...key,
    form: isMember && !isWrittenTo(expression) ? "member" : "key",
    receiver: ts.isOptionalChain(node) ? undefined : spanAt(node.expression, files),
    next: readAfter(expression),
    call: isCalled ? { end: parent.end, next: readAfter(parent) } : undefined,
  };
}

function readAfter(expression: ts.Node): Access["next"] {
  const step = stepAfter(expression);
  return step === undefined ? undefined : { step, end: expression.parent.end };
}

/** The name or the literal index that is read from an expression. */
function stepAfter(expression: ts.Node): string | number | undefined {
  const { parent } = expression;
  if (ts.isPropertyAccessExpression(parent)) return parent.name.text;
  if (!ts.isElementAccessExpression(parent) || parent.expression !== expression) return undefined;
  return ts.isNumericLiteral(parent.argumentExpression) ? Number(parent.argumentExpression.text) : undefined;
}

function isWrittenTo(expression: ts.Node): boolean {
  const { parent } = expression;
  if (ts.isDeleteExpression(parent)) return true;
  if (!ts.isBinaryExpression(parent) || parent.left !== expression) return false;
  const operator = parent.operatorToken.kind;
  return operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment;
}

export function commentsIn(source: ts.SourceFile): Range[] {
  const commentsByStart = new Map<number, Range>();
  const visit = (node: ts.Node): void => {
    if (ts.isJSDoc(node)) return;
    const leading = ts.getLeadingCommentRanges(source.text, node.pos) ?? [];
    const trailing = ts.getTrailingCommentRanges(source.text, node.end) ?? [];
    for (const { pos, end } of [...leading, ...trailing]) commentsByStart.set(pos, { start: pos, end });
    node.getChildren().forEach(visit);
  };
  visit(source);
  return [...commentsByStart.values()].sort((a, b) => a.start - b.start);
}

export function identifiersIn({ statements }: ts.SourceFile): FileIdentifiers {
  const identifiers: FileIdentifiers = { all: new Set(), alone: new Set() };
  const visit = (node: ts.Node, isInImport: boolean): void => {
    if (ts.isIdentifier(node) && !isPropertyName(node)) {
      identifiers.all.add(node.text);
      const isQualifier = ts.isPropertyAccessExpression(node.parent) || ts.isQualifiedName(node.parent);
      if (!isQualifier && !isInImport) identifiers.alone.add(node.text);
    }
    ts.forEachChild(node, (child) => visit(child, isInImport));
  };
  for (const statement of statements) visit(statement, isImport(statement));
  return identifiers;
}

function isPropertyName(identifier: ts.Identifier): boolean {
  const { parent } = identifier;
  if (ts.isQualifiedName(parent)) return parent.right === identifier;
  const isMember = ts.isPropertyAssignment(parent) || ts.isClassElement(parent) || ts.isTypeElement(parent);
  return (isMember || ts.isPropertyAccessExpression(parent)) && parent.name === identifier;
}
