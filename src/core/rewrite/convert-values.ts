import { mapValues, own } from "../json.js";
import type { Replacement } from "./edits.js";
import { type Code, codeOf, type Language, type Position } from "./language.js";
import { dotted, isSameWord } from "./sdk.js";
import type { Conversion, PropertyChange } from "./type-comparison.js";
import { alternatives, type Kind, type ListValue, type Scalar, spanOf, type Value, type Variable } from "./uses.js";

const SCALAR_KINDS = { toString: "string", toNumber: "number", toBoolean: "boolean" } as const;

interface Setting {
  language: Language;
  position: Position;
  /** The value is under its old name, so it cannot have been converted already. */
  isOld: boolean;
}

/** A property's value as the target wants it; `undefined` if that cannot be written for certain. */
export function converted(
  value: Value,
  { name, to, conversions, reshaped }: PropertyChange,
  language: Language,
  position: Position,
): Code | undefined {
  const isOld = dotted(to) !== name;
  if (reshaped && (!isOld || conversions.length === 0) && fits(value, reshaped.wanted)) return value;
  if (reshaped && conversions.length === 0) return undefined;
  let code: Code | undefined = value;
  for (const conversion of conversions) code &&= convert(code, conversion, { language, position, isOld });
  return code;
}

/** `undefined` if the source does not show it. */
function fits(code: Code, [kind, ...inner]: readonly Kind[]): boolean | undefined {
  if (!kind) return true;
  const all = (results: (boolean | undefined)[]): boolean | undefined =>
    results.includes(false) ? false : results.includes(undefined) ? undefined : true;
  switch (code.kind) {
    case "scalar":
    case "newScalar":
      return code.value === null || typeof code.value === kind;
    case "list":
    case "newList":
      return kind === "list" && all(code.items.map((item) => fits(item, inner)));
    case "object":
      if (kind === "map" && code.spreads.length === 0) return all(code.entries.map(({ value }) => fits(value, inner)));
      return kind === "object" || (kind === "map" && (inner.length === 0 || undefined));
    case "newObject":
      return kind === "object" || kind === "map";
    case "unknown": {
      const plain = (each: Kind | undefined): string | undefined => each?.replace("map", "object");
      const wanted = kind === "list" ? [kind, ...inner] : [kind];
      return all(wanted.map((each, index) => code.kinds?.[index] && plain(code.kinds[index]) === plain(each)));
    }
    case "edited":
    case "newCall":
      return undefined;
    default:
      return all(alternatives(code).map(({ value }) => fits(value, [kind, ...inner])));
  }
}

function convert(code: Code, conversion: Conversion, setting: Setting): Code | undefined {
  if (isAbsent(code)) return code;
  if (code.kind === "either") return inPlace(code, code.options, conversion, setting);
  if (conversion.each) {
    const one = { ...conversion, each: false };
    if (code.kind === "object")
      return code.spreads.length === 0
        ? inPlace(
            code,
            code.entries.map(({ value }) => value),
            one,
            setting,
          )
        : undefined;
    return code.kind === "list" && code.items.every(({ kind }) => kind !== "itemOf")
      ? inPlace(code, code.items, one, setting)
      : undefined;
  }

  const { using, key = "", values } = conversion;
  const wrapped = (kind: Kind, wrapper: Code): Code | undefined => {
    const isDone = fits(code, [kind]);
    if (isDone) return code;
    return (isDone === false || setting.isOld) && !mayBeAbsent(code) ? wrapper : undefined;
  };
  switch (using) {
    case "wrapList":
      return wrapped("list", { kind: "newList", items: [code] });
    case "wrapObject":
      return wrapped("object", {
        kind: "newObject",
        entries: [...Object.entries(mapValues(conversion.with ?? {}, codeOf)), [key, code]],
      });
    case "unwrapList": {
      if (code.kind !== "list") return fits(code, ["list"]) === false ? code : undefined;
      const [only = codeOf(null), other] = code.items;
      return other || only.kind === "itemOf" ? undefined : only;
    }
    case "jsonEncode": {
      const isText = fits(code, ["string"]);
      if (isText !== false || mayBeAbsent(code)) return isText ? code : undefined;
      return setting.language.asJson(code, setting.position.item.file);
    }
    case "listToMap":
      return code.kind === "list" ? asMap(code, key, setting) : fits(code, ["map"]) ? code : undefined;
    case "table": {
      if (code.kind !== "scalar") return undefined;
      const mapped = own(values, String(code.value));
      if (mapped !== undefined) return mapped === code.value ? code : codeOf(mapped);
      return !setting.isOld && Object.values(values ?? {}).includes(code.value) ? code : undefined;
    }
    default: {
      if (fits(code, [SCALAR_KINDS[using]])) return code;
      const value = code.kind === "scalar" ? sameScalar(code.value, SCALAR_KINDS[using]) : undefined;
      return value === undefined ? undefined : codeOf(value);
    }
  }
}

