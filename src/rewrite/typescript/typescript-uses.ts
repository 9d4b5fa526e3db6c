import { distinctBy } from "../../core/collections.js";
import { dotted, isInputType, lastOf, type Name, type Sdk } from "../../core/rewrite/sdk.js";
import {
  type Access,
  alternatives,
  containerOf,
  type Declaration,
  type Given,
  type Uses,
  unknownAt,
} from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";
import type { SdkTypes } from "./sdk-types.js";
import { TypeScriptNames } from "./typescript-names.js";
import { accessAt, type Files, keyOf, spanAt } from "./typescript-nodes.js";
import { TypeScriptValues } from "./typescript-values.js";

/** These give data from outside the source whatever type they are told to, and no edit reaches that data. */
const READS_DATA = /\b((get|require)(Secret)?Object|parse|load)$/;

/** Reads a program as the compiler understands it under the old SDK. */
export function typeScriptUses(types: SdkTypes, files: Files, sdk: Sdk, packageName: string): Uses {
  const { checker } = types;
  const names = new TypeScriptNames(checker, files, sdk, packageName);
  const values = new TypeScriptValues(types, files);
  const uses: Uses = { given: [], properties: [], names: [], imports: names.imports };
  const candidates: ts.Expression[] = [];
  const untyped: (ts.PropertyAccessExpression | ts.ElementAccessExpression)[] = [];

  const addProperty = (access: Access | undefined, holder: ts.Type): void => {
    if (!access) return;
    const members = types.options(holder).flatMap((each) => checker.getPropertyOfType(each, access.name) ?? []);
    const owners = distinctBy(
      members.map((member) => types.ownerOf(member)),
      (owner) => owner && dotted(owner),
    );
    const form = owners.length > 1 ? "uncertain" : access.form;
    for (const type of owners) if (type) uses.properties.push({ ...access, form, type });
  };
  const keyAccess = (node: ts.Node, form: Access["form"] = "key"): Access | undefined => {
    const key = keyOf(node, files);
    return key && { ...key, form };
  };
  const visit = (node: ts.Node): void => {
    const name = ts.isIdentifier(node) && names.at(node);
    if (name) uses.names.push(name);
    if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
      const holder = checker.getTypeAtLocation(node.expression);
      if (holder.flags & ts.TypeFlags.Any) untyped.push(node);
      else {
        const access = accessAt(node, files);
        const isPlain = !ts.isOptionalChain(node) && types.options(holder).every((each) => each === holder);
        addProperty(
          access && { ...access, plainReceiver: isPlain ? spanAt(node.expression, files) : undefined },
          holder,
        );
      }
    }
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
      addProperty(
        keyAccess(node.propertyName ?? node.name, node.propertyName ? "key" : "shorthand"),
        checker.getTypeAtLocation(node.parent),
      );
    const indexed = ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal) && typeIndexedBy(node);
    if (indexed) addProperty(keyAccess(node.literal), checker.getTypeFromTypeNode(indexed));
    if (isGivenHere(node)) candidates.push(node);
    if (ts.isCallExpression(node) && node.typeArguments && READS_DATA.test(node.expression.getText()))
      for (const { type } of inputTypesIn(checker.getTypeAtLocation(node), types, sdk))
        uses.given.push({ type, value: unknownAt(spanAt(node, files)) });
    ts.forEachChild(node, visit);
  };
  for (const source of files.keys()) visit(source);

  /** Of a call that takes a name, the inputs and options, as a resource's constructor does. */
  const declarationOf = (inputs: ts.Expression, type: Name): Declaration | undefined => {
    const call = inputs.parent;
    const [name, second, options] = ts.isNewExpression(call) || ts.isCallExpression(call) ? (call.arguments ?? []) : [];
    if (!name || second !== inputs) return undefined;
    return {
      ...spanAt(call, files),
      resource: [...type.slice(0, -1), lastOf(type).replace(/(Args|State)$/, "")],
      name: values.of(name),
      options: options && values.of(options),
      beforeOptions: ts.isNewExpression(call) ? containerOf(spanAt(inputs, files), "brackets") : undefined,
    };
  };
  for (const node of candidates) {
    const expected = values.has(node) ? undefined : checker.getContextualType(node);
    for (const { type, derived } of expected ? inputTypesIn(expected, types, sdk) : []) {
      uses.given.push({
        type,
        derived: isTakenBySdk(node, types) ? undefined : derived,
        value: values.of(node),
        declaration: declarationOf(node, type),
      });
    }
  }
  // Where the compiler knows no type, the values that were put there may tell.
  for (const node of untyped) {
    const access = accessAt(node, files);
    const held = alternatives(values.of(node.expression)).filter(({ value }) => value.kind !== "scalar");
    const owners = distinctBy(
      held.map(({ value }) => (value.kind === "unknown" ? value.sdkType : undefined)),
      (type) => type && dotted(type),
    );
    for (const type of owners)
      if (access && type)
        uses.properties.push({ ...access, type, form: owners.length > 1 ? "uncertain" : access.form });
  }
  return uses;
}

