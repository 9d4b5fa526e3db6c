import * as z from "zod";
import { ANY, covers, patternOf } from "../state/property-path.js";
import * as field from "./fields.js";

const place = { path: field.propertyPath, in: field.sides };
const guarded = { ...place, when: field.valueTest.optional().describe("Only where the value passes this test.") };
const secret = z.boolean().default(false).describe("Store the value as a secret.");
const rewrite = { pattern: field.regularExpression, with: z.string().describe("$1 is the first group.") };

const wildcardsIn = (path: string): number => patternOf(path).filter((segment) => segment === ANY).length;

const transfer = z
  .strictObject({ from: field.propertyPath, to: field.propertyPath, in: field.sides, when: guarded.when, secret })
  .refine(({ from, to }) => wildcardsIn(from) === wildcardsIn(to), "from and to must have as many wildcards")
  .refine(({ from, to }) => !covers(from, to) && !covers(to, from), "from and to must not lie within one another");

const conversion = z.discriminatedUnion("using", [
  z.strictObject({
    ...guarded,
    using: z.enum([
      "wrapList",
      "unwrapList",
      "keysToList",
      "toString",
      "toNumber",
      "toBoolean",
      "jsonEncode",
      "jsonDecode",
    ]),
  }),
  z.strictObject({ ...guarded, using: z.literal("wrapObject"), key: z.string() }),
  z.strictObject({ ...guarded, using: z.literal("listToMap"), key: z.string(), value: z.string().optional() }),
  z.strictObject({ ...guarded, using: z.literal("split"), separator: z.string().min(1) }),
  z.strictObject({ ...guarded, using: z.literal("table"), values: field.properties }),
  z.strictObject({ ...guarded, using: z.literal("replace"), ...rewrite }),
]);

const operations = {
  remove: z.strictObject(guarded),
  set: z
    .strictObject({
      ...guarded,
      value: field.json.optional(),
      setting: z.string().optional().describe("Take the value of this setting of the resource's provider."),
      secret,
    })
    .check(field.exactlyOneOf(["value", "setting"])),
  move: transfer,
  copy: transfer,
  convert: conversion,
  respell: z.strictObject({
    ...place,
    value: field.json
      .optional()
      .describe("By default, the resource's own input at that path. null takes the value out."),
  }),
  setSchemaVersion: z.strictObject({ to: z.int().nonnegative().nullable().describe("null clears it.") }),
  rewriteId: z.strictObject({
    ...rewrite,
    copies: z
      .array(z.strictObject({ ...place, types: field.types.optional() }))
      .default([])
      .describe("Properties that hold the old id and get the new: the resource's own, or those of other types."),
  }),
  renameType: z.strictObject({ from: field.typePattern.optional(), to: field.typePattern }),
  forget: z.strictObject({}),
  retargetProvider: z.strictObject({ version: field.version }),
};

export const operation = z
  .strictObject(operations)
  .partial()
  .check(field.exactlyOneOf(Object.keys(operations)));

export const condition = z
  .strictObject({
    ...place,
    path: place.path.optional(),
    is: z
      .enum([...field.valueTest.options, "omitted"])
      .describe(`${field.valueTest.description} "omitted" means that the program leaves this input to its default.`)
      .optional(),
    equals: field.json.optional(),
    matches: field.regularExpression.optional(),
    id: field.regularExpression.optional(),
    schemaVersion: z.int().nonnegative().nullable().optional().describe("null means that none is recorded."),
  })
  .check(field.exactlyOneOf(["is", "equals", "matches", "id", "schemaVersion"]))
  .refine(hasPathWhereNeeded, "is, equals and matches need a path; id and schemaVersion take none");

function hasPathWhereNeeded(test: object): boolean {
  const isAboutProperty = !("id" in test || "schemaVersion" in test);
  const hasPath = "path" in test;
  return hasPath === isAboutProperty;
}

export type Operation = z.output<typeof operation>;
export type Operands<Name extends keyof Operation> = NonNullable<Operation[Name]>;
export type Condition = z.output<typeof condition>;
