import { describe, expect, test } from "vitest";
import { judgeFailure } from "../../../src/core/gate/judge-failure.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { encrypted, seal } from "../../../src/core/state/secrets.js";
import { brief, schemaOf } from "../../support/reports.mjs";
import { provider, stateOf, urn, WIDGET, widget } from "../patch/fixtures.js";
import { changed, decide, failureOf, OLD, previewOf, said, step, upgradeOf, WEB } from "./fixtures.js";

const OTHER = urn(WIDGET, "other");
const onOld = (before, after, rest) => previewOf(changed(before, after, { on: OLD, ...rest }));
const showing = (...change) => ({ preview: previewOf(changed(...change)) });
const outcome = ({ status, anomalies }) => [status, ...brief(anomalies)];
const schemas = (schema) => new Map([["acme", compactSchema(schema, "schema")]]);

test("a clean preview passes, and needs no other observation", () => {
  expect(decide(upgradeOf())).toMatchObject({ status: "rehearsed", asked: [] });
});

describe("the baseline", () => {
  const deployed = { rules: [{ note: "a", cidr: "10/8" }] };
  const edited = { rules: [{ note: "b", cidr: "10/8" }] };
  const baseline = onOld(deployed, edited);

  test.each([
    ["the same leaf and value", edited, ["rehearsed"]],
    ["no other leaf", { rules: [{ note: "b", cidr: "0/0" }] }, ["blocked", "update web rules[0].cidr"]],
    ["no other value", { rules: [{ note: "c", cidr: "10/8" }] }, ["blocked", "update web rules[0].note"]],
  ])("explains %s", (_, planned, expected) => {
    expect(outcome(decide(upgradeOf(showing(deployed, planned)), { baseline }))).toEqual(expected);
  });

  test("explains no graver operation", () => {
    const upgrade = upgradeOf(showing(deployed, edited, { keys: ["rules"] }));
    expect(outcome(decide(upgrade, { baseline }))).toEqual(["blocked", "replace web rules[0].note"]);
  });

  test("explains a replacement, but not what the upgrade adds to it", () => {
    const upgrade = upgradeOf(showing({ zone: 1, size: 1 }, { zone: 2, size: 9 }, { keys: ["zone"] }));
    const verdict = decide(upgrade, { baseline: onOld({ zone: 1 }, { zone: 2 }, { keys: ["zone"] }) });
    expect(outcome(verdict)).toEqual(["blocked", "update web size"]);
  });

  test.each([
    [seal("new"), ["rehearsed"], []],
    [seal("other"), ["blocked", "update web key"], []],
    [encrypted("[secret]"), ["rehearsed"], ["not-checked web"]],
  ])("is compared within secrets, or says that it could not be (%#)", (key, expected, notices) => {
    const verdict = decide(upgradeOf(showing({ key: seal("old") }, { key })), {
      baseline: onOld({ key: seal("old") }, { key: seal("new") }),
    });
    expect([outcome(verdict), brief(verdict.notices)]).toEqual([expected, notices]);
    expect(JSON.stringify([verdict.anomalies, verdict.pendingChanges])).not.toMatch(/old|new|other/);
  });

  test("explains a value that is new on every run, and says so", () => {
    const world = {
      baseline: onOld({ at: 1 }, { at: 3 }),
      secondBaseline: onOld({ at: 1 }, { at: 4 }),
      secondTarget: previewOf(changed({ at: 1 }, { at: 5 })),
    };
    const verdict = decide(upgradeOf(showing({ at: 1 }, { at: 2 })), world);
    expect([outcome(verdict), brief(verdict.notices)]).toEqual([["rehearsed"], ["not-checked web"]]);
  });

  test.each(["default_2_0_0", "default_1_5_0", "default"])("does not count if it ran on %s", (on) => {
    const verdict = decide(upgradeOf(showing(deployed, edited)), { baseline: onOld(deployed, edited, { on }) });
    expect([verdict.status, brief(verdict.notices)]).toEqual(["inconclusive", ["no-baseline"]]);
  });

  test("does not count if it ran on the target, which an `up` has left in the state", () => {
    const start = stateOf(provider(), provider("2.0.0"), widget("web"), widget("other", {}, provider("2.0.0")));
    const upgrade = upgradeOf({ start, ...showing(deployed, edited) });
    const onTarget = previewOf(changed(deployed, edited), step("same", { urn: OTHER }));
    expect(decide(upgrade, { baseline: onTarget }).status).toBe("inconclusive");
    expect(decide(upgrade, { baseline }).status).toBe("rehearsed");
  });

  test("does not count if it ran on a version that only other resources have reached", () => {
    const start = stateOf(provider(), provider("1.5.0"), widget("web"), widget("other", {}, provider("1.5.0")));
    const upgrade = upgradeOf({ start, ...showing(deployed, edited) });
    expect(decide(upgrade, { baseline: onOld(deployed, edited, { on: "default_1_5_0" }) }).status).toBe("inconclusive");
  });

  test("leaves the same list of pending changes, whichever resource the engine compares first", () => {
    const listed = (...urns) => {
      const both = (rest) => previewOf(...urns.map((urn) => changed(deployed, edited, { urn, ...rest })));
      const { pendingChanges } = decide(upgradeOf({ preview: both() }), { baseline: both({ on: OLD }) });
      return pendingChanges.map(({ urn }) => urn);
    };
    expect(listed(WEB, OTHER)).toEqual([OTHER, WEB]);
    expect(listed(OTHER, WEB)).toEqual([OTHER, WEB]);
  });

  test("is followed through renames", () => {
    const upgrade = upgradeOf(showing(deployed, edited));
    upgrade.hops[0].patched.renames.set(OTHER, WEB);
    const { pendingChanges } = decide(upgrade, { baseline: onOld(deployed, edited, { urn: OTHER }) });
    expect(pendingChanges).toMatchObject([{ urn: WEB, paths: ["rules[0].note"], because: "baseline" }]);
  });
});

