import { dirname, relative, sep } from "node:path";
import { distinctBy } from "../../core/collections.js";
import { dotted, isInputType, type Name } from "../../core/rewrite/sdk.js";
import type { Kind, KnownProperty, Span, UnknownValue } from "../../core/rewrite/uses.js";
import { isWithin } from "../../system/files.js";
import ts from "../typescript.cjs";

const ABSENT = ts.TypeFlags.Undefined | ts.TypeFlags.Null | ts.TypeFlags.Void;
const OPEN = ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive;

/** Asks the compiler what it knows of a value, and which of the old SDK's types that involves. */
export class SdkTypes {
  constructor(
    readonly checker: ts.TypeChecker,
    private readonly sdkRoot: string,
  ) {}

  /** The SDK's class or interface that has this member, whatever types were derived from that since. */
  ownerOf(member: ts.Symbol | undefined): Name | undefined {
    const owners = (member?.declarations ?? []).map(({ parent }) => this.#nameOf(parent));
    // A property that the program declares again is its own.
    return owners.includes(undefined) ? undefined : owners[0];
  }

  isInSdk(node: ts.Node | undefined): boolean {
    return node !== undefined && isWithin(this.sdkRoot, node.getSourceFile().fileName);
  }

  #nameOf(node: ts.Node | undefined): Name | undefined {
    const file = node?.getSourceFile().fileName ?? "";
    if (!node || !this.isInSdk(node) || !(ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node)))
      return undefined;
    const name = [node.name?.text ?? ""];
    for (let outer: ts.Node = node.parent; !ts.isSourceFile(outer); outer = outer.parent)
      if (ts.isModuleDeclaration(outer) && ts.isIdentifier(outer.name)) name.unshift(outer.name.text);
    const path = relative(this.sdkRoot, /types.(in|out)put\.d\.ts$/.test(file) ? file.slice(0, -5) : dirname(file));
    return [...path.split(sep).filter(Boolean), ...name];
  }

  /** What a type can be, once Pulumi's outputs and promises have resolved. */
  options(type: ts.Type, depth = 0): ts.Type[] {
    const { checker } = this;
    if (type.isUnion()) return [...new Set(type.types.flatMap((each) => this.options(each, depth)))];
    if (type.isIntersection()) {
      const output = type.types.find((each) => each.symbol?.name === "OutputInstance");
      if (output) return this.options(output, depth);
    }
    const isWrapper = ["OutputInstance", "Promise"].includes(type.symbol?.name);
    const inner = isWrapper
      ? checker.getTypeArguments(type as ts.TypeReference)[0]
      : type.isTypeParameter() && checker.getBaseConstraintOfType(type);
    return inner && inner !== type && depth < 8 ? this.options(inner, depth + 1) : [type];
  }

  /** The object types that a type is, or is a list of. */
  objectsIn(type: ts.Type, depth = 0): ts.Type[] {
    return this.options(type).flatMap((each) => {
      const item = this.#itemOf(each);
      if (item) return depth < 4 ? this.objectsIn(item, depth + 1) : [];
      return each.flags & (OPEN | ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.TypeParameter)
        ? [each]
        : [];
    });
  }

  /** Whether a type has made properties optional that their declarations require. */
  isPartial(type: ts.Type): boolean {
    const isLoosened = ({ flags, declarations = [] }: ts.Symbol): boolean =>
      Boolean(flags & ts.SymbolFlags.Optional) &&
      declarations.some((each) => ts.isPropertySignature(each) && !each.questionToken);
    return type.aliasSymbol?.name === "Partial" || this.checker.getPropertiesOfType(type).some(isLoosened);
  }

  describe(span: Span, type: ts.Type): UnknownValue {
    const options = this.options(type);
    const objects = this.objectsIn(type);
    const isOpen = objects.some(
      (each) => each.flags & (OPEN | ts.TypeFlags.TypeParameter) || each.getStringIndexType(),
    );
    return {
      ...span,
      kind: "unknown",
      kinds: this.#kindsOf(type),
      sdkType: options.length === 1 ? this.#nameOf(options[0]?.symbol?.declarations?.[0]) : undefined,
      mayBeAbsent: options.some(({ flags }) => flags & ABSENT),
      properties: isOpen
        ? undefined
        : () =>
            this.#propertiesOf(
              span,
              objects,
              options.some(({ flags }) => flags & (ABSENT | ts.TypeFlags.BooleanLike)),
            ),
    };
  }

  #propertiesOf(span: Span, objects: readonly ts.Type[], mayBeNone: boolean): KnownProperty[] {
    const all = objects.flatMap((type) =>
      this.checker.getPropertiesOfType(type).map((symbol): KnownProperty => {
        const { name, flags } = symbol;
        const isOptional =
          mayBeNone || Boolean(flags & ts.SymbolFlags.Optional) || objects.some((each) => !each.getProperty(name));
        const isInput = isInputType(this.ownerOf(symbol));
        return {
          name,
          isOptional,
          followsSdk: isInput && !mayBeNone && !this.isPartial(type),
          value: isInput ? undefined : this.describe(span, this.checker.getTypeOfSymbol(symbol)),
        };
      }),
    );
    return distinctBy(all, ({ name, value }) => `${name} ${Boolean(value)}`);
  }

  #itemOf(type: ts.Type): ts.Type | undefined {
    return this.checker.isArrayType(type) || this.checker.isTupleType(type) ? type.getNumberIndexType() : undefined;
  }

  #kindsOf(type: ts.Type, depth = 0): Kind[] {
    const kindsOf = (each: ts.Type): Kind[] => {
      const item = this.#itemOf(each);
      if (item) return ["list", ...(depth < 4 ? this.#kindsOf(item, depth + 1) : [])];
      if (each.flags & ts.TypeFlags.StringLike) return ["string"];
      if (each.flags & ts.TypeFlags.NumberLike) return ["number"];
      if (each.flags & ts.TypeFlags.BooleanLike) return ["boolean"];
      return each.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) ? ["object"] : [];
    };
    const present = this.options(type).filter(({ flags }) => !(flags & ABSENT));
    const [only = [], other] = distinctBy(present.map(kindsOf), dotted);
    return other ? [] : only;
  }
}
