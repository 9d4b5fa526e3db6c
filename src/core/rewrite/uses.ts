// Describes a program's use of an SDK in terms that hold for every language. Each language's reader produces these types.

import { isSameWord, type Name } from "./sdk.js";
import { type Container, type Span, spanOf } from "./source-spans.js";

export interface Uses {
  /** The values that the program passes to the SDK. */
  given: GivenValue[];
  /** The places where the program reads or writes a property of one of the SDK's types. */
  properties: PropertyUse[];
  /** The places where the program names one of the SDK's resources, functions, types or constants. */
  names: NameUse[];
  imports: Import[];
  /** The ids by which the program looks up existing resources with `get`. */
  lookupIds?: Span[];
  /** The reads of a property from a value whose type could not be traced. */
  untraced?: Access[];
  providerRoutes?: ProviderRoutes;
}

/**
 * How a resource of the program can come to have another provider than the default one: not at all, only through its
 * `options`, or also through a `transform` that applies to the whole stack.
 */
export type ProviderRoutes = "none" | "options" | "transform";

/** A value that the program passes as one of the SDK's types. */
export interface GivenValue {
  type: Name;
  value: Value;
  /** Present if the value is the inputs of a resource. */
  declaration?: Declaration;
  /** This entry is ignored if the value is also found within another given value, whose type is the better guide. */
  isLastResort?: boolean;
  /** Present if the value goes to the program's own code, and not straight to the SDK. */
  derived?: DerivedType;
}

/** A type in the program's own code that is one of the SDK's types, or is made from one. */
export interface DerivedType {
  /** The properties that the program has added to the SDK's. */
  addedProperties: string[];
  /** The SDK's properties that this type will require as soon as the SDK does. */
  inheritedProperties: string[];
}

/** The place where a program makes a resource. The span is the whole call, or in YAML the resource's entry. */
export interface Declaration extends Span {
  resource: Name;
  /** The resource's name in the stack. */
  name?: Value;
  /** The keyword `name`, where Python gives the name by it to a class that was written by hand. */
  nameKeyword?: Span;
  options?: Value;
  /** Holds only the item after which options can be written, if the resource has none yet. */
  beforeOptions?: Container;
  /** Present if the call is a statement of its own, or is assigned in one. Other statements can then follow it. */
  statement?: Statement;
}

export interface Statement extends Span {
  /** The name that the resource is assigned to. */
  holder?: Span;
  /** Nothing else in the program uses the resource. */
  isUnused: boolean;
}

/** A read or write of a property. The span is the property's name. */
export interface Access extends Span {
  name: string;
  /**
   * A `member` (`a.name`) is the only form that can become a longer path. A `key` can only be renamed. A `shorthand`
   * (`{ name } = a`) names a variable too. An `uncertain` access may be to a property of another type.
   */
  form: "member" | "key" | "shorthand" | "uncertain";
  /** The index or property name that is read from the result, and the offset at which that read ends. */
  next?: { step: string | number; end: number };
  /** Present if the property is a method that is called. `end` is that of the call, and `next` is read from its result. */
  call?: { end: number; next?: Access["next"] };
  /** The expression that the property is read from, unless the read allows for it to be absent. */
  receiver?: Span;
  /** Present if it is known whether that expression is a plain value or a Pulumi output. */
  readsFrom?: "plain" | "output";
  /** The value that is assigned to the property. */
  assigned?: Value;
}

export interface PropertyUse extends Access {
  type: Name;
}

export interface Import extends Span {
  module: Span;
  /** `module` binds a whole module to a name. The other forms take names out of a module, and rename them with `as` or `:`. */
  form: "module" | "as" | ":";
  bindings: Binding[];
  /** Present if the statement takes its module from a name that is imported already, as `const { Role } = aws.iam` does. */
  through?: Binding;
}

/** One local name that an import binds. */
export interface Binding extends Span {
  local: string;
  /** From the SDK's root, as the program's language spells it. */
  path: string[];
  /** Absent if the old SDK does not have the imported name. */
  name?: Name;
}

export interface NameUse extends Span {
  name: Name;
  /** The name as the program's language spells it. */
  path: string[];
  /** The imported name that this use starts with. YAML has no imports. */
  binding?: Binding;
  /** The text cannot be replaced, for instance because it is also the name of a property or an export. */
  isFixed?: boolean;
  /** The `binding` is a variable that holds a module, and no import. So the use can take another name only within that module. */
  isVariable?: boolean;
  /** The name is a module that is passed on, stored or indexed, so only running the program shows what is taken from it. */
  isModuleAsValue?: boolean;
  /** Present if the name is called with one argument, which is given by its position. */
  soleArgument?: () => Value;
}

