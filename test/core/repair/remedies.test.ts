import { describe, expect, test } from "vitest";
import { compactSchema } from "../../../src/core/state/schema.js";
import { mapResources } from "../../../src/core/state/state.js";
import { changed, failureOf, previewOf, said, step, WEB } from "../gate/fixtures.js";
import { WIDGET, widget } from "../patch/fixtures.js";
import { listOf, RULE, STRING, schemaOf } from "./fixtures.js";
import { rehearse, TARGET } from "./simulated-rehearsal.js";

const UNREADABLE = [{ urn: WEB, message: "cannot read rule" }];
const GADGET = "acme:index:Gadget";
const failing = () => UNREADABLE;
const summary = ({ decision, remedies }) => [...remedies, decision.kind];

describe("a hop that fails", () => {
  const resources = [widget("web", { outputs: { rule: [{ port: 80 }], size: 1 } })];
  const world = { schemaOf: { "2.0.0": schemaOf({ rule: RULE, size: STRING }) }, releases: ["1.5.0"] };
  const run = (more) => rehearse({ resources, world, ...more });
  const needs =
    (isReadable) =>
    (_, { web }) =>
      isReadable(web.outputs) ? [] : UNREADABLE;

  test.each([
    ["what the error names", ({ rule }) => rule.port, 1, { rule: { port: 80 }, size: 1 }],
    ["the rest, if that is not enough", ({ size }) => size === "1", 2, { rule: { port: 80 }, size: "1" }],
  ])("is repaired in %s", (_, isReadable, rounds, outputs) => {
    const result = run({ refresh: needs(isReadable) });
    expect(summary(result)).toEqual([...Array(rounds).fill("repairs"), "previewed"]);
    expect(result.state.web.outputs).toEqual(outputs);
  });

  test("gets a stop once the repairs are spent, and keeps none of those", () => {
    const result = run({ refresh: (hop, _, from) => (hop.searched || from === "1.5.0" ? [] : UNREADABLE) });
    expect(summary(result)).toEqual(["repairs", "repairs", "stop", "previewed"]);
    expect(result.state.web.outputs).toEqual(resources[0].outputs);
  });

  test("is reported as it first failed, with the stops that were tried", () => {
    const { decision } = run({ refresh: (hop) => (hop.searched ? [{ urn: WEB, message: "other" }] : UNREADABLE) });
    expect(decision).toMatchObject({
      kind: "stopped",
      hops: [TARGET],
      anomalies: [{ kind: "error", hop: "2.0.0", message: "cannot read rule" }],
      notices: [{ message: expect.stringContaining("tried 1.5.0. The last release that worked is 1.0.0") }],
    });
  });

  test.each([
    ["--no-repair", { repair: false }, ["stopped"]],
    ["a trial of a bisection", { searchStops: false }, ["repairs", "repairs", "stopped"]],
    ["no schema", { world: { releases: ["1.5.0"] } }, ["stop", "stopped"]],
    ["a refresh that does damage", { refresh: () => "damage" }, ["stopped"]],
  ])("has fewer remedies with %s", (_, more, expected) => {
    expect(summary(run({ refresh: failing, ...more }))).toEqual(expected);
  });

  test("does not keep a repair after which the refresh does damage", () => {
    const { decision } = run({ refresh: (hop) => (hop.extra.length > 0 ? "damage" : UNREADABLE) });
    expect(decision).toMatchObject({ kind: "stopped", hops: [TARGET], anomalies: [{ kind: "error" }] });
  });

  test("is not the upgrade's doing if the old version fails too", () => {
    const refresh = { state: { deployment: { resources } }, errors: UNREADABLE };
    expect(() => run({ refresh: failing, world: { refresh } })).toThrow("fails on the old version too");
  });

  test("loses the repair of a type that it did not cure, and keeps the other", () => {
    const gadget = widget("gear", { type: GADGET, outputs: { rule: [{}] } });
    const { resources: types, ...rest } = world.schemaOf["2.0.0"];
    const schema = { ...rest, resources: { ...types, [GADGET]: types[WIDGET] } };
    const refresh = (_, { web }) => [...(web.outputs.rule.port ? [] : UNREADABLE), { urn: gadget.urn, message: "no" }];

    const result = run({ resources: [...resources, gadget], world: { schemaOf: { "2.0.0": schema } }, refresh });

    expect(summary(result)).toEqual(["repairs", "withdrawal", "stopped"]);
    expect(result.decision.hops[0].extra).toMatchObject([{ types: [WIDGET] }]);
  });

  test("in the preview gets the same remedies when the project refreshes with each update", () => {
    const path = [TARGET, { ...TARGET, repeats: "refresh" }];
    const preview = (_, [first]) =>
      first.searched ? previewOf(step("same")) : failureOf(said("cannot read rule", "error", WEB));
    expect(summary(run({ path, preview }))).toEqual(["repairs", "repairs", "stop", "previewed"]);
  });

  test("is not blamed for an error of the program", () => {
    const result = run({ preview: () => failureOf(said("x is not defined")) });
    expect([summary(result), result.decision.anomalies]).toMatchObject([["stopped"], [{ cause: "program" }]]);
  });
});

