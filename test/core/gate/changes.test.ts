import { expect, test } from "vitest";
import { driftAnomaly } from "../../../src/core/gate/anomalies.js";
import { allow, asKnown, subtract } from "../../../src/core/gate/changes.js";
import { urn, WIDGET } from "../patch/fixtures.js";
import { moveOf } from "../path/fixtures.js";
import { WEB } from "./fixtures.js";

const change = (kind, ...paths) => ({ kind, urn: WEB, paths });
const OTHER = urn(WIDGET, "other");

test.each([
  ["the same change", change("update", "a"), change("update", "a"), []],
  ["the same change with no properties", change("create"), change("create"), []],
  ["a change to the whole property", change("update", "tags.a"), change("update", "tags"), []],
  ["one property of two", change("update", "a", "b"), change("update", "a"), [change("update", "b")]],
  ["a part of the property", change("update", "tags"), change("update", "tags.a"), [change("update", "tags")]],
  ["a milder operation", change("replace", "a"), change("update", "a"), [change("replace", "a")]],
  ["a change with no properties", change("update", "a"), change("update"), [change("update", "a")]],
  ["another resource's change", change("delete"), { ...change("delete"), urn: OTHER }, [change("delete")]],
])("less a baseline that shows %s", (_, seen, before, rest) => {
  expect(subtract([seen], asKnown([before], "baseline", new Map())).rest).toEqual(rest);
});

test("what was there before is followed through renames, and says why it is accepted", () => {
  const known = asKnown([{ ...change("update", "a"), urn: OTHER }], "drift", new Map([[OTHER, WEB]]));
  const { accepted, rest } = subtract([change("update", "a")], known);
  expect({ accepted, rest }).toEqual({ accepted: [{ ...change("update", "a"), because: "drift" }], rest: [] });
});

test("drift is accepted by a flag, not by an allowance", () => {
  const anomaly = driftAnomaly(change("update", "a"), { move: moveOf(), version: "2.0.0" });
  expect(anomaly).toMatchObject({ kind: "drift", paths: ["a"], hint: expect.stringContaining("--accept-drift") });
  expect(anomaly.allowance).toBeUndefined();
});

const rule = { at: "2.0.0", type: WIDGET, operation: "update", paths: ["tags"] };
const byUrn = { at: "2.0.0", urn: WEB, operation: "replace", paths: ["zone"] };
const allowed = (seen, allowance) => allow([seen], [moveOf("1.0.0", "3.0.0", { allowances: [allowance] })]);

test.each([
  [change("update", "tags.a"), rule],
  [change("update", "tags"), { ...rule, type: "acme:*" }],
  [change("update", "tags"), { ...rule, at: "3.0.0" }],
  [change("update", "rules[2].port"), { ...rule, paths: ["rules[*].port"] }],
  [change("replace", "zone"), byUrn],
  [change("delete"), { ...byUrn, operation: "delete", paths: [] }],
])("%j is allowed by %j", (seen, allowance) => {
  expect(allowed(seen, allowance)).toEqual({
    accepted: [{ ...seen, because: "allowance", allowance: "allowances-0" }],
    rest: [],
  });
});

test.each([
  ["a crossing that is behind", change("update", "tags"), { ...rule, at: "1.0.0" }],
  ["a crossing that is ahead", change("update", "tags"), { ...rule, at: "3.0.1" }],
  ["another type", change("update", "tags"), { ...rule, type: "acme:index:Gadget" }],
  ["another operation", change("replace", "tags"), rule],
  ["another property", change("update", "tagsAll"), rule],
  ["another resource", change("replace", "zone"), { ...byUrn, urn: OTHER }],
  ["no properties", change("replace", "zone"), { ...byUrn, paths: [] }],
  ["properties, when the change names none", change("update"), rule],
])("an allowance for %s accepts nothing", (_, seen, allowance) => {
  expect(allowed(seen, allowance)).toEqual({ accepted: [], rest: [seen] });
});

test("an allowance leaves the properties that it does not name", () => {
  expect(allowed(change("update", "size", "tags"), rule).rest).toEqual([change("update", "size")]);
});
