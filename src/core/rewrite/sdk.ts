import { addTo } from "../collections.js";
import { mapValues } from "../json.js";
import { packageProvidedBy } from "../state/providers.js";
import { type Fields, resolve, type Schema, type Shape } from "../state/schema.js";

/** Where the Node SDK has something: `["s3", "Bucket"]`. Other languages' names are translated to these. */
export type Name = readonly string[];

export interface Export {
  kind: "module" | "resource" | "function" | "type" | "value";
  token?: string;
  /** Of a type, or a resource's outputs. A shape's `token` is a name with dots. Absent if they are not known. */
  properties?: Fields;
  constant?: string;
  deprecation?: string;
}

/** What one release of a provider offers to programs. */
export interface Sdk {
  version: string;
  find(name: Name): Export | undefined;
  namesIn(name: Name): string[];
  /** Each alias, with the resources that claim it. */
  aliases(): ReadonlyMap<string, readonly Name[]>;
}

export function dotted(name: Name): string {
  return name.join(".");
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

export function isInputType(name: Name | undefined): name is Name {
  return /(Args|State)$|^types\.input\./.test(dotted(name ?? []));
}

/** Nested types lie apart from their module, in `types.input` and `types.output`. */
export function splitName(name: Name): { area: Name; module: Name; last: string } {
  const area = name.slice(0, name[0] === "types" ? 2 : 0);
  return { area, module: name.slice(area.length, -1), last: lastOf(name) };
}

/** Reads a token in full, or as YAML programs shorten it. */
export function nameOfToken(token: string): Name {
  if (packageProvidedBy(token)) return ["Provider"];
  const [, ...rest] = token.split(":");
  const last = rest.pop() ?? "";
  const folders = rest.flatMap((part) => part.split("/")).map((folder) => folder.replace(/\..*/, ""));
  // A bridged token repeats its name as that of a file.
  if (folders.length > 1 && isSameWord(lastOf(folders), last)) folders.pop();
  return [...folders.filter((folder) => folder !== "index"), last];
}

/** `zone_id` and `zoneId` are one word, in two languages. */
export function isSameWord(one: string, other: string): boolean {
  const plain = (word: string): string => word.replaceAll("_", "").toLowerCase();
  return plain(one) === plain(other);
}

export function matchingWord(word: string, candidates: readonly string[]): string | undefined {
  return candidates.includes(word) ? word : candidates.find((each) => isSameWord(each, word));
}

/** The name as the SDK spells it, if the SDK has it. */
export function lookUp(sdk: Sdk, written: Name): Name | undefined {
  const name: string[] = [];
  for (const word of written) {
    const found = matchingWord(word, sdk.namesIn(name));
    if (found === undefined) return undefined;
    name.push(found);
  }
  return name;
}

export function sdkOf(
  version: string,
  exported: readonly (readonly [Name, Export])[],
  aliases: ReadonlyMap<string, readonly Name[]> = new Map(),
): Sdk {
  const exports = new Map(exported.map(([name, each]) => [dotted(name), each]));
  const children = new Map<string, string[]>();
  for (const [name] of exported)
    for (const [index, word] of name.entries()) addTo(children, dotted(name.slice(0, index)), word);
  return {
    version,
    find: (name) => exports.get(dotted(name)) ?? (children.has(dotted(name)) ? { kind: "module" } : undefined),
    namesIn: (name) => [...new Set(children.get(dotted(name)))],
    aliases: () => aliases,
  };
}

/** For a provider that publishes no SDK, as one behind the bridge. It has the resources, and no functions. */
export function sdkOfSchema(version: string, schema: Schema): Sdk {
  const typeName = (token: string, side: string): Name => ["types", side, ...nameOfToken(token)];
  const translated = (shape: Shape, side: string): Shape => {
    if ("item" in shape) return { kind: shape.kind, item: translated(shape.item, side) };
    if (shape.kind !== "named") return shape;
    const resolved = resolve(schema, shape);
    return resolved.kind === "object" ? { kind: "named", token: dotted(typeName(shape.token, side)) } : resolved;
  };
  const propertiesOf = (fields: Fields, side: string): Fields =>
    mapValues(fields, ({ required, deprecation, replaces, default: fallback, ...shape }) => ({
      ...translated(shape, side),
      default: fallback,
      deprecation,
      replaces,
      required: fallback === undefined ? required : undefined,
    }));

  const exported: [Name, Export][] = [];
  const aliases = new Map<string, Name[]>();
  for (const [token, resource] of Object.entries(schema.resources)) {
    const name = nameOfToken(token);
    exported.push([name, { kind: "resource", token, properties: propertiesOf(resource.outputs, "output") }]);
    exported.push([companion(name, "Args"), { kind: "type", properties: propertiesOf(resource.inputs, "input") }]);
    for (const alias of resource.aliases) addTo(aliases, alias, name);
  }
  for (const [token, shape] of Object.entries(schema.types))
    for (const side of shape.kind === "object" ? ["input", "output"] : [])
      exported.push([
        typeName(token, side),
        { kind: "type", properties: propertiesOf("fields" in shape ? shape.fields : {}, side) },
      ]);
  return sdkOf(version, exported, aliases);
}
