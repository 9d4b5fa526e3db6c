// Chooses the conversion that gives a stored value the shape that a schema wants, where one is certain to lose nothing.
import { isEmpty, isObject, type Json, type JsonObject, objectOr, own, without } from "../json.js";
import { DEFAULTS } from "../patch/bridge-metadata.js";
import type { Operands } from "../rules/operations.js";
import { type Fields, resolve, type Schema, type Shape } from "../state/schema.js";
import { isEncrypted, isSecret, unseal } from "../state/secrets.js";

/** `Omit` would merge the members of a union, so this applies it to each of them. */
type WithoutPlace<T> = T extends unknown ? Omit<T, "path" | "in"> : never;

/** The operands of a `convert` operation, apart from the place where it applies. */
export type ConversionMethod = WithoutPlace<Operands<"convert">>;

/** The names that providers give to the two fields of a list item that stands for one entry of a map. */
const ENTRY_FIELDS = [
  { key: "key", value: "value" },
  { key: "Key", value: "Value" },
  { key: "name", value: "value" },
  { key: "Name", value: "Value" },
];

/** `wanted` is a resolved shape, which the value does not have. The caller still has to check that the result fits. */
export function losslessMethod(value: Json, wanted: Shape, schema: Schema): ConversionMethod | undefined {
  if (Array.isArray(value)) return methodForList(value, wanted, schema);
  if (isObject(value)) return methodForObject(value, wanted, schema);
  return methodForScalar(value, wanted);
}

function methodForList(list: Json[], wanted: Shape, schema: Schema): ConversionMethod | undefined {
  const key = wanted.kind === "object" ? fieldThatNamesProperties(list, wanted.fields, schema) : undefined;
  if (key) return { using: "listToMap", key };
  if (wanted.kind !== "map" && wanted.kind !== "union") return { using: "unwrapList" };
  if (isEmpty(list)) return { using: "unwrapList", when: "empty" };
  if (wanted.kind === "union") return undefined;

  // If the items are not pairs of a key and a value, only a plan can know what the map is keyed by.
  const items = list.map((item) => (isEncrypted(item) ? {} : objectOr(unseal(item))));
  const entryFields = ENTRY_FIELDS.find((names) => items.some((item) => names.key in item && names.value in item));
  return entryFields && { using: "listToMap", ...entryFields };
}

/**
 * Finds the one field of a list's items whose values are names of an object's properties, such that the rest of each item
 * fits the property that it names. Keyed by that field, the list becomes the object.
 */
function fieldThatNamesProperties(list: readonly Json[], properties: Fields, schema: Schema): string | undefined {
  const items = list.filter((item): item is JsonObject => isObject(item) && !isSecret(item));
  if (items.length < list.length) return undefined;

  const fitsWhenKeyedBy = (key: string, item: JsonObject): boolean => {
    const property = own(properties, String(item[key]));
    const shape = property && resolve(schema, property);
    const otherFields = Object.keys(item).filter((name) => name !== key && name !== DEFAULTS);
    return shape?.kind === "object" && otherFields.every((name) => own(shape.fields, name));
  };
  // A field that the object has too suggests that the list is only a wrapper around that object.
  const possibleKeys = Object.keys(items[0] ?? {}).filter((name) => !own(properties, name));
  const keys = possibleKeys.filter((key) => items.every((item) => fitsWhenKeyedBy(key, item)));
  return keys.length === 1 ? keys[0] : undefined;
}

function methodForObject(object: JsonObject, wanted: Shape, schema: Schema): ConversionMethod | undefined {
  if (wanted.kind === "list") {
    if (isEmpty(object)) return { using: "keysToList", when: "empty" };
    const isListOfObjects = resolve(schema, wanted.item).kind === "object";
    return isListOfObjects ? { using: "wrapList", when: "object" } : undefined;
  }
  if (wanted.kind !== "string") return undefined;
  // The bridge's list of defaults must not end up in the JSON text, and a repair removes only the outermost one.
  const hasNestedDefaults = JSON.stringify(without(object, DEFAULTS)).includes(DEFAULTS);
  return hasNestedDefaults ? undefined : { using: "jsonEncode", when: "object" };
}

function methodForScalar(value: Json, { kind }: Shape): ConversionMethod | undefined {
  if (value === "") return { using: "table", values: { "": null } };
  if (kind === "string") return { using: "toString" };
  if (kind === "number") return { using: "toNumber" };
  if (kind === "boolean") return { using: "toBoolean" };
  const canBeParsed = typeof value === "string" && !holdsLongNumber(value);
  return canBeParsed && (kind === "map" || kind === "object") ? { using: "jsonDecode" } : undefined;
}

/** Whether JSON text has a number with more digits than a double keeps. */
function holdsLongNumber(text: string): boolean {
  const withoutStrings = text.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  return /[\d.]{16}/.test(withoutStrings);
}
