import semver from "semver";
import { expect, test } from "vitest";
import { computePath } from "../../../src/core/path/compute-path.js";
import { learnedPlan } from "../../../src/core/repair/learned-plan.js";
import { MAX_STOPS_TRIED, stopsTried } from "../../../src/core/repair/stop-search.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { WEB } from "../gate/fixtures.js";
import { requestOf } from "../path/fixtures.js";
import { TARGET as goal, rehearse } from "./simulated-rehearsal.js";

const minors = (count) => Array.from({ length: count }, (_, index) => `1.${index + 1}.0`);

/** Rehearses a path on which `works` tells whether one hop succeeds. */
function explore(releases, works, hasPlugin = () => true) {
  const attempt = (hop, _state, from) => (works(from, hop.version) ? [] : [{ urn: WEB, message: "unreadable" }]);
  const { decision, tries } = rehearse({ refresh: attempt, world: { releases, hasPlugin } });
  return { hops: decision.kind === "previewed" ? decision.hops : undefined, tried: stopsTried(tries, goal.bump) };
}

/** Releases from `low` migrate the state, and those after `high` can read only migrated state. */
const window = (low, high) => (from, to) => semver.gte(from, low) || semver.lte(to, high);

test("a window of one minor is found anywhere among a hundred", () => {
  const releases = minors(100);
  for (const only of releases) {
    const path = explore(releases, window(only, only)).hops?.map(({ version }) => version);
    expect(path?.slice(-2)).toEqual([only, "2.0.0"]);
  }
});

test("two stones are found where one is not enough", () => {
  const works = (from, to) => window("1.2.0", "1.2.0")(from, to) && window("1.5.0", "1.5.0")(from, to);
  const path = explore(minors(7), works).hops.map(({ version }) => version);
  expect(path).toEqual(expect.arrayContaining(["1.2.0", "1.5.0"]));
});

test.each([
  ["no hop works", () => false],
  ["every hop works but the last", (_, to) => to !== "2.0.0"],
])("the search is bounded when %s", (_, works) => {
  const { hops, tried } = explore(minors(2000), works);
  expect(hops).toBeUndefined();
  expect(tried).toHaveLength(MAX_STOPS_TRIED);
});

test("the search ends when no plugin can be had, or no release lies between", () => {
  const never = () => false;
  expect(explore(minors(500), never, never)).toEqual({ tried: [] });
  expect(explore(["0.9.0", "1.0.0", "2.0.0", "2.1.0"], never)).toEqual({ tried: [] });
});

test("a minor's newest patch is tried, and an older one if that cannot be had", () => {
  const releases = ["1.1.0", "1.1.1", "1.1.2"];
  const works = window("1.1.0", "1.1.2");
  expect(explore(releases, works).tried).toEqual(["1.1.2"]);
  expect(explore(releases, works, (version) => version !== "1.1.2").tried).toEqual(["1.1.1"]);
});

test("a learned plan gives the path that was found", () => {
  const { hops } = explore(minors(20), window("1.3.0", "1.3.0"));
  const [plan] = parsePlans(learnedPlan(hops), "learned.yaml");
  const { stops } = computePath(requestOf("1.0.0", "2.0.0", { plan }));

  expect(stops.map(({ version }) => version)).toEqual(hops.map(({ version }) => version));
  expect(learnedPlan([goal])).toBeUndefined();
});
