import { expect, test } from "vitest";
import { withConsequences } from "../../../src/core/advice/consequences.js";

/** `c` depends on `b`, and `b` on `a`. `x` stands alone. */
const RESOURCES = [{ urn: "a" }, { urn: "b", dependencies: ["a"] }, { urn: "c", dependencies: ["b"] }, { urn: "x" }];

/** From `"update b ?"`, where each `?` is a value that becomes unknown, and each `!` one that is known. */
function anomalyOf(text) {
  const [kind, urn, marks] = text.split(" ");
  return { kind, urn, values: [...marks].map((mark) => ({ after: mark === "?" ? "[unknown]" : 1 })) };
}

test.each([
  ["an input that comes from a replaced resource", ["replace a !", "update b ?"], ["", "a"]],
  ["a chain", ["replace a !", "replace b ?", "update b !", "update c ?"], ["", "a", "a", "a"]],
  ["the nearest of two causes", ["replace a !", "update b !", "update c ?"], ["", "", "b"]],
  ["an update within a replacement", ["replace a !", "update a !"], ["", "a"]],
  ["a change of its own beside the unknown", ["replace a !", "update b ?!"], ["", ""]],
  ["no dependency", ["replace x !", "update b ?"], ["", ""]],
  ["a stack output with one cause", ["replace a !", "update a !", "output stack ?"], ["", "a", "a"]],
  ["a stack output with two", ["replace a !", "update x !", "output stack ?"], ["", "", ""]],
  ["drift", ["replace a !", "drift b ?"], ["", ""]],
])("what follows from what, for %s", (_, anomalies, expected) => {
  expect(withConsequences(anomalies.map(anomalyOf), RESOURCES).map(({ follows = "" }) => follows)).toEqual(expected);
});