export type Value = WrittenValue | EitherValue | VariableUse | ItemOfList;

/** A value that does not refer to other values. */
export type WrittenValue = ObjectValue | ListValue | ScalarValue | UnknownValue;

export type Scalar = string | number | boolean | null;

export type ValueKind = "list" | "map" | "object" | "string" | "number" | "boolean";

export interface ScalarValue extends Span {
  kind: "scalar";
  value: Scalar;
}

export interface ListValue extends Container {
  kind: "list";
  items: Value[];
}

export interface ObjectValue extends Container {
  kind: "object";
  entries: Entry[];
  spreads: Value[];
  /** The SDK's class that makes the object, as in Python's `RecordDataArgs(…)`. */
  type?: Name;
  /** The program gives a resource no inputs at all. The span is that of its name, after which they would go. */
  isOmitted?: boolean;
}

export interface Entry extends Span {
  /** As the program spells it. */
  name: string;
  /** Without any quotes. In a shorthand entry, the key and the value are the same text. */
  key: Span;
  value: Value;
  /** Present for an argument of a Python function that is given by its position. It counts as a shorthand entry. */
  position?: number;
}

/** A value that only running the program can tell. TypeScript's types often say something about it. */
export interface UnknownValue extends Span {
  kind: "unknown";
  /** Outermost first, as far as they are known: `["list", "string"]`. */
  kinds?: ValueKind[];
  mayBeAbsent?: boolean;
  /** The value is known not to be an output or a promise. */
  isPlain?: boolean;
  /** Present if its type lists all the literals that the value, or each of its items, can be. */
  literals?: Scalar[];
  /** Present if the expression names one of the SDK's constants. It is that constant's value. */
  constant?: string;
  /** Present if the value is one of the SDK's resources, or the result of one of its functions. */
  sdkType?: Name;
  /** The properties of the object, or of a list's items. Absent if the value could have any property. */
  properties?: () => KnownProperty[];
  /** Present if this stands for an entry whose key is computed. It is that entry's value. */
  underComputedKey?: Value;
}

export interface KnownProperty {
  name: string;
  isOptional: boolean;
  /** The value's type takes this property from the SDK unchanged, and so will require it as soon as the SDK does. */
  followsSdk?: boolean;
  /** Absent if the SDK declares the property, because it is then rewritten where the program first gives it. */
  value?: UnknownValue;
}

/** One of several values, as in `a ? b : c`. */
export interface EitherValue extends Span {
  kind: "either";
  options: Value[];
  /** True for an expression such as `a ?? b`, which is absent only if its last option is. */
  fallsBack?: boolean;
}

export interface VariableUse extends Span {
  kind: "variable";
  variable: Variable;
}

export interface Variable {
  value: Value;
  /** How often the program uses the variable's whole value. */
  references: number;
  /** The places where the program reads or writes one property of that value. */
  accesses: Access[];
  /** The program has no such variable. `value` only shows what an expression is computed from. */
  isComputed?: boolean;
  /** The variable holds an output or a promise of `value`. */
  isOutput?: boolean;
}

/** Any item of a list: the variable of a loop, or a list that is spread into another. */
export interface ItemOfList extends Span {
  kind: "itemOf";
  list: Value;
}

export function unknownAt(span: Span): UnknownValue {
  return { ...spanOf(span), kind: "unknown" };
}

export function scalarAt(span: Span, value: Scalar): ScalarValue {
  return { ...spanOf(span), kind: "scalar", value };
}

export function eitherAt(span: Span, options: Value[]): EitherValue {
  return { ...spanOf(span), kind: "either", options };
}

export function itemOfAt(span: Span, list: Value): ItemOfList {
  return { ...spanOf(span), kind: "itemOf", list };
}

/**
 * Marks a value as the result of a computation, such as `names.map(…)`. It becomes a variable that is used once, so the
 * objects within it are still edited, but no conversion treats its text as a literal.
 */
export function computed(value: Value, { isOutput = false } = {}): Value {
  const variable = { value, references: 1, accesses: [], isComputed: true, isOutput };
  return { ...spanOf(value), kind: "variable", variable };
}

/** Whether the program uses a variable in one place only, so that an edit to its value changes nothing else. */
export function hasOneUse({ references, accesses }: Variable): boolean {
  return references === 1 && accesses.length === 0;
}

export function isShorthand({ key, value }: Entry): boolean {
  return key.start === value.start;
}

/** The entry for a property, in whichever way the program's language spells it. */
export function entryNamed({ entries }: ObjectValue, property: string): Entry | undefined {
  return entries.find(({ name }) => isSameWord(name, property));
}
