import semver from "semver";
import * as z from "zod";
import type { Json } from "../json.js";
import { parsePattern } from "../state/property-path.js";
import { isProviderName, providerName } from "../state/providers.js";

export const version = z
  .string()
  .refine((text) => semver.valid(text) !== null, "must be a full version, such as 7.10.0")
  .overwrite((text) => semver.valid(text) ?? text);

export const provider = z
  .string()
  .min(1)
  .overwrite(providerName)
  .refine(isProviderName, "must be the name of a provider, such as gcp");

export const range = z
  .string()
  .min(1)
  .refine((text) => semver.validRange(text) !== null, 'must be a version range, such as ">=3.5.0 <4.0.3"');

export const propertyPath = z
  .string()
  .refine((text) => parsePattern(text) !== undefined, "must be a property path, such as rules[*].action");

export const typePattern = z
  .string()
  .regex(/^[^\s:*]+:[^\s*]*\*?[^\s*]*$/, "must be a type token with at most one *, such as gcp:storage/bucket:Bucket");

export const types = z.array(typePattern).min(1);

export const regularExpression = z.string().refine((text) => {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}, "must be a regular expression");

export const json: z.ZodType<Json> = z.json();

export const properties = z.record(z.string(), json);

export const sides = z.enum(["inputs", "outputs", "both"]).default("both");

export const valueTest = z
  .enum(["absent", "present", "empty", "filled", "list", "object", "string", "number", "boolean"])
  .describe('"absent" includes null; "empty" also includes "", [] and {}.');

export type ValueTest = z.output<typeof valueTest>;

/** For objects that stand for one of several things, told apart by their one key. */
export function exactlyOneOf(keys: readonly string[]): z.core.$ZodCheck<object> {
  return z.refine<object>(
    (value) => keys.filter((key) => key in value).length === 1,
    `must have exactly one of ${keys.join(", ")}`,
  );
}