test("drift is accepted by a flag, not by an allowance", () => {
  const world = {
    refresh: { state: stateOf(provider(), widget("web", { outputs: { size: 9 } })) },
    refreshedBaseline: onOld({ size: 9 }, { size: 1 }),
  };
  const upgrade = upgradeOf(showing({ size: 9 }, { size: 1 }));

  const [anomaly] = decide(upgrade, world).anomalies;

  expect(anomaly).toMatchObject({ kind: "drift", paths: ["size"], hint: expect.stringContaining("--accept-drift") });
  expect(anomaly.allowance).toBeUndefined();
  expect(decide({ ...upgrade, acceptDrift: true }, world).pendingChanges).toMatchObject([{ because: "drift" }]);
});

describe("an allowance", () => {
  const rule = { at: "2.0.0", type: WIDGET, operation: "update", paths: ["tags"] };
  const byUrn = { at: "2.0.0", urn: WEB, operation: "replace", paths: ["zone"] };
  const [tags, zone] = [changed({}, { tags: { a: 1 } }), changed({}, { zone: 1 }, { keys: ["zone"] })];
  const judged = (events, allowance) =>
    decide(upgradeOf({ preview: previewOf(events, step("same", { urn: OTHER })), plan: { allowances: [allowance] } }));

  test.each([
    [tags, rule],
    [tags, { ...rule, type: "acme:*" }],
    [tags, { ...rule, at: "1.5.0" }],
    [changed({}, { rules: [{}, { port: 1 }] }), { ...rule, paths: ["rules[*].port"] }],
    [zone, byUrn],
    [[step("delete")], { ...byUrn, operation: "delete", paths: [] }],
    [changed({ a: 1 }, { a: 2 }, { diffs: [] }), { ...rule, paths: [] }],
  ])("accepts what it names, and is named in the verdict (%#)", (events, allowance) => {
    expect(judged(events, allowance)).toMatchObject({
      status: "rehearsed",
      pendingChanges: [{ because: "allowance", allowance: "allowances-0" }],
      allowances: [{ id: "allowances-0", reason: "Why.", changes: [{ urn: WEB }] }],
      asked: [],
    });
  });

  test.each([
    ["a crossing that is behind", tags, { ...rule, at: "1.0.0" }],
    ["a crossing that is ahead", tags, { ...rule, at: "2.0.1" }],
    ["another type", tags, { ...rule, type: "acme:index:Gadget" }],
    ["another operation", changed({}, { tags: 1 }, { keys: ["tags"] }), rule],
    ["another property", changed({}, { tagsAll: 1 }), rule],
    ["another leaf", tags, { ...rule, paths: ["tags.b"] }],
    ["another resource", zone, { ...byUrn, urn: OTHER }],
    ["no properties", zone, { ...byUrn, paths: [] }],
    ["properties, when the change names none", [step("update")], rule],
  ])("for %s accepts nothing", (_, events, allowance) => {
    expect(judged(events, allowance)).toMatchObject({ status: "blocked", pendingChanges: [] });
  });

  test("for a replacement covers only the other changes that it names", () => {
    const events = changed({}, { zone: 1, size: 1 }, { keys: ["zone"] });
    expect(outcome(judged(events, byUrn))).toEqual(["blocked", "update web size"]);
    expect(outcome(judged(events, { ...byUrn, paths: ["zone", "size"] }))).toEqual(["rehearsed"]);
  });

  test("leaves the properties that it does not name", () => {
    expect(outcome(judged(changed({}, { size: 1, tags: 1 }), rule))).toEqual(["blocked", "update web size"]);
  });
});

