import fc from "fast-check";
import { expect, test } from "vitest";
import { slotsAt, valueAt, withValueAt } from "../../../src/core/state/properties.js";
import { ANY, covers, formatPath, parsePattern } from "../../../src/core/state/property-path.js";
import { seal } from "../../../src/core/state/secrets.js";
import { SEEDED } from "./arbitraries.js";

test.each([
  ["a.b[0].c", ["a", "b", 0, "c"]],
  ["a[*].*", ["a", ANY, ANY]],
  ['tags["app.io/name"]', ["tags", "app.io/name"]],
  ['["*"]', ["*"]],
  ['a["say \\"hi\\""]', ["a", 'say "hi"']],
  ["a.0", ["a", "0"]],
])("%s is read", (text, pattern) => {
  expect(parsePattern(text)).toEqual(pattern);
});

test.each(["", ".a", "a.", "a..b", "a[", "a[b]", "a[0]b", "a[-1]"])("%j is no path", (text) => {
  expect(parsePattern(text)).toBeUndefined();
});

test("any path reads back as it was written", () => {
  const key = fc.string({ unit: fc.constantFrom(...'a0.*[]"\\ \né'), maxLength: 4 });
  fc.assert(
    fc.property(fc.array(fc.oneof(key, fc.nat(), fc.constant(ANY)), { minLength: 1, maxLength: 4 }), (path) => {
      expect(parsePattern(formatPath(path))).toEqual(path);
    }),
    SEEDED,
  );
});

test.each([
  ["tags", "tags.a", true],
  ["tags.a", 'tags["a"]', true],
  ["rules[*].port", "rules[3].port", true],
  ["a..b", "a..b", true],
  ["tags", "tagsAll", false],
  ["tags.a", "tags", false],
  ["tags.*", "tags", false],
  ["rules[0]", "rules[1]", false],
])("%s covers %s: %s", (pattern, path, expected) => {
  expect(covers(pattern, path)).toBe(expected);
});

test("what lies within a secret is secret, and so is its key", () => {
  expect(slotsAt({ a: seal({ key: { b: 1 } }) }, ["a", ANY, "b"])).toEqual([
    { path: ["a", "key", "b"], publicPath: ["a"], value: seal(1) },
  ]);
});

test.each([
  [{}, ["a", "b"], 1, { a: { b: 1 } }],
  [{ a: [1, 2] }, ["a", 0], undefined, { a: [2] }],
  [{ a: seal({ b: 1 }) }, ["a", "b"], 2, { a: seal({ b: 2 }) }],
  [{ a: seal({ b: 1 }) }, ["a", "b"], undefined, { a: seal({}) }],
])("in %j, setting %j to %j", (before, path, value, after) => {
  expect(withValueAt(before, path, value)).toEqual(after);
});

test.each(["constructor", "__proto__"])("%s is a key like any other", (key) => {
  expect(valueAt({}, [key])).toBeUndefined();
  expect(JSON.stringify(withValueAt({}, [key, "a"], 1))).toBe(`{"${key}":{"a":1}}`);
});