describe("a type that is gone", () => {
  const withTypes = (...types) => {
    const resource = { inputProperties: { hosts: listOf(STRING) } };
    return compactSchema({ resources: Object.fromEntries(types.map((type) => [type, resource])) }, "schema");
  };
  const run = (...newTypes) =>
    rehearse({
      refresh: (_, { web }) => (web.type === WIDGET ? UNREADABLE : []),
      world: { schemaOf: { "1.0.0": withTypes(WIDGET), "2.0.0": withTypes(...newTypes) }, releases: ["1.5.0"] },
    });

  test("becomes the one new type with the same inputs", () => {
    expect(run(GADGET).state.web.type).toBe(GADGET);
  });

  test("is left alone if there are two, and no stop is tried for it", () => {
    const result = run(GADGET, "acme:index:Gizmo");
    expect(summary(result)).toEqual(["stopped"]);
    expect(result.decision.anomalies[1].message).toContain(`may be ${GADGET} or acme:index:Gizmo`);
  });
});

describe("a respelling", () => {
  const resources = [widget("web", { outputs: { a: "", b: "" } })];
  /** The target wants no value for these outputs. */
  const refusing =
    (...names) =>
    ({ web: { outputs } }) => {
      const diffs = names.filter((name) => name in outputs);
      return previewOf(diffs.length > 0 ? changed({}, {}, { outputs, diffs }) : step("same"));
    };
  const cloudHas = (values) => (state) =>
    mapResources(state, (each) => (each.id === "web" ? { ...each, outputs: { ...each.outputs, ...values } } : each));
  const unlessRespelled = (other) => (state, hops) => (hops.length > 1 ? other : refusing("a")(state));

  test.each([
    ["is kept if the change goes", {}, 1, { b: "" }],
    ["is taken back if the refresh undoes it", { read: cloudHas({ a: "" }) }, 1, { a: "", b: "" }],
    ["is taken back if the refresh fails", { refresh: (hop) => (hop.repeats ? UNREADABLE : []) }, 1, { a: "", b: "" }],
    ["is taken back if the preview fails", { preview: unlessRespelled(failureOf(said("no"))) }, 1, { a: "", b: "" }],
    ["is not made with --no-repair", { repair: false }, 0, { a: "", b: "" }],
  ])("%s", (_, more, rounds, outputs) => {
    const result = rehearse({ resources, preview: refusing("a"), ...more });
    expect(summary(result)).toEqual([...Array(rounds).fill("respelling"), "previewed"]);
    expect(result.state.web.outputs).toEqual(outputs);
  });

  test("is followed by another for what it brings to light", () => {
    const preview = (state) => ("a" in state.web.outputs ? refusing("a", "c")(state) : refusing("b")(state));
    const result = rehearse({ resources: [widget("web", { outputs: { a: "", b: "", c: "" } })], preview });
    expect([summary(result), result.state.web.outputs]).toEqual([["respelling", "respelling", "previewed"], {}]);
  });
});
