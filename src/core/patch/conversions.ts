import {
  isEmpty,
  isObject,
  type Json,
  type JsonKind,
  type JsonObject,
  kindOf,
  own,
  parseJson,
  without,
} from "../json.js";
import type { Operands } from "../rules/operations.js";
import { containsSecret, isSecret, reveal, seal, unseal } from "../state/secrets.js";
import { DEFAULTS } from "./bridge-metadata.js";

type ConvertOperands = Operands<"convert">;

export interface Converted {
  value: Json;
  /** Part of the original value is not in the result. */
  lossy?: boolean;
}

/** The conversions that read what is within a list or an object, and the kinds of value that each one takes. */
const READS_WITHIN = new Map<ConvertOperands["using"], readonly JsonKind[]>([
  ["listToMap", ["list"]],
  ["keysToList", ["object"]],
  ["jsonEncode", ["list", "object"]],
]);

/** Returns `undefined` if the conversion does not fit the value, which makes every conversion safe to repeat. */
export function convert(stored: Json, conversion: ConvertOperands): Converted | undefined {
  // Secrets within the value are opened only if they must be read, because those in a config file are still encrypted.
  const readsWithin = READS_WITHIN.get(conversion.using)?.includes(kindOf(unseal(stored)));
  const value = readsWithin ? reveal(stored) : unseal(stored);
  if (value === null) return undefined;
  const converted = convertPlain(value, conversion);
  if (!converted) return undefined;
  const wasSecret = readsWithin ? containsSecret(stored) : isSecret(stored);
  return wasSecret ? { ...converted, value: seal(converted.value) } : converted;
}

function convertPlain(value: NonNullable<Json>, conversion: ConvertOperands): Converted | undefined {
  switch (conversion.using) {
    case "wrapList":
      return Array.isArray(value) ? undefined : { value: [value] };
    case "unwrapList":
      return Array.isArray(value) && value.length <= 1 ? { value: value[0] ?? null } : undefined;
    case "wrapObject":
      return isObject(value) ? undefined : { value: { [conversion.key]: value } };
    case "listToMap":
      return Array.isArray(value) ? listToMap(value, conversion.key, conversion.value) : undefined;
    case "keysToList":
      return isObject(value) ? { value: Object.keys(value), lossy: !Object.values(value).every(isEmpty) } : undefined;
    case "toString": {
      const isNumberOrBoolean = typeof value === "number" || typeof value === "boolean";
      return isNumberOrBoolean && isExact(value) ? { value: String(value) } : undefined;
    }
    case "jsonEncode":
      return typeof value === "object" && isExact(value) ? { value: JSON.stringify(value) } : undefined;
    case "table":
      return typeof value === "object" ? undefined : asConverted(own(conversion.values, String(value)));
    case "toNumber":
      return fromText(value, (text) => (text === "" ? null : exactNumber(text)));
    case "toBoolean":
      return fromText(value, (text) => own<Json>({ "": null, true: true, false: false }, text));
    case "jsonDecode":
      return fromText(value, (text) => (/^\s*[[{]/.test(text) ? parseJson(text) : undefined));
    case "split":
      return fromText(value, (text) => (text === "" ? [] : text.split(conversion.separator)));
    case "replace":
      return fromText(value, (text) => text.replace(new RegExp(conversion.pattern), conversion.with));
  }
}

function fromText(value: Json, read: (text: string) => Json | undefined): Converted | undefined {
  return typeof value === "string" ? asConverted(read(value)) : undefined;
}

function asConverted(value: Json | undefined): Converted | undefined {
  return value === undefined ? undefined : { value };
}

/** A number above 2^53 has lost its last digits already. Writing it as text would present wrong digits as exact. */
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
  const entryValueOf = (item: JsonObject): Json => {
    if (valueKey === undefined) return without(item, key);
    return item[valueKey] ?? null;
  };
  const map: JsonObject = Object.fromEntries(items.map((item) => [item[key], entryValueOf(item)]));
  const hasRepeatedKeys = Object.keys(map).length < items.length;
  if (hasRepeatedKeys) return undefined;

  // The bridge's list of defaulted inputs is bookkeeping, so dropping it loses no data.
  const isLost = ([name, value]: [string, Json]): boolean =>
    ![key, valueKey, DEFAULTS].includes(name) && !isEmpty(value);
  const lossy = valueKey !== undefined && items.some((item) => Object.entries(item).some(isLost));
  return { value: map, lossy };
}
