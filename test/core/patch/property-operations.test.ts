import { describe, expect, test } from "vitest";
import { patchOne } from "./fixtures.js";

const outputsAfter = (outputs, operations) => patchOne({ outputs }, operations).resource.outputs;

test.each([
  ["remove", { a: 1, b: 2 }, { remove: { path: "a" } }, { b: 2 }],
  ["remove, guarded", { l: ["", "x", "", 0] }, { remove: { path: "l[*]", when: "empty" } }, { l: ["x", 0] }],
  ["remove in every map value", { m: { a: { x: 1 }, b: {} } }, { remove: { path: "m.*.x" } }, { m: { a: {}, b: {} } }],
  ["remove a key with a dot", { m: { "a.b": 1 } }, { remove: { path: 'm["a.b"]' } }, { m: {} }],
  ["set, making parents", {}, { set: { path: "a.b", value: 1 } }, { a: { b: 1 } }],
  ["set null", { a: {} }, { set: { path: "a", value: null } }, { a: null }],
  [
    "set, guarded",
    { l: [{ x: 1 }, {}] },
    { set: { path: "l[*].x", when: "absent", value: 2 } },
    { l: [{ x: 1 }, { x: 2 }] },
  ],
  ["set a provider's setting", {}, { set: { path: "region", setting: "region" } }, { region: "north" }],
  ["set a setting that is not there", {}, { set: { path: "zone", setting: "zone" } }, {}],
  ["set below a string", { a: "text" }, { set: { path: "a.b", value: 1 } }, { a: "text" }],
  ["move, making parents", { a: 1 }, { move: { from: "a", to: "b.c" } }, { b: { c: 1 } }],
  ["move in each item", { l: [{ a: 1 }, {}] }, { move: { from: "l[*].a", to: "l[*].b" } }, { l: [{ b: 1 }, {}] }],
  ["move below a string", { a: 1, b: "text" }, { move: { from: "a", to: "b.c" } }, { a: 1, b: "text" }],
  ["copy", { a: [1] }, { copy: { from: "a", to: "b" } }, { a: [1], b: [1] }],
  ["copy onto a value", { a: 1, b: 2 }, { copy: { from: "a", to: "b" } }, { a: 1, b: 2 }],
  ["copy of null", { a: null }, { copy: { from: "a", to: "b" } }, { a: null }],
])("%s, once or twice", (_, before, operation, after) => {
  expect(outputsAfter(before, operation)).toEqual(after);
  expect(patchOne({ outputs: after }, operation).resource.outputs).toEqual(after);
});

describe("convert", () => {
  const converted = (value, options) => outputsAfter({ value }, { convert: { path: "value", ...options } }).value;

  test.each([
    [{ using: "wrapList" }, { a: 1 }, [{ a: 1 }]],
    [{ using: "unwrapList" }, [{ a: 1 }], { a: 1 }],
    [{ using: "unwrapList" }, [], null],
    [{ using: "wrapObject", key: "id" }, "p", { id: "p" }],
    [{ using: "listToMap", key: "k" }, [{ k: "a", v: 1 }], { a: { v: 1 } }],
    [{ using: "listToMap", key: "k", value: "v" }, [{ k: "a", v: 1 }], { a: 1 }],
    [{ using: "keysToList" }, { a: {}, b: {} }, ["a", "b"]],
    [{ using: "toString" }, 3600, "3600"],
    [{ using: "toNumber" }, "1.5", 1.5],
    [{ using: "toNumber" }, "", null],
    [{ using: "toBoolean" }, "false", false],
    [{ using: "jsonEncode" }, { a: 1 }, '{"a":1}'],
    [{ using: "jsonDecode" }, '{"a":1}', { a: 1 }],
    [{ using: "split", separator: "," }, "a,b", ["a", "b"]],
    [{ using: "split", separator: "," }, "", []],
    [{ using: "table", values: { Basic: "Base" } }, "Basic", "Base"],
    [{ using: "replace", pattern: "^(\\w+)$", with: "/ids/$1" }, "a", "/ids/a"],
  ])("%j turns %j into %j, and leaves that alone", (options, before, after) => {
    expect(converted(before, options)).toEqual(after);
    expect(converted(after, options)).toEqual(after);
  });

  test.each([
    [{ using: "wrapList" }, null],
    [{ using: "unwrapList" }, [1, 2]],
    [{ using: "listToMap", key: "k" }, [{ k: "a" }, { k: "a" }]],
    [{ using: "listToMap", key: "k" }, [{ v: 1 }]],
    [{ using: "toNumber" }, "007"],
    [{ using: "toNumber" }, "12345678901234567890"],
    [{ using: "toBoolean" }, "yes"],
    [{ using: "jsonDecode" }, "{broken"],
    [{ using: "table", values: { a: 1 } }, "constructor"],
  ])("%j does not touch %j", (options, value) => {
    expect(converted(value, options)).toEqual(value);
  });
});

