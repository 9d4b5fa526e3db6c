import { expect, test } from "vitest";
import { stringify } from "yaml";
import { applyReplacements } from "../../../src/core/rewrite/apply-replacements.js";
import { checkRewrites } from "../../../src/core/rewrite/check-rewrites.js";
import { editUses } from "../../../src/core/rewrite/edit-uses.js";
import { ComparisonFinder } from "../../../src/core/rewrite/find-comparison.js";
import { sdkOfSchema } from "../../../src/core/rewrite/sdk.js";
import { yamlLanguage } from "../../../src/core/rewrite/yaml-language.js";
import { yamlUses } from "../../../src/core/rewrite/yaml-uses.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { rewritesBetween } from "../../../src/core/rules/rewrites.js";
import { rulesFor } from "../../../src/core/rules/rules.js";
import { compactSchema } from "../../../src/core/state/schema.js";

const WIDGET = "acme:index:Widget";
const rule = { id: "port", at: "2.0.0", reason: "Renamed.", types: [WIDGET] };
const move = { move: { from: "port", to: "listen.port" } };
const plansOf = (rules) => parsePlans(stringify({ formatVersion: 1, provider: "acme", ...rules }), "acme.yaml");

test("a patch edits the source only if it says so, and only for a bump that crosses it", () => {
  const patches = [
    { ...rule, id: "shared", rewrite: true, operations: [move] },
    { ...rule, id: "state-only", operations: [move] },
  ];
  const rules = rulesFor(plansOf({ patches, rewrites: [{ ...rule, at: "3.0.0", operations: [move] }] }), {
    name: "acme",
  });
  const idsBetween = (from, to) => rewritesBetween(rules, from, to).map(({ id }) => id);

  expect([idsBetween("1.0.0", "3.0.0"), idsBetween("2.0.0", "3.0.0")]).toEqual([["shared", "port"], ["port"]]);
});

test.each([
  [{ patches: [{ ...rule, rewrite: true, operations: [{ forget: {} }] }] }, "needs operations that a rewrite has"],
  [
    { patches: [{ ...rule, rewrite: true, when: { path: "a", is: "list" }, operations: [move] }] },
    "needs operations that a rewrite has",
  ],
  [{ rewrites: [{ ...rule, operations: [{ move: { from: "a.b", to: "c" } }] }] }, "must lie within the object"],
  [{ rewrites: [{ ...rule, types: undefined, operations: [move] }] }, "is needed for all but a rename"],
])("%j is refused", (rules, message) => {
  expect(() => plansOf(rules)).toThrow(message);
});

test("an example that the rule does not bear out is a problem", () => {
  const before = { inputs: { port: 80 }, reads: "port" };
  const examples = [
    { before, after: { inputs: { listen: { port: 80 } }, reads: "listen.port" } },
    { before, after: { inputs: { port: 80 } } },
  ];
  const [{ rewrites }] = plansOf({ rewrites: [{ ...rule, operations: [move], examples }] });

  expect(checkRewrites(rewrites[0], "acme")).toEqual([expect.stringMatching(/^port, example 2: gives .*"listen"/)]);
});

test("what two schemas prove needs no rule, and what they leave open is reported", () => {
  const [text, filter] = [{ type: "string" }, { $ref: "#/types/acme:index:Filter" }];
  const sdk = (version, resources) => {
    const types = { "acme:index:Filter": { type: "object", properties: { prefix: text } } };
    return sdkOfSchema(version, compactSchema({ resources, types }, "schema.json"));
  };
  const claiming = (type, inputProperties = {}) => ({ aliases: [{ type }], inputProperties });
  const old = sdk("1.0.0", {
    [WIDGET]: { inputProperties: { filter, size: { type: "number" }, zone: text } },
    "acme:index:Shared": {},
  });
  const target = sdk("2.0.0", {
    "acme:index:Gadget": claiming(WIDGET, { filters: { type: "array", items: filter }, size: text }),
    "acme:index:One": claiming("acme:index:Shared"),
    "acme:index:Other": claiming("acme:index:Shared"),
  });
  const program = (type, properties) =>
    `resources:\n  a:\n    type: acme:${type}\n    properties: { ${properties} }\n  b:\n    type: acme:Shared\n`;
  const change = { provider: "acme", old, target, rules: [] };
  const rewrite = (text) => {
    const file = { path: "Pulumi.yaml", text, comments: [] };
    const { replacements, remaining: problems } = editUses(
      yamlUses(file, change),
      yamlLanguage,
      new ComparisonFinder(change),
    );
    return { text: applyReplacements(file, replacements.get(file)), problems };
  };
  const [before, after] = ["filter: { prefix: p }, size: 1", 'filters: [{ prefix: p }], size: "1"'];
  const choice = { advice: "Use one of acme:One, acme:Other." };

  expect(rewrite(program("Widget", before))).toMatchObject({ text: program("Gadget", after), problems: [choice] });

  // The type keeps its old name for as long as one of its properties needs an edit.
  expect(rewrite(program("Widget", `${before}, zone: z`))).toMatchObject({
    text: program("Widget", `${after}, zone: z`),
    problems: [
      { reason: "Widget's zone is not in acme 2.0.0." },
      { reason: expect.stringContaining("some of its properties need an edit first") },
      choice,
    ],
  });
  expect(rewrite(program("Widget", after))).toMatchObject({ text: program("Gadget", after), problems: [choice] });
});
