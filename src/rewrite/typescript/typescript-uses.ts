import { distinctBy } from "../../core/collections.js";
import { alternatives } from "../../core/rewrite/alternatives.js";
import { dotted, isInputType, isSameName, lastOf, type Name, type Sdk } from "../../core/rewrite/sdk.js";
import { containerOf, spanOf } from "../../core/rewrite/source-spans.js";
import {
  type Access,
  type Declaration,
  type GivenValue,
  type ObjectValue,
  type Statement,
  type Uses,
  unknownAt,
} from "../../core/rewrite/uses.js";
import ts from "../typescript.cjs";
import { hasFlag, type SdkTypes } from "./sdk-types.js";
import { TypeScriptNames } from "./typescript-names.js";
import {
  type AccessNode,
  accessAt,
  isAccess,
  isCallOrNew,
  keyOf,
  type ParsedFiles,
  spanAt,
  valueAssignedTo,
} from "./typescript-nodes.js";
import { TypeScriptReferences } from "./typescript-references.js";
import { scalarIn, statementAround } from "./typescript-syntax.js";
import { TypeScriptValues } from "./typescript-values.js";

/** Calls such as `config.requireObject<T>()` give data from outside the source any type, and no edit reaches that data. */
const READS_DATA = /\b((get|require)(Secret)?Object|parse|load)$/;

type ExpectedInputType = Pick<GivenValue, "type" | "derived">;

/** Reads a program as the compiler understands it with the old SDK. */
export function typeScriptUses(types: SdkTypes, files: ParsedFiles, sdk: Sdk, packageName: string): Uses {
  return new TypeScriptReader(types, files, sdk, packageName).read();
}

class TypeScriptReader {
  readonly #uses: Uses;
  readonly #checker: ts.TypeChecker;
  readonly #names: TypeScriptNames;
  readonly #references: TypeScriptReferences;
  readonly #values: TypeScriptValues;
  /** The expressions that stand where a type may be expected, outermost first. */
  readonly #possiblyGiven: ts.Expression[] = [];
  /** The accesses that assign a property. They are read last, since the value counts as given only if it is still unread. */
  readonly #writes: AccessNode[] = [];
  /** The accesses to a property of a value whose type is `any`. */
  readonly #untypedAccesses: AccessNode[] = [];

  constructor(
    private readonly types: SdkTypes,
    private readonly files: ParsedFiles,
    private readonly sdk: Sdk,
    packageName: string,
  ) {
    this.#checker = types.checker;
    this.#names = new TypeScriptNames(types.checker, files, sdk, packageName, (node) => this.#values.of(node));
    this.#references = new TypeScriptReferences(types.checker, files);
    this.#values = new TypeScriptValues(types, files, this.#references);
    this.#uses = { given: [], properties: [], names: [], imports: this.#names.imports, lookupIds: [], untraced: [] };
  }

  read(): Uses {
    for (const source of this.files.keys()) this.#visit(source);
    for (const expression of this.#possiblyGiven) this.#readGiven(expression);
    for (const write of this.#writes) this.#readAccess(write);
    for (const access of this.#untypedAccesses) this.#readUntypedAccess(access);
    return this.#uses;
  }

  #visit(node: ts.Node): void {
    const name = ts.isIdentifier(node) ? this.#names.useAt(node) : undefined;
    if (name) this.#uses.names.push(name);
    if (isAccess(node) && valueAssignedTo(node)) this.#writes.push(node);
    else if (isAccess(node)) this.#readAccess(node);
    if (ts.isBindingElement(node)) this.#readDestructuring(node);
    if (ts.isLiteralTypeNode(node)) this.#readKeyInType(node);
    if (ts.isNewExpression(node)) this.#readOmittedInputs(node);
    if (mayHaveExpectedType(node)) this.#possiblyGiven.push(node);
    if (ts.isCallExpression(node)) {
      this.#readOutsideData(node);
      this.#readLookup(node);
    }
    ts.forEachChild(node, (child) => this.#visit(child));
  }

  #readAccess(node: AccessNode): void {
    const holder = this.#checker.getTypeAtLocation(node.expression);
    if (hasFlag(holder, ts.TypeFlags.Any)) {
      this.#untypedAccesses.push(node);
      return;
    }
    const access = accessAt(node, this.files);
    if (!access) return;
    const written = valueAssignedTo(node);
    const assigned = written && this.#values.of(written);
    this.#addTypedAccess({ ...access, assigned, readsFrom: this.#formOf(holder) }, holder);
  }

  #formOf(type: ts.Type): Access["readsFrom"] {
    if (type.getProperty("apply")) return "output";
    return this.types.resolvedTypes(type).every((resolved) => resolved === type) ? "plain" : undefined;
  }

  #readDestructuring(element: ts.BindingElement): void {
    if (!ts.isObjectBindingPattern(element.parent) || element.dotDotDotToken) return;
    const key = keyOf(element.propertyName ?? element.name, this.files);
    const form = element.propertyName ? "key" : "shorthand";
    if (key) this.#addTypedAccess({ ...key, form }, this.#checker.getTypeAtLocation(element.parent));
  }

