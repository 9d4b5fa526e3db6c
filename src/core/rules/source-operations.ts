import * as z from "zod";
import { patternOf } from "../state/property-path.js";
import * as field from "./fields.js";
import type { Operation } from "./operations.js";

/** The names in a path. An edit to the source holds for every item of a list, so wildcards add nothing. */
export function namesInPath(path: string): string[] {
  return patternOf(path).filter((segment) => typeof segment === "string");
}

const place = { path: field.propertyPath, in: field.sides };
const transfer = { from: field.propertyPath, to: field.propertyPath };

const staysInParent = z.refine<{ from: string; to: string }>(({ from, to }) => {
  const parent = namesInPath(from).slice(0, -1);
  const target = namesInPath(to);
  return target.length > parent.length && parent.every((name, index) => name === target[index]);
}, "to must lie within the object that holds from");

const exportName = z
  .string()
  .regex(/^[\w.]*\*?[\w.]*$/, "must be a name in the Node SDK with at most one *, such as iam.ManagedPolicies")
  .min(1);

const identifier = z.string().regex(/^[A-Za-z]\w*$/, "must be the name of a property");

const operations = {
  move: z.strictObject({ ...transfer, in: field.sides }).check(staysInParent),
  append: z
    .strictObject({ ...transfer, with: field.properties.default({}).describe("What each item gains.") })
    .check(staysInParent),
  unnest: z.strictObject({
    path: field.propertyPath,
    properties: z.array(z.string()).describe("Those that may move."),
  }),
  remove: z.strictObject(place),
  default: z.strictObject({
    path: field.propertyPath,
    value: field.json,
    beside: identifier.optional().describe("Only for an object that has this property."),
    changed: z.literal(true).optional().describe("The target has another default, on which a newer program may rely."),
  }),
  copy: z.strictObject({
    from: identifier,
    to: identifier,
    values: field.properties.optional().describe("What each value becomes in the copy."),
    unless: z.array(identifier).optional().describe("Not for an object that has one of these properties."),
  }),
  splitOff: z.strictObject({
    type: field.typePattern,
    moves: z.record(field.propertyPath, field.propertyPath).describe("The new resource's input for each old one."),
    reads: z.record(identifier, identifier).default({}).describe("Its inputs that take an output of the old resource."),
    with: field.properties.default({}).describe("Its inputs that are always the same."),
    values: field.properties.optional().describe("What each value that moves becomes."),
  }),
  fromKey: z.strictObject({ path: field.propertyPath }),
  fromSetting: z.strictObject({ path: identifier, setting: identifier.describe("The provider's setting.") }),
  convert: z.discriminatedUnion("using", [
    z.strictObject({
      ...place,
      using: z.enum([
        "wrapList",
        "unwrapList",
        "keysToList",
        "toString",
        "toNumber",
        "toBoolean",
        "toSeconds",
        "jsonEncode",
      ]),
    }),
    z.strictObject({ ...place, using: z.literal("wrapObject"), key: z.string(), with: field.properties.optional() }),
    z.strictObject({ ...place, using: z.literal("listToMap"), key: z.string(), value: z.string().optional() }),
    z.strictObject({ ...place, using: z.literal("split"), separator: z.string().min(1) }),
    z.strictObject({
      ...place,
      using: z.literal("table"),
      values: field.properties,
      keepsOthers: z.boolean().optional().describe("A literal that the table lacks stays as it is."),
    }),
    z.strictObject({
      ...place,
      using: z.literal("itemPerValue"),
      paths: z
        .record(identifier, field.propertyPath)
        .describe("Where each property's value goes in an item of its own."),
    }),
  ]),
  derive: z.strictObject({ path: field.propertyPath, from: identifier, suffix: z.string().regex(/^[\w.:/-]+$/) }),
  mapFromList: z.strictObject({
    path: field.propertyPath,
    from: identifier.describe("The output that lists the items."),
    key: identifier,
    value: identifier,
    where: z.strictObject({ path: z.string().regex(/^\w+(\[\d+\])?$/), equals: z.string() }).optional(),
  }),
  fromLists: z.strictObject({
    path: identifier,
    lists: z.tuple([identifier, identifier], identifier).describe("The outputs that hold its items, in their order."),
  }),
  fromFunction: z.strictObject({
    path: identifier,
    function: field.typePattern,
    arguments: z.record(identifier, identifier).describe("The output of the resource that each argument is given."),
    result: identifier,
    secret: z.boolean().default(false),
  }),
  becomesOutput: z.strictObject({
    path: field.propertyPath,
    id: identifier.optional().describe("The output that has its id."),
  }),
  alwaysSet: z.strictObject({ path: identifier }),
  matchCase: z.strictObject({}),
  takesId: z.strictObject({
    path: field.propertyPath,
    insteadOf: identifier.describe("The output that it used to take."),
  }),
  explain: z.strictObject({ path: field.propertyPath.optional(), name: exportName.optional() }),
  renameType: z.strictObject({
    from: field.typePattern.optional(),
    to: field.typePattern,
    alias: z.boolean().optional().describe("Give each resource an alias to its old type."),
  }),
  rename: z.strictObject({
    from: exportName,
    to: exportName.describe("Another name, or string for an alias of that."),
  }),
};

export const sourceOperation = z
  .strictObject(operations)
  .partial()
  .check(field.exactlyOneOf(Object.keys(operations)));

export type SourceOperation = z.output<typeof sourceOperation>;

/** Translates a patch's operation into an edit to the source. Returns `undefined` if it has no meaning there. */
export function inSource(operation: Operation): SourceOperation | undefined {
  if (operation.copy) return undefined;
  if (!operation.move) return sourceOperation.safeParse(operation).data;
  const { secret, ...move } = operation.move;
  return secret ? undefined : sourceOperation.safeParse({ move }).data;
}

export type MapFromList = NonNullable<SourceOperation["mapFromList"]>;

export type SplitOff = NonNullable<SourceOperation["splitOff"]>;

export type FromFunction = NonNullable<SourceOperation["fromFunction"]>;
