import { expect, test } from "vitest";
import { learnedBlock, learnedPlan } from "../../../src/core/repair/learned-plan.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { seal } from "../../../src/core/state/secrets.js";
import { ROOT, WEB } from "../gate/fixtures.js";
import { patchOf, provider, WIDGET } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";

const hopWith = (respell, bump = bumpOf()) => ({ bump, version: bump.to, extra: [patchOf({ respell })] });

test.each([
  [{ path: "a[2].b", in: "outputs", value: "canary" }, [{ path: "a[*].b", in: "outputs" }]],
  [{ path: "a", in: "inputs", value: false }, [{ path: "a", in: "inputs", value: false }]],
  [{ path: "a", in: "inputs", value: "canary" }, []],
  [{ path: "a", in: "outputs", value: { canary: "" } }, [{ path: "a", in: "outputs" }]],
  [{ path: "a", in: "outputs", value: seal("") }, [{ path: "a", in: "outputs" }]],
])("the respelling %j is learned as %j", (respell, expected) => {
  const [plan] = parsePlans(learnedPlan([hopWith(respell)]) ?? "", "learned.yaml");
  expect(plan?.patches[0].operations.map((operation) => operation.respell) ?? []).toEqual(expected);
});

test("nothing is learned from a way back", () => {
  expect(learnedPlan([hopWith({ path: "a", in: "outputs" }, bumpOf("2.0.0", "1.0.0"))])).toBeUndefined();
});

const FAULTY = { brings: "2.1.0", lastSeen: "2.3.0" };
const blockFor = (bisection, urn) => learnedBlock(bumpOf(), bisection, [{ kind: "replace", urn }]);

test.each([
  [{ ...FAULTY, before: "2.0.0", after: "2.4.0" }, ">=2.1.0 <=2.3.0", "2.4.0"],
  [{ brings: "2.1.0", lastSeen: "2.1.0", before: "2.0.0" }, "2.1.0", "2.0.0"],
])("the bisection %j blocks %s for its types, and leads to %s", (bisection, versions, use) => {
  const [plan] = parsePlans(blockFor(bisection, WEB), "learned.yaml");
  expect(plan.blocked).toMatchObject([{ versions, use, types: [WIDGET] }]);
});

test.each([
  ["no clean release", FAULTY, WEB],
  ["what a whole major does", { brings: "2.0.0", lastSeen: "2.3.0", before: "1.9.0" }, WEB],
  ["an anomaly of no resource", { ...FAULTY, after: "2.4.0" }, undefined],
  ["an anomaly of the stack", { ...FAULTY, after: "2.4.0" }, ROOT],
  ["an anomaly of the provider, which every stack has", { ...FAULTY, after: "2.4.0" }, provider().urn],
])("no block is learned from %s", (_, bisection, urn) => {
  expect(blockFor(bisection, urn)).toBeUndefined();
});
