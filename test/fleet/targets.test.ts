import { expect, test } from "vitest";
import { fleetTargets } from "../../src/fleet/agenda/fleet-targets.js";
import { projectsOf, use } from "../support/fleet-facts.js";

const DAY = 86_400_000;
const NOW = 100 * DAY;
const versions = ["1.5.0", "2.0.0", "2.1.0", "3.0.0-beta.1"];

function resolve(upgrade, { dates = undefined, blocked = [] } = {}) {
  const projects = projectsOf({ "a/dev": [], "b/dev": [] }, { "b/dev": { providers: [use("1.0.0", { blocked })] } });
  const inventory = { projects, releases: new Map([["acme", { versions, dates }]]), notices: [] };
  return fleetTargets([{ provider: "acme", ...upgrade }], inventory, NOW);
}

test.each([
  ["latest", "2.1.0"],
  ["1.x", "1.5.0"],
  ["v2.0.0", "2.0.0"],
])("%s is %s", (to, expected) => {
  expect(resolve({ to })).toEqual({ targets: [{ provider: "acme", to: expected }], notices: [] });
});

test("a release that is blocked for one stack is passed over for all", () => {
  expect(resolve({ to: "latest" }, { blocked: [{ versions: "2.1.0" }] }).targets[0].to).toBe("2.0.0");
});

test("a release that is too young, or of unknown age, is passed over with a notice", () => {
  const dates = { "1.5.0": NOW - 7 * DAY, "2.1.0": NOW - 6 * DAY };
  const notices = [{ message: expect.stringContaining("2.1.0 is passed over") }];

  expect(resolve({ to: "latest", minimumReleaseAge: "7d" }, { dates })).toMatchObject({
    targets: [{ to: "1.5.0" }],
    notices,
  });
  expect(resolve({ to: "2.1.0", minimumReleaseAge: "7d" }, { dates })).toMatchObject({ targets: [], notices });
});

test.each([
  [{ to: "latest", minimumReleaseAge: "7d" }, "age of the releases of acme is unknown"],
  [{ to: "9" }, "No usable release"],
  [{ provider: "acne", to: "latest" }, "No stack of the fleet uses acne"],
])("%j is refused", (upgrade, message) => {
  expect(() => resolve(upgrade)).toThrow(message);
});
