import { soleItem } from "../../core/collections.js";
import type { Field, Fields, Shape } from "../../core/state/schema.js";
import ts from "../typescript.cjs";

const ANY: Shape = { kind: "any" };

const SCALARS = new Map<ts.SyntaxKind, Shape>([
  [ts.SyntaxKind.StringKeyword, { kind: "string" }],
  [ts.SyntaxKind.NumberKeyword, { kind: "number" }],
  [ts.SyntaxKind.BooleanKeyword, { kind: "boolean" }],
]);

/** The properties of one of an SDK's interfaces, or the outputs of one of its resources. */
export function propertiesOf(declaration: ts.InterfaceDeclaration | ts.ClassDeclaration): Fields {
  const members: readonly ts.Node[] = declaration.members;
  const properties = members.filter((member) => ts.isPropertySignature(member) || ts.isPropertyDeclaration(member));
  const nameOf = (property: DeclaredProperty): string => property.name.getText().replace(/^"|"$/g, "");
  return Object.fromEntries(properties.map((property) => [nameOf(property), fieldOf(property)]));
}

type DeclaredProperty = ts.PropertySignature | ts.PropertyDeclaration;

function fieldOf(property: DeclaredProperty): Field {
  const field = { ...shapeOf(property.type), deprecation: deprecationOf(property) };
  return property.questionToken ? field : { ...field, required: true };
}

/** The text after `@deprecated` in the comment before a declaration, with a full stop at its end. */
export function deprecationOf(node: ts.Node): string | undefined {
  const comment = node.getSourceFile().text.slice(node.pos, node.getStart());
  const note = /@deprecated +(.+?)\s*(?:\*\/)?$/m.exec(comment)?.[1];
  return note?.replace(/\.?$/, ".");
}

function shapeOf(type: ts.TypeNode | undefined): Shape {
  if (!type) return ANY;
  if (ts.isParenthesizedTypeNode(type)) return shapeOf(type.type);
  if (ts.isArrayTypeNode(type)) return { kind: "list", item: shapeOf(type.elementType) };
  if (ts.isTypeLiteralNode(type)) {
    const indexSignature = type.members.find(ts.isIndexSignatureDeclaration);
    return { kind: "map", item: shapeOf(indexSignature?.type) };
  }
  if (ts.isUnionTypeNode(type)) {
    const options = type.types.filter(({ kind }) => kind !== ts.SyntaxKind.UndefinedKeyword);
    return shapeOf(soleItem(options));
  }
  if (ts.isTypeReferenceNode(type)) return shapeOfReference(type);
  return SCALARS.get(type.kind) ?? ANY;
}

function shapeOfReference({ typeName, typeArguments }: ts.TypeReferenceNode): Shape {
  const name = typeName.getText();
  if (name === "pulumi.Input" || name === "pulumi.Output") return shapeOf(typeArguments?.[0]);
  // An SDK's files import `types/input` as `inputs`, and `types/output` as `outputs`.
  const nestedType = /^(input|output)s\.(.*)/s.exec(name);
  return nestedType ? { kind: "named", token: `types.${nestedType[1]}.${nestedType[2]}` } : ANY;
}
