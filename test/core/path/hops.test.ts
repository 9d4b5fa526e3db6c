import { expect, test } from "vitest";
import { hazardsOf } from "../../../src/core/path/hazards.js";
import { findPath, forecast, prepareHop } from "../../../src/core/path/hops.js";
import { useOf } from "../../../src/core/state/providers.js";
import { provider, stateOf, WIDGET, widget } from "../patch/fixtures.js";
import { bumpOf, requestOf, rulesOf } from "./fixtures.js";

const removal = (at, rest) => ({ at, types: [WIDGET], operations: [{ remove: { path: "old" } }], ...rest });
const DETECT = { detect: { path: "old", is: "present" } };

function stackOn(...versions) {
  const homes = versions.map((version) => provider(version));
  return stateOf(...homes, ...homes.map((home, index) => widget(`w${index}`, { outputs: { old: 1 } }, home)));
}

const hopsOf = (versions, to, rest) => findPath(stackOn(...versions), bumpOf(), requestOf(versions, to, rest)).hops;

test.each([
  ["1.0.0", removal("2.0.0"), ["1.0.0 → 2.5.0, 1", "2.5.0 → 3.0.0, 0"]],
  ["1.0.0", removal("2.6.0"), ["1.0.0 → 2.5.0, 0", "2.5.0 → 3.0.0, 1"]],
  ["1.0.0", removal("3.0.1"), ["1.0.0 → 2.5.0, 0", "2.5.0 → 3.0.0, 0"]],
  ["2.5.0", removal("2.0.0"), ["2.5.0 → 3.0.0, 0"]],
  ["2.5.0", removal("2.0.0", DETECT), ["2.5.0 → 3.0.0, 1"]],
  ["3.0.0", removal("2.0.0"), []],
  ["3.0.0", removal("2.0.0", DETECT), ["3.0.0 → 3.0.0, 1"]],
])("from %s, a patch falls due once, at the right hop (%#)", (start, patch, expected) => {
  const path = hopsOf([start], "3.0.0", { releases: ["2.5.0"], plan: { patches: [patch] } });
  const { hops } = forecast(stackOn(start), [{ hops: path }]);
  expect(hops.map(({ from, version, patches }) => `${from} → ${version}, ${patches.length}`)).toEqual(expected);
});

test("a provider that is past a stop waits there for the target", () => {
  const versions = ["1.0.0", "2.8.0"];
  const hops = hopsOf(versions, "3.0.0", { releases: ["2.5.0"] });
  expect(hops.map((hop) => useOf(prepareHop(stackOn(...versions), hop).state, "acme").versions)).toEqual([
    ["2.5.0", "2.8.0"],
    ["3.0.0"],
  ]);
});

test.each([
  [["2.0.0"], "2.0.0", {}, []],
  [["2.0.0"], "2.5.0", {}, []],
  [["2.0.0"], undefined, {}, []],
  [["1.0.0", "2.0.0"], "2.0.0", {}, ["part of the state on 1.0.0"]],
  [["1.0.0", "2.0.0"], "1.0.0", {}, ["part of the state on 2.0.0"]],
  [["2.0.0", "2.5.0"], "2.5.0", {}, ["part of the state on 2.0.0"]],
  [["1.0.0"], "2.0.0", {}, ["another major"]],
  [["2.0.0"], "1.0.0", {}, ["another major"]],
  [["2.0.0"], "2.5.0", { patches: [removal("2.2.0")] }, ["is due"]],
  [["2.5.0"], "2.5.0", { patches: [removal("2.2.0", DETECT)] }, ["is due"]],
  [["2.5.0"], "2.0.0", { patches: [removal("2.2.0")] }, ["is past the patch"]],
  [["2.5.0"], "2.0.0", { patches: [removal("2.2.0", { types: ["acme:index:Other"] })] }, []],
  [["2.0.0"], undefined, { blocked: [{ versions: "2.0.0" }] }, ["2.0.0 is a blocked"]],
  [["2.0.0"], "2.5.0", { blocked: [{ versions: "2.5.0" }] }, ["2.5.0 is a blocked"]],
])("the hazards of state on %j and a program on %s (%#)", (inState, inProgram, plan, expected) => {
  const hazards = hazardsOf(stackOn(...inState), { provider: "acme", inState, inProgram, rules: rulesOf(plan) });
  expect(hazards).toEqual(expected.map((words) => expect.stringContaining(words)));
});

test("an unused provider of an earlier major is a hazard only where a failed up leaves it, at the end", () => {
  const [old, current] = [provider("1.0.0"), provider("2.0.0")];
  const web = widget("web", {}, current);
  const inUse = { provider: "acme", inState: ["2.0.0"], inProgram: "2.0.0", rules: rulesOf() };

  expect(hazardsOf(stateOf(current, web, old), inUse)).toEqual([expect.stringContaining("a provider of 1.0.0")]);
  expect(hazardsOf(stateOf(old, current, web), inUse)).toEqual([]);
});

test.each([
  ["asks for the old version", "1.0.0", 0],
  ["asks for its own version", "2.0.0", 1],
])("a resource on an older major for which the program %s (%#)", (_, version, count) => {
  const inState = ["1.0.0", "2.0.0"];
  const inUse = { provider: "acme", inState, inProgram: "2.0.0", rules: rulesOf() };
  expect(hazardsOf(stackOn(...inState), { ...inUse, asked: new Map([[widget("w0").urn, version]]) })).toHaveLength(
    count,
  );
});
