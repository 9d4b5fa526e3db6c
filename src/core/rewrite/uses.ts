// What a program does with an SDK, in terms that hold for every language. Each language's reader produces these.
import type { Name } from "./sdk.js";

export interface Range {
  start: number;
  end: number;
}

export interface ProgramFile {
  /** Relative to the project's folder. */
  path: string;
  text: string;
  comments: Range[];
}

export interface Span extends Range {
  file: ProgramFile;
  /** Of a value in YAML: it takes lines of its own, or has an anchor, which would stay behind if it moved. */
  isBlock?: boolean;
  isAnchored?: boolean;
}

export type Scalar = string | number | boolean | null;

export type Kind = "list" | "map" | "object" | "string" | "number" | "boolean";

/** `keywords` are a Python call's arguments, and a `block` is YAML without brackets. */
export type Style = "brackets" | "keywords" | "block";

export interface Container extends Span {
  style: Style;
  /** All that lies between its separators, in order. */
  items: Span[];
}

export interface Entry extends Span {
  /** As it is written. */
  name: string;
  /** Without any quotes. In a shorthand, it is the value too. */
  key: Span;
  value: Value;
}

export interface ObjectValue extends Container {
  kind: "object";
  entries: Entry[];
  spreads: Value[];
  /** The SDK's class that makes it, as in Python's `RecordDataArgs(…)`. */
  type?: Name;
}

export interface ListValue extends Container {
  kind: "list";
  items: Value[];
}

export interface Variable {
  value: Value;
  /** How often the program uses it whole. */
  references: number;
  /** Where the program reads or writes one of its properties. */
  accesses: Access[];
}

/** A value that only a run can tell. TypeScript's types often say something of it. */
export interface UnknownValue extends Span {
  kind: "unknown";
  /** Outermost first, as far as they are known: `["list", "string"]`. */
  kinds?: Kind[];
  mayBeAbsent?: boolean;
  /** The SDK's resource, or function's result, that it is. */
  sdkType?: Name;
  /** Those of the object that it is, or is a list of. */
  properties?: () => KnownProperty[];
}

export interface KnownProperty {
  name: string;
  isOptional: boolean;
  /** The type takes it from the SDK as it is, and so requires it once the SDK does. */
  followsSdk?: boolean;
  /** Absent if the SDK declares the property, for then it is rewritten wherever it is given. */
  value?: UnknownValue;
}

export type Value =
  | ObjectValue
  | ListValue
  | UnknownValue
  | (Span & { kind: "scalar"; value: Scalar })
  // With `fallsBack`, as for `a ?? b`, it is absent only if its last option is.
  | (Span & { kind: "either"; options: Value[]; fallsBack?: boolean })
  | (Span & { kind: "variable"; variable: Variable })
  // The variable of a loop, or a list that is spread into another.
  | (Span & { kind: "itemOf"; list: Value });

/** The place where a program makes a resource. The span is the whole call, or in YAML the resource's entry. */
export interface Declaration extends Span {
  resource: Name;
  /** The name that it is given in the stack. */
  name?: Value;
  options?: Value;
  /** Its only item is the one after which options can be written, if there are none yet. */
  beforeOptions?: Container;
}

/** A value that is given as one of the SDK's types. */
export interface Given {
  type: Name;
  value: Value;
  /** Present if the value is the inputs of a resource. */
  declaration?: Declaration;
  /** It counts only if the value was not seen to go anywhere, which would say more. */
  isLastResort?: boolean;
  /** Where the program's own code takes it, under the SDK's type or one made from that. */
  derived?: {
    /** Properties of the program's own. */
    extra: string[];
    /** Those of the SDK's properties that it must have once the SDK requires them. */
    expected: string[];
  };
}

/** The span is the property's name. */
export interface Access extends Span {
  name: string;
  /** Only a `member` can become a longer path. A `shorthand` names a variable too. An `uncertain` one may be of another type. */
  form: "member" | "key" | "shorthand" | "uncertain";
  /** The index or name that is read next, and where that ends. */
  next?: { step: string | number; end: number };
  /** What it is read from, if that is known to be a plain value and not one of Pulumi's outputs. */
  plainReceiver?: Span;
  /** What is assigned to it. */
  assigned?: Value;
}

export interface PropertyUse extends Access {
  type: Name;
}

/** Paths are as the language writes them, from the SDK's root. */
export interface Binding extends Span {
  local: string;
  path: string[];
  /** Absent if the old SDK does not have it. */
  name?: Name;
}

export interface Import extends Span {
  module: Span;
  /** `module` binds a module to a name. The others take names out of one, and rename them with `as` or `:`. */
  form: "module" | "as" | ":";
  bindings: Binding[];
}

export interface NameUse extends Span {
  name: Name;
  /** The same, as the language writes it. */
  path: string[];
  /** What it starts with. YAML has no imports. */
  binding?: Binding;
  /** It also names a property or an export, and so must stay as it is. */
  isFixed?: boolean;
}

export interface Uses {
  given: Given[];
  properties: PropertyUse[];
  names: NameUse[];
  imports: Import[];
}

export function spanOf({ file, start, end }: Span): Span {
  return { file, start, end };
}

export function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

/** A container for adding an item after this one, whatever else lies around it. */
export function containerOf(item: Span, style: Style): Container {
  return { ...spanOf(item), style, items: [item] };
}

export function unknownAt(span: Span): UnknownValue {
  return { ...spanOf(span), kind: "unknown" };
}

/** A value that is written out, with the variables that lead to it. */
export interface Reached {
  value: Exclude<Value, { kind: "either" | "variable" | "itemOf" }>;
  through: (Value & { kind: "variable" })[];
}

/** All that a value can be. */
export function alternatives(value: Value, through: Reached["through"] = []): Reached[] {
  switch (value.kind) {
    case "either":
      return value.options.flatMap((option) => alternatives(option, through));
    case "variable":
      if (through.some(({ variable }) => variable === value.variable)) return [];
      return alternatives(value.variable.value, [...through, value]);
    case "itemOf":
      return alternatives(value.list, through).flatMap((list): Reached[] => {
        if (list.value.kind === "list") return list.value.items.flatMap((item) => alternatives(item, list.through));
        const known = list.value.kind === "unknown" ? list.value : unknownAt(list.value);
        return [{ value: { ...known, ...spanOf(value), kinds: known.kinds?.slice(1) }, through: list.through }];
      });
    default:
      return [{ value, through }];
  }
}

/** A value that is made on the spot, and is not written out where a conversion could edit it. */
export function computed(value: Value): Value {
  return { ...spanOf(value), kind: "variable", variable: { value, references: 1, accesses: [] } };
}