test.each([
  ["inputs", { inputs: {}, outputs: { a: 1 } }],
  ["outputs", { inputs: { a: 1 }, outputs: {} }],
  [undefined, { inputs: {}, outputs: {} }],
])("in: %s chooses the side", (side, expected) => {
  const { inputs, outputs } = patchOne(
    { inputs: { a: 1 }, outputs: { a: 1 } },
    { remove: { path: "a", in: side } },
  ).resource;
  expect({ inputs, outputs }).toEqual(expected);
});

describe("a discard", () => {
  test.each([
    [{ a: false }, { remove: { path: "a" } }],
    [{ a: 1 }, { set: { path: "a", value: 2, in: "outputs" } }],
    [{ a: 1, b: 2 }, { move: { from: "a", to: "b" } }],
    [{ a: { k: "v" } }, { convert: { path: "a", using: "keysToList" } }],
    [{ a: [{ k: "a", v: 1, w: 2 }] }, { convert: { path: "a", using: "listToMap", key: "k", value: "v" } }],
  ])("is reported for %j under %j", (outputs, operation) => {
    expect(patchOne({ outputs }, operation).discards).toEqual(["fix discards what was in outputs.a."]);
  });

  test.each([
    [{ a: [] }, { remove: { path: "a" } }],
    [{ a: "" }, { set: { path: "a", value: 2 } }],
    [{ a: 1, b: 1 }, { move: { from: "a", to: "b" } }],
    [{ a: { k: {} } }, { convert: { path: "a", using: "keysToList" } }],
  ])("is not reported for %j under %j", (outputs, operation) => {
    const { applied, discards } = patchOne({ outputs }, operation);
    expect([applied.length, discards]).toEqual([1, []]);
  });
});

test("__defaults follows a move and a removal, at any depth", () => {
  const inputs = { __defaults: ["a", "b", "keep"], a: 1, b: 2, l: [{ __defaults: ["x"], x: 1 }] };
  const operations = [{ move: { from: "a", to: "c" } }, { remove: { path: "b" } }, { remove: { path: "l[*].x" } }];

  expect(patchOne({ inputs }, operations).resource.inputs).toEqual({
    __defaults: ["keep", "c"],
    c: 1,
    l: [{ __defaults: [] }],
  });
});

test.each([
  ["outputs change", { remove: { path: "a", in: "outputs" } }, false],
  ["the schema version changes", { setSchemaVersion: { to: 1 } }, false],
  ["the type changes", { renameType: { to: "acme:index:Gadget" } }, false],
  ["only inputs change", { remove: { path: "a", in: "inputs" } }, true],
  ["nothing changes", { remove: { path: "missing" } }, true],
])("the raw-state delta when %s", (_, operation, kept) => {
  const { resource } = patchOne({ inputs: { a: 1 }, outputs: { a: 1, __pulumi_raw_state_delta: {} } }, operation);
  expect("__pulumi_raw_state_delta" in resource.outputs).toBe(kept);
});