  #readKeyInType(node: ts.LiteralTypeNode): void {
    if (!ts.isStringLiteral(node.literal)) return;
    const holder = typeIndexedBy(node);
    const key = keyOf(node.literal, this.files);
    if (holder && key) this.#addTypedAccess({ ...key, form: "key" }, this.#checker.getTypeFromTypeNode(holder));
  }

  #addTypedAccess(access: Access, holder: ts.Type): void {
    const holders = this.types.resolvedTypes(holder);
    const owners = holders.flatMap((type) => {
      const member = this.#checker.getPropertyOfType(type, access.name);
      if (!member) return [];
      return [this.types.ownerOf(member) ?? (access.name === "id" ? this.types.classOf(type) : undefined)];
    });
    this.#addAccess(access, owners);
  }

  /** Where the compiler knows no type, the values that the program puts into the expression may tell it. */
  #readUntypedAccess(node: AccessNode): void {
    const values = alternatives(this.#values.of(node.expression)).map(({ value }) => value);
    const holders = values.filter(({ kind }) => kind !== "scalar");
    const owners = holders.map((holder) => (holder.kind === "unknown" ? holder.sdkType : undefined));
    const access = accessAt(node, this.files);
    if (!access) return;
    this.#addAccess(access, owners);
    const isUntraced =
      holders.some((holder) => holder.kind === "unknown" && !holder.sdkType) && !this.#isForeign(node.expression);
    const isCalled = isCallOrNew(node.parent) && node.parent.expression === node;
    if (isUntraced && !isCalled) this.#uses.untraced?.push(access);
  }

  /** Whether a value has no type only because its package, such as another provider's SDK, is not loaded. */
  #isForeign(expression: ts.Expression): boolean {
    const type = this.#checker.getTypeAtLocation(expression);
    return type !== this.#checker.getAnyType();
  }

  /** `owners` are the types that the property may belong to. `undefined` stands for one that is not the SDK's. */
  #addAccess(access: Access, owners: readonly (Name | undefined)[]): void {
    const distinctOwners = distinctBy(owners, (owner) => owner && dotted(owner));
    const form = distinctOwners.length > 1 ? "uncertain" : access.form;
    for (const type of distinctOwners) {
      if (type) this.#uses.properties.push({ ...access, form, type });
    }
  }

  #readOutsideData(call: ts.CallExpression): void {
    if (!call.typeArguments || !READS_DATA.test(call.expression.getText())) return;
    for (const { type } of this.#inputTypesIn(this.#checker.getTypeAtLocation(call))) {
      this.#uses.given.push({ type, value: unknownAt(spanAt(call, this.files)) });
    }
  }

  #readLookup({ expression: callee, arguments: [, id] }: ts.CallExpression): void {
    const isGet = ts.isPropertyAccessExpression(callee) && callee.name.text === "get";
    if (isGet && id && this.#isArgumentOfSdk(id)) this.#uses.lookupIds?.push(spanAt(id, this.files));
  }

  /** A resource that is given no inputs, or `undefined`, counts as given an empty object, since the target may need some. */
  #readOmittedInputs(call: ts.NewExpression): void {
    const [name, inputs] = call.arguments ?? [];
    if (!name || ts.isSpreadElement(name) || (inputs && scalarIn(inputs) !== null) || !this.#isArgumentOfSdk(name))
      return;
    const parameter = this.#checker.getResolvedSignature(call)?.parameters[1];
    if (!parameter) return;
    // Reading the `undefined` keeps it from being taken for a given value too.
    const span = spanOf(this.#values.of(inputs ?? name));
    const value: ObjectValue = {
      ...span,
      kind: "object",
      style: "brackets",
      items: [],
      entries: [],
      spreads: [],
      isOmitted: !inputs,
    };
    for (const { type } of this.#inputTypesIn(this.#checker.getTypeOfSymbol(parameter))) {
      this.#uses.given.push({ type, value, declaration: this.#declarationOf(call, type) });
    }
  }

  #readGiven(expression: ts.Expression): void {
    // An expression that has been read is part of a larger value, and will be reached from that.
    if (this.#values.hasRead(expression)) return;
    const expected = this.#checker.getContextualType(expression);
    if (!expected) return;
    for (const { type, derived } of this.#inputTypesIn(expected)) {
      this.#uses.given.push({
        type,
        derived: this.#isArgumentOfSdk(expression) ? undefined : derived,
        value: this.#values.of(expression),
        declaration: this.#declarationWith(expression, type),
      });
    }
  }

  #isArgumentOfSdk({ parent }: ts.Expression): boolean {
    return isCallOrNew(parent) && this.types.isInSdk(this.#checker.getResolvedSignature(parent)?.declaration);
  }

  /** Any call that takes a name, these inputs and perhaps options counts, as a resource's constructor does. */
  #declarationWith(inputs: ts.Expression, type: Name): Declaration | undefined {
    const call = inputs.parent;
    return isCallOrNew(call) && call.arguments?.[1] === inputs ? this.#declarationOf(call, type) : undefined;
  }

  #declarationOf(call: ts.CallExpression | ts.NewExpression, type: Name): Declaration {
    const [name, inputs, options] = call.arguments ?? [];
    return {
      ...spanAt(call, this.files),
      resource: [...type.slice(0, -1), lastOf(type).replace(/(Args|State|Options)$/, "")],
      name: name && this.#values.of(name),
      options: options && this.#values.of(options),
      beforeOptions:
        inputs && ts.isNewExpression(call) ? containerOf(spanAt(inputs, this.files), "brackets") : undefined,
      statement: ts.isNewExpression(call) ? this.#statementOf(call) : undefined,
    };
  }

  #statementOf(call: ts.NewExpression): Statement | undefined {
    const { statement, holder } = statementAround(call) ?? {};
    if (!statement) return undefined;
    const isUnused = !holder || (ts.isVariableDeclaration(holder.parent) && this.#references.isUnused(holder.parent));
    return { ...spanAt(statement, this.files), holder: holder && spanAt(holder, this.files), isUnused };
  }

  /** The SDK's input types that an expected type is, or is made from. */
  #inputTypesIn(expected: ts.Type): ExpectedInputType[] {
    const inputTypes = this.types.objectsIn(expected).flatMap((object) => this.#inputTypesOfObject(object));
    return distinctBy(inputTypes, ({ type }) => dotted(type));
  }

  #inputTypesOfObject(object: ts.Type): ExpectedInputType[] {
    const properties = this.#checker.getPropertiesOfType(object);
    const members = properties.map((property) => ({
      name: property.name,
      owner: this.types.ownerIn(object, property),
    }));
    const owners = members.flatMap(({ owner }) => (owner ? [owner] : []));

    const inputTypes: ExpectedInputType[] = [];
    for (const type of distinctBy(owners, dotted)) {
      if (!isInputType(type, this.sdk) || this.sdk.find(type)?.kind !== "type") continue;
      const fromSdk = members.filter(({ owner }) => owner && isSameName(owner, type)).map(({ name }) => name);
      const addedProperties = members.map(({ name }) => name).filter((name) => !fromSdk.includes(name));
      const inheritedProperties = this.types.isPartial(object) ? [] : fromSdk;
      inputTypes.push({ type, derived: { addedProperties, inheritedProperties } });
    }
    return inputTypes;
  }
}

