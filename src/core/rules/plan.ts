import * as z from "zod";
import { CHANGE_KINDS } from "../report.js";
import { isUrn } from "../state/urn.js";
import * as field from "./fields.js";
import { condition, operation } from "./operations.js";
import { inSource, sourceOperation } from "./source-operations.js";
import { parseYamlFile } from "./yaml-file.js";

export const RULE_KINDS = ["stops", "blocked", "patches", "allowances", "advisories", "rewrites", "noRefresh"] as const;

const id = z.string().regex(/^[A-Za-z0-9][\w.-]*$/, "must be letters, digits, dots and dashes");

const rule = {
  id,
  reason: z.string().trim().min(1),
  source: z.string().optional(),
  evidence: z
    .enum(["reproduced", "reported", "derived"])
    .optional()
    .describe("Run against the real provider, stated in the source, or reasoned from it."),
};

const conditions = z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(condition).min(1));

const stackConditions = {
  types: field.types.optional().describe("Applies only to stacks that hold one of these types."),
  when: conditions.optional().describe("Applies only if a resource of those types passes."),
};

const stop = z.strictObject({
  ...rule,
  version: field.version,
  required: z.boolean().default(false).describe("Also applies within the starting or the target major."),
  ...stackConditions,
});

const blocked = z.strictObject({
  ...rule,
  versions: field.range,
  ...stackConditions,
  use: field.version.optional().describe("The release to take instead."),
  stranded: z.string().optional().describe("What to tell a stack that is already on one of these releases."),
});

const exampleResource = {
  type: z.string().optional(),
  id: z.string().optional(),
  inputs: field.properties.optional(),
  outputs: field.properties.optional(),
};

const example = z.strictObject({
  before: z.strictObject(exampleResource),
  after: z.strictObject(exampleResource).nullable().describe("null for a resource that is forgotten."),
  settings: field.properties.optional().describe("The settings of the resource's provider."),
});

const patch = z
  .strictObject({
    ...rule,
    at: field.version.describe("The patch falls due before the first hop at or above this version."),
    types: field.types,
    from: field.range.optional().describe("Only for resources recorded on one of these versions."),
    when: conditions.optional().describe("Only for resources that pass."),
    detect: conditions.optional().describe("Like when, but also fires on resources recorded at or past `at`."),
    offline: z
      .boolean()
      .optional()
      .describe("false keeps it out of `patch`, which leaves the provider on its old version."),
    rewrite: z.boolean().optional().describe("true makes the same edits to the program, under --rewrite."),
    operations: z.array(operation).min(1),
    examples: z.array(example).default([]),
  })
  .refine(
    ({ rewrite, operations, from, when, detect }) => {
      if (!rewrite) return true;
      const isConditional = Boolean(from ?? when ?? detect);
      return operations.every(inSource) && !isConditional;
    },
    {
      path: ["rewrite"],
      error: "needs operations that a rewrite has too, and no from, when, detect or secret",
    },
  );

const exampleSource = z.strictObject({
  type: z.string().optional(),
  inputs: field.properties.optional(),
  reads: z.string().optional().describe("An output that the program reads, such as account.id."),
  name: z.string().optional().describe("A name in the Node SDK, such as iam.ManagedPolicy."),
});

const rewrite = z
  .strictObject({
    ...rule,
    at: field.version.describe("Holds for an upgrade that reaches or passes this version."),
    versions: field.range.optional().describe("Only for an upgrade whose target is one of these versions."),
    types: field.types.optional().describe("Of resources or functions."),
    operations: z.array(sourceOperation).min(1),
    examples: z.array(z.strictObject({ before: exampleSource, after: exampleSource })).default([]),
  })
  .refine(({ types, operations }) => types || operations.every(({ rename, explain }) => rename ?? explain?.name), {
    path: ["types"],
    error: "is needed for all but a rename, or the explanation of a name",
  });

const allowedValue = z.strictObject({
  path: z.string(),
  before: field.json.optional().describe("Left out for a value that was absent."),
  after: field.json.optional().describe("Left out for a value that is removed."),
});

const allowance = z
  .strictObject({
    ...rule,
    at: field.version.describe("Holds for an upgrade that reaches or passes this version."),
    type: field.typePattern.optional(),
    urn: z.string().refine(isUrn, "must be a URN").optional(),
    operation: z.enum(CHANGE_KINDS),
    paths: z.array(field.propertyPath).default([]).describe("Every changed property must lie within one of these."),
    values: z.array(allowedValue).optional().describe("Every changed value must be one of these."),
    when: conditions.optional().describe("Only for resources that pass, as the state has them."),
  })
  .check(field.exactlyOneOf(["type", "urn"]))
  .refine(
    ({ operation, urn }) => urn !== undefined || (operation !== "replace" && operation !== "delete"),
    "a replace or delete can be allowed only by exact urn",
  );

const advisory = z
  .strictObject({
    ...rule,
    at: field.version.optional().describe("Shown to an upgrade that reaches or passes this version."),
    versions: field.range.optional().describe("Shown to a stack that is on, or moves to, one of these versions."),
    ...stackConditions,
  })
  .check(field.exactlyOneOf(["at", "versions"]));

const noRefresh = z.strictObject({
  ...rule,
  types: field.types,
  when: conditions.optional().describe("Only for resources that pass, as the state has them."),
});

export const planSchema = z
  .strictObject({
    formatVersion: z.literal(1, {
      error: ({ input }) =>
        typeof input === "string"
          ? "must be the number 1, without quotes"
          : "must be 1; a later format needs a later upgrade-stack",
    }),
    provider: field.provider,
    packaging: z
      .enum(["pulumi", "terraform"])
      .optional()
      .describe("Limits the plan to Pulumi's own package, or to a Terraform provider of that name behind the bridge."),
    releases: z.array(field.version).default([]).describe("Releases to choose from when no registry answers."),
    disable: z.array(id).default([]).describe("Rules of earlier plans to turn off."),
    stops: z.array(stop).default([]),
    blocked: z.array(blocked).default([]),
    patches: z.array(patch).default([]),
    rewrites: z.array(rewrite).default([]),
    allowances: z.array(allowance).default([]),
    advisories: z.array(advisory).default([]),
    noRefresh: z.array(noRefresh).default([]).describe("Types whose read has effects, which no refresh may include."),
  })
  .superRefine((plan, context) => {
    const seen = new Set<string>();
    for (const kind of RULE_KINDS) {
      for (const [index, { id }] of plan[kind].entries()) {
        if (seen.has(id)) {
          context.addIssue({ code: "custom", path: [kind, index, "id"], message: `${id} is used twice` });
        }
        seen.add(id);
      }
    }
  });

export type Plan = z.output<typeof planSchema>;
export type Patch = Plan["patches"][number];
export type Rewrite = Plan["rewrites"][number];
export type Allowance = Plan["allowances"][number];
export type AdvisoryRule = Plan["advisories"][number];
export type BlockedRelease = Plan["blocked"][number];

/** A file holds one plan per YAML document. */
export function parsePlans(text: string, source: string): Plan[] {
  return parseYamlFile(text, source, planSchema);
}
