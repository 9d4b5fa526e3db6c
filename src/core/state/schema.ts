import { UpgradeError } from "../errors.js";
import { dig, isObject, type Json, mapValues, objectOr, own } from "../json.js";
import { parseJsonFile } from "./parse-state.js";
import type { Path, Pattern } from "./property-path.js";
import { providerType } from "./providers.js";
import type { Side } from "./state.js";

export type Field = Shape & {
  default?: Json;
  required?: true;
  secret?: true;
  /** The provider's note on why it should no longer be used. */
  deprecation?: string;
  /** A change of its value replaces the resource. Not every schema says so. */
  replaces?: true;
  /** The values that an SDK's declaration or its comment lists for it. */
  values?: string[];
};

export type Fields = Record<string, Field>;

export type Shape =
  | { kind: "any" | "string" | "number" | "boolean" }
  | { kind: "list" | "map"; item: Shape }
  | { kind: "object"; fields: Fields }
  | { kind: "union"; options: Shape[] }
  | { kind: "named"; token: string };

export interface ResourceSchema {
  inputs: Fields;
  outputs: Fields;
  /** The types that it was known by before. */
  aliases: string[];
}

/** The shapes in a package's schema, without the documentation that makes up most of it. */
export interface Schema {
  /** The provider's own type is among them, if the schema lists its settings. */
  resources: Record<string, ResourceSchema>;
  types: Record<string, Shape>;
}

function badSchema(source: string, cause: string): UpgradeError {
  return new UpgradeError("bad-input", `${source}: ${cause}`, "Give the output of `pulumi package get-schema`.");
}

/** Reads a schema that the user named. By another provider's, every type would seem to be removed. */
export function parseSchema(text: string, source: string, provider: string): Schema {
  const document = parseJsonFile(text, (cause) => badSchema(source, cause));
  const schema = compactSchema(document, source, provider);
  const { name = provider } = objectOr(document);
  if (name !== provider) throw badSchema(source, `this is the schema of ${JSON.stringify(name)}, not of ${provider}`);
  return schema;
}

/** Reads the output of `pulumi package get-schema`. */
export function compactSchema(document: Json | undefined, source: string, provider?: string): Schema {
  if (!isObject(document) || !isObject(document.resources))
    throw badSchema(source, "not a package schema with resources");
  const resources = mapValues(document.resources, (given): ResourceSchema => {
    const { inputProperties, requiredInputs, properties, aliases } = objectOr(given);
    const names = (Array.isArray(aliases) ? aliases : []).map((alias) => (isObject(alias) ? alias.type : alias));
    return {
      inputs: fieldsOf(inputProperties, requiredInputs),
      outputs: fieldsOf(properties),
      aliases: names.filter((name) => typeof name === "string"),
    };
  });
  const settings = fieldsOf(
    {
      ...objectOr(dig(document, "config", "variables")),
      ...objectOr(dig(document, "provider", "inputProperties")),
    },
    dig(document, "provider", "requiredInputs"),
  );
  if (Object.keys(settings).length > 0)
    resources[providerType(provider ?? String(document.name))] = { inputs: settings, outputs: settings, aliases: [] };
  return {
    resources,
    types: mapValues(objectOr(document.types), (given): Shape => {
      const type = objectOr(given);
      return type.type === "object"
        ? { kind: "object", fields: fieldsOf(type.properties, type.required) }
        : shapeOf(type);
    }),
  };
}

function fieldsOf(properties: Json | undefined, required?: Json): Fields {
  return mapValues(objectOr(properties), (given, name) => {
    const { default: fallback, const: constant, secret, deprecationMessage, willReplaceOnChanges } = objectOr(given);
    // SDKs fill in a constant by themselves.
    const isRequired = Array.isArray(required) && required.includes(name) && constant === undefined;
    return {
      ...shapeOf(given),
      ...(fallback !== undefined && { default: fallback }),
      ...(isRequired && { required: true }),
      ...(secret === true && { secret }),
      ...(typeof deprecationMessage === "string" && { deprecation: asSentence(deprecationMessage) }),
      ...(willReplaceOnChanges === true && { replaces: true }),
    };
  });
}

function asSentence(text: string): string {
  return text.trim().replace(/\s+/g, " ").replace(/\.?$/, ".");
}

function shapeOf(given: Json | undefined): Shape {
  const { $ref, oneOf, type, items, additionalProperties } = objectOr(given);
  if (typeof $ref === "string") {
    const token = /^#\/types\/(.*)/.exec($ref)?.[1];
    return token ? { kind: "named", token: token.replace(/%2F/gi, "/") } : { kind: "any" };
  }
  if (Array.isArray(oneOf)) return { kind: "union", options: oneOf.map(shapeOf) };
  if (type === "array") return { kind: "list", item: shapeOf(items) };
  if (type === "object") return { kind: "map", item: shapeOf(additionalProperties) };
  if (type === "integer" || type === "number") return { kind: "number" };
  return { kind: type === "string" || type === "boolean" ? type : "any" };
}

export function resolve(schema: Schema, shape: Shape): Shape {
  const named = shape.kind === "named" ? own(schema.types, shape.token) : shape;
  return !named || named.kind === "named" ? { kind: "any" } : named;
}

/** What a shape is called in messages. */
export function nameOf(schema: Schema, shape: Shape): string {
  const resolved = resolve(schema, shape);
  if (resolved.kind !== "union") return resolved.kind;
  return [...new Set(resolved.options.map((option) => resolve(schema, option).kind))].join(" or ");
}

/** `undefined` if the type has no such property. Anything may lie within a value of no fixed shape. */
export function fieldAt(schema: Schema, type: string, side: Side, path: Pattern): Field | undefined {
  const resource = own(schema.resources, type);
  // A type that the schema does not list, as a Kubernetes custom resource, may well have it.
  const root: Field = resource ? { kind: "object", fields: resource[side] } : { kind: "any" };
  return path.reduce<Field | undefined>((parent, segment) => {
    const shape = parent && resolve(schema, parent);
    if (shape?.kind === "object") return own(shape.fields, String(segment));
    return shape && ("item" in shape ? shape.item : { kind: "any" });
  }, root);
}

export function hasProperty(schema: Schema, type: string, side: Side, path: Path): boolean {
  return fieldAt(schema, type, side, path) !== undefined;
}

/** The API group of a Kubernetes custom resource is in no schema, so its absence says nothing. */
export function isCustomResource(schema: Schema, type: string): boolean {
  const group = /^kubernetes:[^/:.]+\.[^/:]+\//.exec(type)?.[0];
  return group !== undefined && !Object.keys(schema.resources).some((token) => token.startsWith(group));
}

/** The types that a resource of this type can become: itself if it is listed, or else those that claim it as an alias. */
export function successorsOf(schema: Schema, type: string): string[] {
  if (own(schema.resources, type)) return [type];
  return Object.keys(schema.resources).filter((token) => schema.resources[token]?.aliases.includes(type));
}

/** The bridge names a list in the plural and a single value in the singular, so a change of shape renames it. */
export function counterpartOf(name: string, fields: Fields): string | undefined {
  const plurals = (word: string): string[] => [`${word}s`, `${word}es`, word.replace(/y$/, "ies")];
  return Object.keys(fields).find(
    (other) => other !== name && (plurals(name).includes(other) || plurals(other).includes(name)),
  );
}