/** The `T` in `T["key"]`, `Pick<T, "key">` or `Omit<T, "key">`, given the `"key"`. */
function typeIndexedBy(literal: ts.LiteralTypeNode): ts.TypeNode | undefined {
  const keys = ts.isUnionTypeNode(literal.parent) ? literal.parent : literal;
  const { parent } = keys;
  if (ts.isIndexedAccessTypeNode(parent)) return parent.objectType;
  if (!ts.isTypeReferenceNode(parent) && !ts.isExpressionWithTypeArguments(parent)) return undefined;

  const generic = ts.isTypeReferenceNode(parent) ? parent.typeName : parent.expression;
  const [holder, keysArgument] = parent.typeArguments ?? [];
  return keysArgument === keys && ["Pick", "Omit"].includes(generic.getText()) ? holder : undefined;
}

/** Whether an expression could be an object, and stands where a type can be expected of it. */
function mayHaveExpectedType(node: ts.Node): node is ts.Expression {
  const { parent } = node;
  if (!parent || !ts.isExpression(node)) return false;
  if (ts.isLiteralExpression(node) || ts.isFunctionLike(node) || ts.isSpreadElement(node)) return false;

  if (isCallOrNew(parent)) return parent.expression !== node;
  if (ts.isBinaryExpression(parent)) return valueAssignedTo(parent.left) === node;
  if (ts.isArrowFunction(parent)) return parent.body === node;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isReturnStatement(parent)) return true;
  return ts.isObjectLiteralExpression(node) || ("initializer" in parent && parent.initializer === node);
}
