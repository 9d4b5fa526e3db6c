import { addTo } from "../collections.js";
import { mapValues } from "../json.js";
import { packageProvidedBy } from "../state/providers.js";
import { type Field, type Fields, resolve, type Schema, type Shape } from "../state/schema.js";

/** The path to something that the Node SDK exports: `["s3", "Bucket"]`. Other languages' names are translated to these. */
export type Name = readonly string[];

export interface SdkExport {
  kind: "module" | "resource" | "function" | "type" | "value";
  token?: string;
  /**
   * A type's properties, or a resource's outputs. Absent if they are not known. The `token` of a named shape among them is
   * a `Name` joined with dots.
   */
  properties?: Fields;
  constant?: string;
  deprecation?: string;
  /** The resource's class was written by hand, and not generated from a schema. */
  isCustomClass?: boolean;
  /** The type of a resource's inputs, if that has another name than the resource's with `Args`. */
  inputs?: Name;
  /** Present for a type that was written by hand, whose name does not tell whose it is or which side it is for. */
  handWritten?: TypeSide;
}

type TypeSide = "input" | "output";

/** Every resource has this output, although neither a schema nor an SDK's class lists it. */
export const RESOURCE_ID: Fields = { id: { kind: "string", required: true } };

/** The names that one release of a provider offers to programs. */
export interface Sdk {
  version: string;
  find(name: Name): SdkExport | undefined;
  namesIn(name: Name): string[];
  /** Maps each token that is listed as an alias to the resources that list it. */
  aliases(): ReadonlyMap<string, readonly Name[]>;
}

export function dotted(name: Name): string {
  return name.join(".");
}

export function isSameName(one: Name, other: Name): boolean {
  return dotted(one) === dotted(other);
}

export function lastOf(name: Name): string {
  return name.at(-1) ?? "";
}

export function startsWith(name: Name, prefix: Name): boolean {
  return prefix.every((segment, index) => segment === name[index]);
}

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** The type that goes with a resource or function: `getZone` and `Result` give `GetZoneResult`. */
export function companion(owner: Name, suffix: string): Name {
  return [...owner.slice(0, -1), capitalized(lastOf(owner)) + suffix];
}

/** Like `companion`, but also for a resource that was written by hand and names the type of its inputs as it likes. */
export function companionIn(sdk: Sdk, owner: Name, suffix: string): Name {
  if (suffix === "") return owner;
  const named = suffix === "Args" ? sdk.find(owner)?.inputs : undefined;
  return named ?? companion(owner, suffix);
}

export function isInputType(name: Name | undefined, sdk: Sdk): name is Name {
  if (!name) return false;
  return /(Args|State)$|^types\.input\./.test(dotted(name)) || sdk.find(name)?.handWritten === "input";
}

/** Whether a type belongs to no resource or function by its name, and is found only through their properties. */
export function isPropertyType(name: Name, sdk: Sdk): boolean {
  return isNestedType(name) || sdk.find(name)?.handWritten !== undefined;
}

/** The SDK keeps the types of nested objects apart from their modules, under `types.input` and `types.output`. */
export function isNestedType(name: Name): boolean {
  return name[0] === "types";
}

/** `area` is `types.input` or `types.output` for a nested type, and empty for any other name. */
export function splitName(name: Name): { area: Name; module: Name; last: string } {
  const area = isNestedType(name) ? name.slice(0, 2) : [];
  return { area, module: name.slice(area.length, -1), last: lastOf(name) };
}

/** Takes a type token in full, or in the short form that YAML programs use. */
export function nameOfToken(token: string): Name {
  if (packageProvidedBy(token)) return ["Provider"];
  const [, ...parts] = token.split(":");
  const last = parts.pop() ?? "";
  const folders = parts.flatMap((part) => part.split("/")).map((folder) => folder.replace(/\..*/, ""));
  // A bridged provider's token repeats the type's name as the name of a file, as in `aws:s3/bucket:Bucket`.
  if (folders.length > 1 && isSameWord(lastOf(folders), last)) folders.pop();
  return [...folders.filter((folder) => folder !== "index"), last];
}