test("an output is not named as something to set", () => {
  const schema = { resources: { [WIDGET]: { inputProperties: { wait: {} }, properties: { wait: {}, arn: {} } } } };
  const anomalyFor = (planned) =>
    decide(upgradeOf(showing({}, {}, { diffs: Object.keys(planned), planned })), { schemas: schemas(schema) })
      .anomalies[0];

  expect(anomalyFor({ wait: true, arn: "x" }).values).toEqual([
    { path: "arn", after: "x", output: true },
    { path: "wait", after: true },
  ]);
  expect(anomalyFor({ arn: "x" }).hint).not.toMatch(/\bset\b/i);
});

describe("a lost output", () => {
  const schema = schemaOf({ [WIDGET]: { status: { type: "object" }, key: { type: "string" } } });
  const losing = (before, after) =>
    upgradeOf({ before: { web: { outputs: before } }, after: { web: { outputs: after } } });
  const dropsItToo = { state: stateOf(provider(), widget("web", { outputs: {} })) };

  test.each([
    ["a part of one", { status: { a: 1, b: 1 } }, { status: { a: 1 } }, {}],
    ["one that the target no longer has", { retired: 1 }, {}, {}],
    ["one that the old version drops too", { status: { a: 1 } }, {}, { refresh: dropsItToo }],
  ])("is a notice if it is %s", (_, before, after, world) => {
    const verdict = decide(losing(before, after), { schemas: schemas(schema), ...world });
    expect([verdict.status, brief(verdict.notices)]).toEqual(["rehearsed", ["output-removed web"]]);
  });

  test.each([
    ["whole, and the target should have it", { status: { a: 1 } }, {}, {}, "status"],
    ["a secret with no place left", { status: [{ a: seal("x"), b: 1 }] }, { status: { b: 1 } }, {}, "status[0].a"],
  ])("blocks if it is %s", (_, before, after, world, path) => {
    const verdict = decide(losing(before, after), { schemas: schemas(schema), ...world });
    expect(outcome(verdict)).toEqual(["blocked", `output-lost web ${path}`]);
  });

  test("cannot be judged without a schema", () => {
    expect(decide(losing({ key: "x" }, {})).status).toBe("inconclusive");
  });
});

describe("the gate fails closed", () => {
  const preview = previewOf(step("same"), step("teleport"));

  test("on an operation that it does not know, even if the baseline has it", () => {
    const baseline = previewOf(step("teleport", { on: OLD }));
    expect(outcome(decide(upgradeOf({ preview }), { baseline }))).toEqual(["blocked", "error web"]);
  });

  test("with no version to check", () => {
    const upgrade = upgradeOf({ bumps: [], hops: [], preview: previewOf(step("delete")) });
    expect(outcome(decide(upgrade))).toEqual(["blocked", "delete web", "stale-version"]);
  });
});

describe("an error of the preview", () => {
  const conflict = said("conflict with autoscaler", "error", WEB);
  const inputs = { spec: { replicas: 2, cpu: "1000m" } };
  const holding = (replicas) => ({ inputs, outputs: { spec: { replicas, cpu: "1" } } });
  const failed = (...events) => ({
    ...upgradeOf({ before: { web: holding(2) } }),
    errors: failureOf(...events).errors,
    during: "preview",
  });
  const drifted = {
    refresh: { state: stateOf(provider(), widget("web", holding(5))) },
    refreshedBaseline: failureOf(conflict),
  };

  test("is drift if the old version gives it after a refresh", () => {
    const { errors, drift } = decide(failed(conflict), drifted, judgeFailure);
    expect(errors).toEqual([]);
    expect(drift).toMatchObject([
      {
        kind: "drift",
        values: [{ path: "spec.replicas", before: 5, after: 2 }],
        hint: expect.stringContaining("list spec.replicas in the resource's `ignoreChanges`"),
      },
    ]);
  });

  test("is the upgrade's if it is any other", () => {
    const { errors, drift } = decide(failed(conflict, said("no such size", "error", OTHER)), drifted, judgeFailure);
    expect([errors, brief(drift)]).toEqual([[{ urn: OTHER, message: "no such size" }], ["drift web spec.replicas"]]);
  });

  test.each([
    [OLD, 0],
    ["default_2_0_0", 1],
  ])("was there already only if a baseline on the old version gives it (%s)", (on, count) => {
    const baseline = failureOf(step("same", { on }), conflict);
    expect(decide(failed(conflict), { baseline }, judgeFailure).errors).toHaveLength(count);
  });
});

test.each([
  [{ tags: { a: "1" }, tagsAll: { a: "1" } }, "rehearsed"],
  [{ tags: { a: "1" } }, "blocked"],
])("an allowance with a condition holds for %j: %s", (outputs, status) => {
  const when = { path: "tagsAll", in: "outputs", is: "filled" };
  const allowances = [
    { id: "tags", reason: "Why.", at: "2.0.0", type: "acme:*", operation: "update", paths: ["tags"], when },
  ];
  const upgrade = upgradeOf({
    ...showing({ tags: { a: "1" } }, { tags: { a: "2" } }, { outputs }),
    plan: { allowances },
  });
  expect(decide(upgrade).status).toBe(status);
});
