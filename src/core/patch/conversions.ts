import { isEmpty, isObject, type Json, type JsonObject, own, parseJson, without } from "../json.js";
import type { Operands } from "../rules/operations.js";
import { containsSecret, isSecret, reveal, seal, unseal } from "../state/secrets.js";

type Conversion = Operands<"convert">;

export interface Converted {
  value: Json;
  /** Some of what was there is not in the result. */
  lossy?: boolean;
}

/** The conversions that move whole values about. The others read what is inside them. */
const STRUCTURAL: ReadonlySet<Conversion["using"]> = new Set(["wrapList", "unwrapList", "wrapObject"]);

/** `undefined` if the conversion does not fit the value, which makes every conversion safe to repeat. */
export function convert(stored: Json, conversion: Conversion): Converted | undefined {
  const structural = STRUCTURAL.has(conversion.using);
  const value = structural ? unseal(stored) : reveal(stored);
  const converted = value === null ? undefined : convertPlain(value, conversion);
  const secret = structural ? isSecret(stored) : containsSecret(stored);
  return converted && secret ? { ...converted, value: seal(converted.value) } : converted;
}

function convertPlain(value: NonNullable<Json>, conversion: Conversion): Converted | undefined {
  const when = (fits: boolean, result: () => Json | undefined): Converted | undefined => {
    const converted = fits ? result() : undefined;
    return converted === undefined ? undefined : { value: converted };
  };
  const isText = typeof value === "string";
  const text = isText ? value : "";

  switch (conversion.using) {
    case "wrapList":
      return when(!Array.isArray(value), () => [value]);
    case "unwrapList":
      return Array.isArray(value) && value.length <= 1 ? { value: value[0] ?? null } : undefined;
    case "wrapObject":
      return when(!isObject(value), () => ({ [conversion.key]: value }));
    case "listToMap":
      return Array.isArray(value) ? listToMap(value, conversion.key, conversion.value) : undefined;
    case "keysToList":
      return isObject(value) ? { value: Object.keys(value), lossy: !Object.values(value).every(isEmpty) } : undefined;
    case "toString":
      return when((typeof value === "number" || typeof value === "boolean") && isExact(value), () => String(value));
    case "toNumber":
      return when(isText, () => (text === "" ? null : exactNumber(text)));
    case "toBoolean":
      return when(isText, () => own<Json>({ "": null, true: true, false: false }, text));
    case "jsonEncode":
      return when(typeof value === "object" && isExact(value), () => JSON.stringify(value));
    case "jsonDecode":
      return when(/^\s*[[{]/.test(text), () => parseJson(text));
    case "split":
      return when(isText, () => (text === "" ? [] : text.split(conversion.separator)));
    case "table":
      return when(typeof value !== "object", () => own(conversion.values, String(value)));
    case "replace":
      return when(isText, () => text.replace(new RegExp(conversion.pattern), conversion.with));
  }
}

/** Above 2^53 the last digits of a number are lost already, and text would pass the wrong ones off as the value. */
function isExact(value: Json): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value !== "object" || value === null || Object.values(value).every(isExact);
}

/** Refuses "007" and ids too long for a double, which would not come back as they were. */
function exactNumber(text: string): number | undefined {
  const number = Number(text);
  return Number.isFinite(number) && String(number) === text ? number : undefined;
}

function listToMap(items: Json[], key: string, valueKey: string | undefined): Converted | undefined {
  if (!items.every((item): item is JsonObject => isObject(item) && typeof item[key] === "string")) return undefined;
  const entries = items.map((item) => [
    item[key],
    valueKey === undefined ? without(item, key) : (item[valueKey] ?? null),
  ]);
  const map: JsonObject = Object.fromEntries(entries);
  if (Object.keys(map).length < items.length) return undefined;
  // The bridge's list of defaulted inputs is bookkeeping, not data.
  const isKept = ([name, value]: [string, Json]): boolean =>
    [key, valueKey, "__defaults"].includes(name) || isEmpty(value);
  return { value: map, lossy: valueKey !== undefined && !items.flatMap((item) => Object.entries(item)).every(isKept) };
}