function isTakenBySdk({ parent }: ts.Node, types: SdkTypes): boolean {
  const isCall = ts.isCallExpression(parent) || ts.isNewExpression(parent);
  return isCall && types.isInSdk(types.checker.getResolvedSignature(parent)?.declaration);
}

/** The type whose key a literal is, in `T["key"]`, `Pick<T, "key">` or `Omit<T, "key">`. */
function typeIndexedBy(literal: ts.Node): ts.TypeNode | undefined {
  const key = ts.isUnionTypeNode(literal.parent) ? literal.parent : literal;
  const { parent } = key;
  if (ts.isIndexedAccessTypeNode(parent)) return parent.objectType;
  const [name, given] = ts.isTypeReferenceNode(parent)
    ? [parent.typeName, parent.typeArguments]
    : ts.isExpressionWithTypeArguments(parent)
      ? [parent.expression, parent.typeArguments]
      : [];
  return given?.[1] === key && ["Pick", "Omit"].includes(name?.getText() ?? "") ? given[0] : undefined;
}

/** Whether an expression stands where a type can be expected of it. */
function isGivenHere(node: ts.Node): node is ts.Expression {
  const { parent } = node;
  if (
    !parent ||
    !ts.isExpression(node) ||
    ts.isLiteralExpression(node) ||
    ts.isFunctionLike(node) ||
    ts.isSpreadElement(node)
  )
    return false;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression !== node;
  if (ts.isBinaryExpression(parent))
    return parent.right === node && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  if (ts.isArrowFunction(parent)) return parent.body === node;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isReturnStatement(parent)) return true;
  return ts.isObjectLiteralExpression(node) || ("initializer" in parent && parent.initializer === node);
}

/** The SDK's input types that an expected type is, or is made from. */
function inputTypesIn(expected: ts.Type, types: SdkTypes, sdk: Sdk): Pick<Given, "type" | "derived">[] {
  const found = types.objectsIn(expected).flatMap((object) => {
    const members = types.checker
      .getPropertiesOfType(object)
      .map((symbol) => ({ symbol, owner: types.ownerOf(symbol) }));
    const owners = distinctBy(
      members.flatMap(({ owner }): Name[] => (owner ? [owner] : [])),
      dotted,
    );
    return owners
      .filter((owner) => isInputType(owner) && sdk.find(owner)?.kind === "type")
      .map((type) => {
        const ofType = members.filter(({ owner }) => dotted(owner ?? []) === dotted(type));
        const namesOf = (some: typeof members): string[] => some.map(({ symbol }) => symbol.name);
        const extra = namesOf(members.filter((member) => !ofType.includes(member)));
        return { type, derived: { extra, expected: types.isPartial(object) ? [] : namesOf(ofType) } };
      });
  });
  return distinctBy(found, ({ type }) => dotted(type));
}
