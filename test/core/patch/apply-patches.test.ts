import { expect, test } from "vitest";
import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { checkExamples } from "../../../src/core/patch/check-examples.js";
import { patchOf, patchOne, provider, stateOf, urn, WIDGET, widget } from "./fixtures.js";

const MARK = { set: { path: "marked", value: true, in: "outputs" } };
const OLD_SHAPE = { path: "ports", is: "list" };

test.each([
  ["before `at`", "1.0.0", "1.9.0", {}, false],
  ["at `at`", "1.0.0", "2.0.0", {}, true],
  ["past `at`", "1.0.0", "3.0.0", {}, true],
  ["for a resource recorded past `at`", "2.0.0", "3.0.0", { when: OLD_SHAPE }, false],
  ["for one that detect finds past `at`", "3.0.0", "3.0.0", { detect: OLD_SHAPE }, true],
  ["for one that detect passes over", "1.0.0", "3.0.0", { detect: { path: "ports", is: "object" } }, false],
  ["within `from`", "1.5.0", "2.0.0", { from: ">=1.5" }, true],
  ["outside `from`", "1.0.0", "2.0.0", { from: ">=1.5", detect: OLD_SHAPE }, false],
  ["for another type", "1.0.0", "2.0.0", { types: ["acme:other:*"] }, false],
])("whether a patch is due %s", (_, recorded, hop, rest, due) => {
  const state = stateOf(provider(recorded), widget("web", { outputs: { ports: [] } }, provider(recorded)));
  expect(applyPatches(state, [patchOf(MARK, rest)], "acme", hop).applied).toHaveLength(due ? 1 : 0);
});

test.each([
  [{ path: "none", is: "absent" }, true],
  [{ path: "size", is: "empty", in: "outputs" }, false],
  [{ path: "size", is: "present", in: "inputs" }, false],
  [{ path: "list[*]", is: "string" }, true],
  [{ path: "none[*]", is: "absent" }, false],
  [{ path: "list", equals: [1, "two"] }, true],
  [{ path: "list[1]", matches: "^tw" }, true],
  [{ path: "size", matches: "0" }, false],
  [{ id: "^web$" }, true],
  [{ schemaVersion: 1 }, true],
  [{ schemaVersion: null }, false],
  [[{ id: "^web$" }, { schemaVersion: 2 }], false],
])("the condition %j is %s", (when, met) => {
  const outputs = { __meta: '{"schema_version":"1"}', none: null, size: 0, list: [1, "two"] };
  expect(patchOne({ outputs }, MARK, { when }).applied).toHaveLength(met ? 1 : 0);
});

test.each([
  ["sku", { sku: "Basic", __defaults: ["sku"] }, true],
  ["sku", { sku: "Basic", __defaults: [] }, false],
  ["sku", {}, true],
  ["pools[*].sku", { pools: [{ sku: "Basic" }, { sku: "Basic", __defaults: ["sku"] }] }, true],
  ["profile.sku", { profile: {} }, true],
  ["profile.sku", {}, false],
])("%s is omitted from %j: %s", (path, inputs, met) => {
  const resource = { inputs, outputs: { sku: "Basic" } };
  expect(patchOne(resource, MARK, { when: { path, is: "omitted" } }).applied).toHaveLength(met ? 1 : 0);
});

test("patches run in order of version, report each edit, and leave the given state as it was", () => {
  const state = stateOf(provider(), widget("web", { outputs: { a: 1 } }));
  const original = structuredClone(state);
  const patches = [
    patchOf({ move: { from: "b", to: "c" } }, { id: "late", at: "3.0.0" }),
    patchOf({ move: { from: "a", to: "b" } }, { id: "early" }),
  ];

  const { applied } = applyPatches(state, patches, "acme", "3.0.0");

  expect(applied.map(({ id }) => id)).toEqual(["early", "late"]);
  expect(applied[1]).toEqual({
    id: "late",
    urn: urn(WIDGET, "web"),
    reason: "why",
    edits: [
      { path: "outputs.b", before: 1 },
      { path: "outputs.c", after: 1 },
    ],
  });
  expect(state).toEqual(original);
});

test.each([
  ["a wrong result", MARK, { before: {}, after: {} }, {}, '"marked":true'],
  ["a pattern with no type", MARK, { before: {}, after: {} }, { types: ["acme:*"] }, "needs a type"],
  [
    "a secret given as plain",
    { copy: { from: "a", to: "b" } },
    { before: { outputs: { a: { $secret: 1 } } }, after: { outputs: { a: { $secret: 1 }, b: 1 } } },
    {},
    '"b":{"$secret":1}',
  ],
  [
    "a patch that cannot be repeated",
    { rewriteId: { pattern: "^", with: "/" } },
    { before: { id: "a" }, after: { id: "/a" } },
    {},
    "a second time",
  ],
])("checking examples finds %s", (_, operation, example, rest, problem) => {
  expect(checkExamples(patchOf(operation, { ...rest, examples: [example] }), "acme")).toEqual([
    expect.stringContaining(problem),
  ]);
});
