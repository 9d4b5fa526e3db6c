import type { Fields, Shape } from "../../core/state/schema.js";
import ts from "../typescript.cjs";

const SCALARS = new Map<ts.SyntaxKind, Shape>([
  [ts.SyntaxKind.StringKeyword, { kind: "string" }],
  [ts.SyntaxKind.NumberKeyword, { kind: "number" }],
  [ts.SyntaxKind.BooleanKeyword, { kind: "boolean" }],
]);

/** Of one of an SDK's interfaces, or the outputs of one of its resources. */
export function propertiesOf({ members }: ts.InterfaceDeclaration | ts.ClassDeclaration): Fields {
  const declared = (members as readonly ts.Node[]).filter(
    (each) => ts.isPropertySignature(each) || ts.isPropertyDeclaration(each),
  );
  return Object.fromEntries(
    declared.map((member) => [
      member.name.getText().replace(/^"|"$/g, ""),
      { ...shapeOf(member.type), deprecation: deprecationOf(member), ...(!member.questionToken && { required: true }) },
    ]),
  );
}

export function deprecationOf(node: ts.Node): string | undefined {
  const comment = node.getSourceFile().text.slice(node.pos, node.getStart());
  return /@deprecated +(.+?)\s*(?:\*\/)?$/m.exec(comment)?.[1]?.replace(/\.?$/, ".");
}

function shapeOf(type: ts.TypeNode | undefined): Shape {
  if (!type) return { kind: "any" };
  if (ts.isParenthesizedTypeNode(type)) return shapeOf(type.type);
  if (ts.isArrayTypeNode(type)) return { kind: "list", item: shapeOf(type.elementType) };
  if (ts.isTypeLiteralNode(type))
    return { kind: "map", item: shapeOf(type.members.find(ts.isIndexSignatureDeclaration)?.type) };
  if (ts.isUnionTypeNode(type)) {
    const [only, other] = type.types.filter(({ kind }) => kind !== ts.SyntaxKind.UndefinedKeyword);
    return other ? { kind: "any" } : shapeOf(only);
  }
  if (!ts.isTypeReferenceNode(type)) return SCALARS.get(type.kind) ?? { kind: "any" };
  const name = type.typeName.getText();
  if (/^pulumi\.(In|Out)put$/.test(name)) return shapeOf(type.typeArguments?.[0]);
  return /^(in|out)puts\./.test(name) ? { kind: "named", token: `types.${name.replace("s.", ".")}` } : { kind: "any" };
}
