import { soleItem } from "../../core/collections.js";
import { type Json, parseJson } from "../../core/json.js";
import type { Field, Fields, Shape } from "../../core/state/schema.js";
import ts from "../typescript.cjs";

const ANY: Shape = { kind: "any" };

const SCALARS = new Map<ts.SyntaxKind, Shape>([
  [ts.SyntaxKind.StringKeyword, { kind: "string" }],
  [ts.SyntaxKind.NumberKeyword, { kind: "number" }],
  [ts.SyntaxKind.BooleanKeyword, { kind: "boolean" }],
]);

/** Says whether the SDK exports a type of this name that was written by hand. */
export type IsHandWritten = (name: string) => boolean;

type DeclaredMember =
  ts.GetAccessorDeclaration | ts.PropertySignature | ts.PropertyDeclaration | ts.MethodSignature | ts.MethodDeclaration;

/** The properties of one of an SDK's interfaces, or the outputs and methods of one of its resources. */
export function propertiesOf(
  declaration: ts.InterfaceDeclaration | ts.ClassDeclaration,
  isHandWritten: IsHandWritten,
): Fields {
  const members: readonly ts.Node[] = declaration.members;
  const nameOf = (member: DeclaredMember): string => member.name.getText().replace(/^"|"$/g, "");
  return Object.fromEntries(members.filter(isMember).map((member) => [nameOf(member), fieldOf(member, isHandWritten)]));
}

function isMember(node: ts.Node): node is DeclaredMember {
  if (ts.isMethodDeclaration(node) || ts.isGetAccessorDeclaration(node)) return node.modifiers === undefined;
  return ts.isPropertySignature(node) || ts.isPropertyDeclaration(node) || ts.isMethodSignature(node);
}

function fieldOf(member: DeclaredMember, isHandWritten: IsHandWritten): Field {
  const deprecation = deprecationOf(member);
  if (ts.isFunctionLike(member)) return { ...ANY, deprecation };
  const shape = shapeOf(member.type, isHandWritten);
  const field = { ...shape, deprecation, values: valuesOf(member), default: defaultOf(member, shape) };
  return member.questionToken || isOptionalOutput(member) ? field : { ...field, required: true };
}

/** A resource has all its outputs, and gives an optional one the type `Output<T | undefined>`. */
function isOptionalOutput(member: DeclaredMember): boolean {
  return ts.isPropertyDeclaration(member) && (member.type?.getText() ?? "").endsWith("| undefined>");
}

function commentBefore(node: ts.Node): string {
  return node.getSourceFile().text.slice(node.pos, node.getStart());
}

/** The text after `@deprecated` in the comment before a declaration, with a full stop at its end. */
export function deprecationOf(node: ts.Node): string | undefined {
  const note = /@deprecated +(.+?)\s*(?:\*\/)?$/m.exec(commentBefore(node))?.[1];
  return note?.replace(/\.?$/, ".");
}

const FIXED_VALUE = /^(?:pulumi\.Input<)?"([^"]*)">?$/;
const LIST_OF_VALUES =
  /\b(?:(?:possible|valid|allowed|accepted|supported) (?:values|options)|options are)\b(.*?)(?:\.\s|$)/im;

/** The one value that a property's type allows, or else those that its comment lists, if it lists several. */
function valuesOf(member: DeclaredMember): string[] | undefined {
  const fixed = FIXED_VALUE.exec(member.type?.getText() ?? "")?.[1];
  if (fixed !== undefined) return [fixed];
  const list = LIST_OF_VALUES.exec(commentBefore(member))?.[1] ?? "";
  const listed = [...list.matchAll(/`([^`]+)`/g)].map(([, value = ""]) => value);
  return listed.length > 1 ? listed : undefined;
}

/** A default that holds only in some cases has more words in its sentence. */
const STATED_DEFAULT = /(?:^\s*\*|\.) (?:Defaults to|(?:The d|D)efault (?:value )?is) `"?([^`"]+)"?`\.?(?=$|(?<=\.) )/m;

/** The value that a property's comment gives as its default. */
function defaultOf(member: DeclaredMember, { kind }: Shape): Json | undefined {
  const text = STATED_DEFAULT.exec(commentBefore(member))?.[1];
  const value = kind === "string" ? text : parseJson(text ?? "");
  return typeof value === kind ? value : undefined;
}

function shapeOf(type: ts.TypeNode | undefined, isHandWritten: IsHandWritten): Shape {
  const within = (inner: ts.TypeNode | undefined): Shape => shapeOf(inner, isHandWritten);
  if (!type) return ANY;
  if (ts.isParenthesizedTypeNode(type)) return within(type.type);
  if (ts.isArrayTypeNode(type)) return { kind: "list", item: within(type.elementType) };
  if (ts.isTypeLiteralNode(type)) {
    const indexSignature = type.members.find(ts.isIndexSignatureDeclaration);
    return { kind: "map", item: within(indexSignature?.type) };
  }
  if (ts.isUnionTypeNode(type)) {
    const options = type.types.filter(({ kind }) => kind !== ts.SyntaxKind.UndefinedKeyword).map(within);
    return soleItem(options) ?? { kind: "union", options };
  }
  if (!ts.isTypeReferenceNode(type)) return SCALARS.get(type.kind) ?? ANY;
  const name = type.typeName.getText();
  const isWrapper = name === "pulumi.Input" || name === "pulumi.Output";
  return isWrapper ? within(type.typeArguments?.[0]) : shapeOfName(name, isHandWritten);
}

function shapeOfName(name: string, isHandWritten: IsHandWritten): Shape {
  // An SDK's files import `types/input` as `inputs`, and `types/output` as `outputs`.
  const nestedType = /^(input|output)s\.(.*)/s.exec(name);
  if (nestedType) return { kind: "named", token: `types.${nestedType[1]}.${nestedType[2]}` };
  // A file that was written by hand may import its neighbour as a whole, and so qualify the name once.
  const token = name.replace(/^(?!enums\.)\w+\./, "");
  return isHandWritten(token) ? { kind: "named", token } : ANY;
}
