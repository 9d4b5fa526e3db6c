import { UpgradeError } from "../errors.js";
import { isObject, type Json, mapValues, objectOr, own } from "../json.js";
import { parseJsonFile } from "./parse-state.js";
import type { Path } from "./property-path.js";
import type { Side } from "./state.js";

export type Fields = Record<string, Shape>;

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
  resources: Record<string, ResourceSchema>;
  types: Record<string, Shape>;
}

function badSchema(source: string, cause: string): UpgradeError {
  return new UpgradeError("bad-input", `${source}: ${cause}`, "Give the output of `pulumi package get-schema`.");
}

/** Reads a schema that the user named. By another provider's, every type would seem to be removed. */
export function parseSchema(text: string, source: string, provider: string): Schema {
  const document = parseJsonFile(text, (cause) => badSchema(source, cause));
  const schema = compactSchema(document, source);
  const { name = provider } = objectOr(document);
  if (name !== provider) throw badSchema(source, `this is the schema of ${JSON.stringify(name)}, not of ${provider}`);
  return schema;
}

/** Reads the output of `pulumi package get-schema`. */
export function compactSchema(document: Json | undefined, source: string): Schema {
  if (!isObject(document) || !isObject(document.resources))
    throw badSchema(source, "not a package schema with resources");
  return {
    resources: mapValues(document.resources, (given) => {
      const { inputProperties, properties, aliases } = objectOr(given);
      const names = (Array.isArray(aliases) ? aliases : []).map((alias) => (isObject(alias) ? alias.type : alias));
      return {
        inputs: fieldsOf(inputProperties),
        outputs: fieldsOf(properties),
        aliases: names.filter((name) => typeof name === "string"),
      };
    }),
    types: mapValues(objectOr(document.types), (given): Shape => {
      const type = objectOr(given);
      return type.type === "object" ? { kind: "object", fields: fieldsOf(type.properties) } : shapeOf(type);
    }),
  };
}

function fieldsOf(properties: Json | undefined): Fields {
  return mapValues(objectOr(properties), shapeOf);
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

export function hasProperty(schema: Schema, type: string, side: Side, path: Path): boolean {
  const reaches = (shape: Shape | undefined, rest: Path): boolean => {
    const [segment, ...deeper] = rest;
    if (!shape || segment === undefined) return shape !== undefined;
    const resolved = resolve(schema, shape);
    if (resolved.kind === "object") return reaches(own(resolved.fields, String(segment)), deeper);
    return "item" in resolved ? reaches(resolved.item, deeper) : true;
  };
  const resource = own(schema.resources, type);
  // A type that the schema does not list, as a Kubernetes custom resource, may well have it.
  return !resource || reaches({ kind: "object", fields: resource[side] }, path);
}

/** The API group of a Kubernetes custom resource is in no schema, so its absence says nothing. */
export function isCustomResource(schema: Schema, type: string): boolean {
  const group = /^kubernetes:[^/:.]+\.[^/:]+\//.exec(type)?.[0];
  return group !== undefined && !Object.keys(schema.resources).some((token) => token.startsWith(group));
}

/** The one type that claims a missing type as its alias. */
export function successorOf(schema: Schema, type: string): string | undefined {
  const claimants = Object.keys(schema.resources).filter((token) => schema.resources[token]?.aliases.includes(type));
  return claimants.length === 1 ? claimants[0] : undefined;
}

/** The bridge names a list in the plural and a single value in the singular, so a change of shape renames it. */
export function counterpartOf(name: string, fields: Fields): string | undefined {
  const plurals = (word: string): string[] => [`${word}s`, `${word}es`, word.replace(/y$/, "ies")];
  return Object.keys(fields).find(
    (other) => other !== name && (plurals(name).includes(other) || plurals(other).includes(name)),
  );
}