/** Ignores how a language spells a word, so `zone_id` and `zoneId` are the same. */
export function isSameWord(one: string, other: string): boolean {
  const plain = (word: string): string => word.replaceAll("_", "").toLowerCase();
  return plain(one) === plain(other);
}

export function matchingWord(word: string, candidates: readonly string[]): string | undefined {
  return candidates.includes(word) ? word : candidates.find((candidate) => isSameWord(candidate, word));
}

/** Returns the name as the SDK spells it, if the SDK has it. */
export function lookUp(sdk: Sdk, written: Name): Name | undefined {
  const name: string[] = [];
  for (const word of written) {
    const segment = matchingWord(word, sdk.namesIn(name));
    if (segment === undefined) return undefined;
    name.push(segment);
  }
  return name;
}

export type NamedExport = readonly [Name, SdkExport];

/** Makes an SDK from a list of its exports. Every prefix of a name counts as a module. */
export function sdkOf(
  version: string,
  exported: readonly NamedExport[],
  aliases: ReadonlyMap<string, readonly Name[]> = new Map(),
): Sdk {
  const exports = new Map<string, SdkExport>();
  const children = new Map<string, string[]>();
  for (const [name, details] of exported) {
    exports.set(dotted(name), details);
    for (const [index, segment] of name.entries()) addTo(children, dotted(name.slice(0, index)), segment);
  }
  const moduleAt = (name: Name): SdkExport | undefined => (children.has(dotted(name)) ? { kind: "module" } : undefined);
  return {
    version,
    find: (name) => exports.get(dotted(name)) ?? moduleAt(name),
    namesIn: (name) => [...new Set(children.get(dotted(name)))],
    aliases: () => aliases,
  };
}

const TYPE_SIDES: readonly TypeSide[] = ["input", "output"];

/** Stands in where no SDK is at hand, as for a bridged Terraform provider. It has the resources, but no functions. */
export function sdkOfSchema(version: string, schema: Schema): Sdk {
  const exported: NamedExport[] = [];
  const aliases = new Map<string, Name[]>();
  for (const [token, resource] of Object.entries(schema.resources)) {
    const name = nameOfToken(token);
    const outputs = sdkProperties(schema, resource.outputs, "output");
    const inputs = sdkProperties(schema, resource.inputs, "input");
    exported.push([name, { kind: "resource", token, properties: { ...RESOURCE_ID, ...outputs } }]);
    exported.push([companion(name, "Args"), { kind: "type", properties: inputs }]);
    for (const alias of resource.aliases) addTo(aliases, alias, name);
  }
  for (const [token, shape] of Object.entries(schema.types)) {
    if (shape.kind !== "object") continue;
    for (const side of TYPE_SIDES) {
      const properties = sdkProperties(schema, shape.fields, side);
      exported.push([nestedTypeName(token, side), { kind: "type", properties }]);
    }
  }
  return sdkOf(version, exported, aliases);
}

function nestedTypeName(token: string, side: TypeSide): Name {
  return ["types", side, ...nameOfToken(token)];
}

function sdkProperties(schema: Schema, fields: Fields, side: TypeSide): Fields {
  return mapValues(fields, (field): Field => {
    const { required, deprecation, replaces, default: defaultValue, ...shape } = field;
    return {
      ...sdkShape(schema, shape, side),
      default: defaultValue,
      deprecation,
      replaces,
      // An SDK fills in the default, so a program need not give the property.
      required: defaultValue === undefined ? required : undefined,
    };
  });
}

/** Replaces the token of each object type with its name in the SDK, and any other named type with its shape. */
function sdkShape(schema: Schema, shape: Shape, side: TypeSide): Shape {
  if ("item" in shape) return { kind: shape.kind, item: sdkShape(schema, shape.item, side) };
  if (shape.kind === "union") return { ...shape, options: shape.options.map((each) => sdkShape(schema, each, side)) };
  if (shape.kind !== "named") return shape;
  const resolved = resolve(schema, shape);
  return resolved.kind === "object" ? { kind: "named", token: dotted(nestedTypeName(shape.token, side)) } : resolved;
}