export function isAbsent(code: Code): boolean {
  return (code.kind === "scalar" || code.kind === "newScalar") && code.value === null;
}

export function mayBeAbsent(code: Code, seen: readonly Variable[] = []): boolean {
  if (code.kind === "either")
    return code.options.slice(code.fallsBack ? -1 : 0).some((each) => mayBeAbsent(each, seen));
  if (code.kind === "variable")
    return !seen.includes(code.variable) && mayBeAbsent(code.variable.value, [...seen, code.variable]);
  return isAbsent(code) || (code.kind === "unknown" && Boolean(code.mayBeAbsent));
}

/** Converts the parts of a value, and leaves what is between them. */
function inPlace(value: Value, parts: readonly Value[], conversion: Conversion, setting: Setting): Code | undefined {
  const { language, position } = setting;
  const replacements: Replacement[] = [];
  for (const part of parts) {
    const entry = value.kind === "object" ? value.entries.find((each) => each.value === part) : undefined;
    const within = "style" in value ? { style: value.style, item: entry ?? part } : position;
    if (entry?.key.start === part.start) return undefined;
    const code = convert(part, conversion, { ...setting, position: within });
    if (!code) return undefined;
    if (code !== part) replacements.push(...replacementsFor(part, code, language, within));
  }
  return replacements.length === 0 ? value : { kind: "edited", value, replacements };
}

/** All that it takes to put code in the place of a value. */
export function replacementsFor(old: Value, code: Code, language: Language, position: Position): Replacement[] {
  const isInPlace = code === old || (code.kind === "edited" && code.value === old);
  return [...(isInPlace ? [] : [language.replaceValue(old, code, position)]), ...editsWithin(code)];
}

export function editsWithin(code: Code): Replacement[] {
  if (code.kind === "newCall") return editsWithin(code.argument);
  if (code.kind === "newList") return code.items.flatMap(editsWithin);
  if (code.kind === "newObject") return code.entries.flatMap(([, each]) => editsWithin(each));
  return code.kind === "edited" ? code.replacements : [];
}

/** Each item is put under its key, which the rewrite of the item takes out. */
function asMap(list: ListValue, key: string, { language, position }: Setting): Code | undefined {
  const entries = new Map<string, Value>();
  for (const item of list.items) {
    const named = item.kind === "object" ? item.entries.find(({ name }) => isSameWord(name, key)) : undefined;
    if (named?.value.kind !== "scalar" || entries.has(String(named.value.value))) return undefined;
    entries.set(String(named.value.value), item);
  }
  if (list.style === "block") return { kind: "newObject", entries: [...entries] };
  const { file, start, end } = list;
  const keyed = [...entries].map(([name, item]) => ({
    ...spanOf(item),
    parts: [...language.value(codeOf(name), { ...position, style: list.style }), ": ", spanOf(item)],
  }));
  const braces = [
    { file, start, end: start + 1, parts: ["{"] },
    { file, start: end - 1, end, parts: ["}"] },
  ];
  return { kind: "edited", value: list, replacements: [...braces, ...keyed] };
}

function sameScalar(value: Scalar, kind: "string" | "number" | "boolean"): Scalar | undefined {
  const text = String(value);
  const result = kind === "string" ? text : kind === "number" ? Number(text) : text === "true";
  return String(result) === text && !Number.isNaN(result) ? result : undefined;
}
