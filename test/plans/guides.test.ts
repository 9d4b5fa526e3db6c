import semver from "semver";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { shippedGuides } from "../../scripts/sdk-guides.mjs";
import { knownTypes, LISTED_PROVIDERS, removalsOf } from "../../scripts/sdk-lists.mjs";
import { removedTypes } from "../../scripts/sdk-removed.mjs";
import { sdkResources } from "../../scripts/sdk-resources.mjs";
import { fits, withoutApiVersion } from "../../scripts/sdk-tokens.mjs";
import { shippedPlans } from "../../scripts/shipped-plans.mjs";
import { RULE_KINDS } from "../../src/core/rules/plan.js";

const text = z.string().min(1);
const url = z.url({ protocol: /^https$/ });
const types = z.array(z.string().regex(/^[^*]+\*?[^*]*$/)).min(1);
const properties = z.array(z.string().regex(/^\w+(\.\w+)*$/)).min(1);
const item = z.strictObject({ what: text, types, properties, why: text }).partial().required({ what: true });
const itemSchema = z.union([
  item.extend({ rules: z.array(text).min(1) }),
  item.extend({ by: z.literal("removed-type"), types }),
  item.extend({ by: z.literal("changed-property"), types, properties }),
  item.extend({ by: z.enum(["preview", "program-error"]) }),
  item.extend({ by: z.literal("no-effect"), why: text }),
]);
const guideSchema = z.strictObject({
  provider: z.enum(LISTED_PROVIDERS),
  major: z.int(),
  source: url,
  more: z.array(url).optional(),
  items: z.array(z.unknown()).min(1),
});

type Item = { what: string; rules?: string[]; by?: string; types?: string[] };

const guides = shippedGuides();
const plans = shippedPlans().map(({ plan }) => plan);
const planOf = (provider: string) => plans.find((plan) => plan.provider === provider && plan.packaging === "pulumi");
const rulesOf = (provider: string) => RULE_KINDS.flatMap((kind) => planOf(provider)[kind]);
const unmatched = (wanted: string[], tokens: string[]) => wanted.filter((type) => !tokens.some((it) => fits(type, it)));

function unknownTypes(provider: string, wanted: string[]): string[] {
  // A `*` at the end of an Azure API version stands for the type's name too.
  const completed = wanted.map((type) => type.replace(/^(azure-native:[^/:]+)\/[^:]*\*$/, "$1:*"));
  return unmatched(completed.map(withoutApiVersion), knownTypes(provider));
}

describe.each(guides)("$file", ({ file, guide }) => {
  const items: Item[] = guide.items;

  test("is named for its provider and major, and gives its source", () => {
    expect(guideSchema.safeParse(guide).error).toBeUndefined();
    expect(file).toBe(`${guide.provider}-${guide.major}.yaml`);
  });

  test("meets each item by rules or by one mechanism, with the keys which that needs", () => {
    expect(items.filter((it) => !itemSchema.safeParse(it).success)).toEqual([]);
  });

  test("names only rules of the provider's plan", () => {
    const ids = rulesOf(guide.provider).map(({ id }) => id);
    expect(items.flatMap(({ rules = [] }) => rules).filter((id) => !ids.includes(id))).toEqual([]);
  });

  test("calls a type removed only if the major removes it", () => {
    const claimed = items.filter(({ by }) => by === "removed-type").flatMap((it) => it.types ?? []);
    const removed = removalsOf(guide.provider, guide.major).removed.map(({ type }) => type);
    expect(unmatched(claimed, removed)).toEqual([]);
  });

  test("names only known types", () => {
    const named = items.flatMap((it) => it.types ?? []);
    expect(unknownTypes(guide.provider, named)).toEqual([]);
  });
});

describe.each(LISTED_PROVIDERS)("%s", (provider: string) => {
  test("has a guide for each of its newest two majors", () => {
    const newest = Math.max(...planOf(provider).releases.map((release: string) => semver.major(release)));
    const majors = guides.filter(({ guide }) => guide.provider === provider).map(({ guide }) => guide.major);
    expect(majors).toEqual(expect.arrayContaining([newest - 1, newest]));
  });

  // The lists have no functions. test/long/rewrite holds those against the SDKs.
  test("names only known types of its own in its rules", () => {
    const own = rulesOf(provider)
      .flatMap((rule) => [rule.type, rule.types, ...(rule.operations ?? []).map(typesInOperation)])
      .flat(2)
      .filter((type) => type?.startsWith(`${provider}:`) && !/:get[A-Z]\w*$/.test(type));
    expect(unknownTypes(provider, own)).toEqual([]);
  });
});

function typesInOperation(operation: {
  renameType?: { from?: string; to: string };
  rewriteId?: { copies?: { types?: string[] }[] };
}) {
  const { renameType, rewriteId } = operation;
  return [renameType?.from, renameType?.to, ...(rewriteId?.copies ?? []).flatMap((copy) => copy.types)];
}

describe("the list of removed types", () => {
  /** An SDK with a file for each token, which declares the aliases given for it. */
  function sdk(version: string, aliasesByToken: Record<string, string[]>) {
    const files = Object.entries(aliasesByToken).map(([token, aliases], index) => {
      const list = aliases.map((alias) => `{ type: "azure-native:${alias}" }`).join(", ");
      return [`${index}.js`, `const aliasOpts = { aliases: [${list}] };\nIt.__pulumiType = 'azure-native:${token}';`];
    });
    return { version, resources: sdkResources("azure-native", new Map(files as [string, string][])) };
  }

  test("tells a type that went at once from one that went later, and leaves out one that came back", () => {
    const from = sdk("1.9.0", { "a:Back": [], "a:Early": [], "a:Late": [] });
    const first = sdk("2.0.0", { "a:Late": [] });
    const to = sdk("2.5.0", { "a:Back": [], "b:One": ["a:Early"], "b:Two": ["a:Early"] });

    expect(removedTypes({ from, first, to })).toEqual([
      { type: "azure-native:a:Early", successors: ["azure-native:b:One", "azure-native:b:Two"], since: "2.0.0" },
      { type: "azure-native:a:Late", successors: [], since: "2.5.0" },
    ]);
  });

  test("joins the API versions that have the same successor, which is the default version", () => {
    const from = sdk("1.9.0", { "a/v1:It": [], "a/v2:It": [], "a/v3:It": [] });
    const claimed = ["a/v1:It", "a/v2:It"];
    const to = sdk("2.0.0", { "a:It": claimed, "a:Other": claimed, "a/v4:It": claimed });

    expect(removedTypes({ from, first: to, to })).toEqual([
      { type: "azure-native:a/*:It", only: ["v1", "v2"], successors: ["azure-native:a:It"], since: "2.0.0" },
      { type: "azure-native:a/v3:It", successors: [], since: "2.0.0" },
    ]);
  });
});
