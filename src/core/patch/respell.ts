import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject, own, parseJson } from "../json.js";
import type { Operands } from "../rules/operations.js";
import { isBlank, slotsAt, valueAt, withValueAt } from "../state/properties.js";
import { patternOf } from "../state/property-path.js";
import { containsSecret, reveal, seal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";

const DIGESTS = ["sha1", "sha256", "sha512", "md5"];

/**
 * Writes a value in place of one that says the same, and leaves any other alone. Without a `value`, the one to write is
 * the resource's own input at the same path. `properties` are one side of `resource`.
 */
export function respell(properties: JsonObject, { path, value }: Operands<"respell">, resource: Resource): JsonObject {
  const { inputs = {}, outputs = {} } = resource;
  let edited = properties;
  for (const slot of slotsAt(properties, patternOf(path))) {
    const wanted = value === undefined ? valueAt(inputs, slot.path) : value;
    if (wanted === undefined || !isRespelling(slot.value, wanted)) continue;
    // Some providers compare only inputs. For those, respelling an unset input would hide that the output has another value.
    const output = reveal(valueAt(outputs, slot.path) ?? null);
    if (output !== null && !sayTheSame(output, reveal(wanted))) continue;
    const isSecret = containsSecret(slot.value) || containsSecret(wanted);
    edited = withValueAt(edited, slot.path, wanted === null ? undefined : keepingSecret(wanted, isSecret));
  }
  return edited;
}

function keepingSecret(value: Json, isSecret: boolean): Json {
  return isSecret ? seal(value) : value;
}

/** Whether two values differ, and provably say the same. */
export function isRespelling(stored: Json | undefined, wanted: Json | undefined): boolean {
  const [one, other] = [reveal(stored ?? null), reveal(wanted ?? null)];
  return !isDeepStrictEqual(one, other) && sayTheSame(one, other);
}

function sayTheSame(one: Json, other: Json): boolean {
  if (isUnsetValue(one) && isUnsetValue(other)) return true;
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => sayTheSame(item, other[index] ?? null));
  }
  if (isObject(one) && isObject(other)) {
    const names = Object.keys({ ...one, ...other }).filter((name) => name !== "__defaults");
    return names.every((name) => sayTheSame(own(one, name) ?? null, own(other, name) ?? null));
  }
  if (typeof one === "object" || typeof other === "object") return false;
  const [text, otherText] = [String(one), String(other)];
  return (
    text === otherText || isDigestOf(text, otherText) || isDigestOf(otherText, text) || isSameJson(text, otherText)
  );
}

/** A list with a blank item, such as `[0]`, says something. One that holds a single empty block does not. */
function isUnsetValue(value: Json): boolean {
  if (Array.isArray(value)) return value.length <= 1 && value.every((item) => isObject(item) && isUnsetValue(item));
  return isObject(value) ? Object.values(value).every(isUnsetValue) : isBlank(value);
}

/** Providers trim a text before they hash it, or do not. */
function isDigestOf(digest: string, text: string): boolean {
  return DIGESTS.some((algorithm) =>
    [text, text.trim()].some((form) => {
      const bytes = createHash(algorithm).update(form).digest();
      return digest === bytes.toString("hex") || digest === bytes.toString("base64");
    }),
  );
}

/** Numbers of 16 digits or more can differ in a digit that parsing drops. */
function isSameJson(text: string, otherText: string): boolean {
  const longNumbersIn = (json: string): string[] => json.match(/\d{16,}/g) ?? [];
  const parsed = parseJson(text);
  if (typeof parsed !== "object" || parsed === null) return false;
  return (
    isDeepStrictEqual(parsed, parseJson(otherText)) &&
    isDeepStrictEqual(longNumbersIn(text).sort(), longNumbersIn(otherText).sort())
  );
}
