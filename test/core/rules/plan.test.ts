import { expect, test } from "vitest";
import { parsePlans } from "../../../src/core/rules/plan.js";

const HEAD = "formatVersion: 1\nprovider: acme\n";
const parse = (text: string) => parsePlans(text, "plan.yaml");
const patch = (fields: string) => `${HEAD}patches:\n  - { id: a, reason: r, at: 2.0.0, types: [a:b:C], ${fields} }\n`;

const MISSPELT = `${HEAD}stops:\n  - id: a\n    reason: r\n    version: 2.0.0\n    requried: true\n`;

test.each([
  ["LF", MISSPELT],
  ["CRLF", MISSPELT.replaceAll("\n", "\r\n")],
  ["a BOM", `\uFEFF${MISSPELT}`],
])("an unknown key is reported with its line and column, in a file with %s", (_, text) => {
  expect(() => parse(text)).toThrow(/^plan\.yaml:7:5: stops\[0\]: unknown key "requried"$/);
});

test("CRLF and a BOM do not change what a plan says", () => {
  const text = `${HEAD}advisories:\n  - id: a\n    at: 2.0.0\n    reason: |\n      One.\n      Two.\n`;
  expect(parse(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(parse(text));
});

test("an unquoted 7.10 is shown as it was written", () => {
  expect(() => parse(`${HEAD}blocked:\n  - { id: a, reason: r, versions: 7.10 }\n`)).toThrow(
    'plan.yaml:4:35: blocked[0].versions: YAML reads 7.10 as a number; put it in quotes: "7.10"',
  );
});

test.each([
  ["formatVersion: 2\nprovider: acme\n", "needs a later upgrade-stack"],
  ["formatVersion: 1\nprovider: acme.\n", "2:11: provider: must be the name of a provider"],
  ["formatVersion: 1\n", "1:1: provider: missing"],
  [`${HEAD}provider: again\n`, "plan.yaml:3:1: Map keys must be unique"],
  [`${HEAD}releases: ["7.10"]\n`, "must be a full version"],
  [
    `${HEAD}stops: [{ id: a, reason: r, version: 2.0.0 }]\nadvisories: [{ id: a, reason: r, at: 2.0.0 }]\n`,
    "a is used twice",
  ],
  [`${HEAD}advisories: [{ id: a, reason: r }]\n`, "exactly one of at, versions"],
  [`${HEAD}allowances: [{ id: a, reason: r, at: 2.0.0, type: a:b:C, operation: replace }]\n`, "only by exact urn"],
  [patch("operations: [{ forget: {}, remove: { path: a } }]"), "exactly one of remove"],
  [patch("operations: [{ delete: { path: a } }]"), 'unknown key "delete"'],
  [patch("operations: [{ remove: { path: a..b } }]"), "must be a property path"],
  [patch("operations: [{ set: { path: a } }]"), "exactly one of value, setting"],
  [patch("operations: [{ move: { from: a.*, to: b } }]"), "as many wildcards"],
  [patch("operations: [{ move: { from: a, to: a.b } }]"), "within one another"],
  [patch("operations: [{ move: { from: a.b, to: a } }]"), "within one another"],
  [patch("operations: [{ rewriteId: { pattern: (, with: x } }]"), "must be a regular expression"],
  [patch("operations: [{ forget: {} }], when: { is: list }"), "need a path"],
])("%j is refused: %s", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("a mistake in a lone condition is reported where it stands", () => {
  const text = `${HEAD}patches:\n  - id: a\n    reason: r\n    at: 2.0.0\n    types: [a:b:C]\n    operations: [forget: {}]\n`;

  expect(() => parse(`${text}    when:\n      path: a\n      is: lst\n`)).toThrow(/^plan\.yaml:11:11: .*"list"/);
  expect(() => parse(`${text}    when:\n      id: a\n      side: inputs\n`)).toThrow(/^plan\.yaml:11:7: .*"side"/);
});

test("a file holds several plans, and names and versions are normalised", () => {
  const plans = parse(`${HEAD}---\n---\nformatVersion: 1\nprovider: "@pulumi/gcp"\nreleases: [v7.0.0]\n`);
  expect(plans).toMatchObject([{ provider: "acme" }, { provider: "gcp", releases: ["7.0.0"] }]);
});

test("the problems of all documents come together, up to a limit", () => {
  expect(() => parse(`${HEAD}typo: 1\n---\n`.repeat(12))).toThrow(
    /^plan\.yaml:3:1: .*\nplan\.yaml:7:1: .*and 2 more$/s,
  );
});

test.each([
  ["nested lists", "[".repeat(900_000), "nested more than 200 levels deep"],
  ["nested blocks", `\n${"- ".repeat(900_000)}1`, "nested more than 200 levels deep"],
  ["nested keys", `\n${"? ".repeat(900_000)}1`, "nested more than 200 levels deep"],
  ["items", `[${"1,".repeat(900_000)}]`, "more than 200000 values"],
  ["commas", `[${",".repeat(900_000)}]`, "more than 200000 values"],
  ["empty items", `[${"{},".repeat(60_000)}]`, "more than 50000 items in one list"],
  ["wrong items", `[${"1,".repeat(5000)}]`, "and 4990 more"],
])("a plan with too many %s is refused, with the cause", (_, patches, cause) => {
  expect(() => parsePlans(`formatVersion: 1\nprovider: acme\npatches: ${patches}`, "plan.yaml")).toThrow(cause);
});
