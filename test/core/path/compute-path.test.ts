import fc from "fast-check";
import semver from "semver";
import { expect, test } from "vitest";
import { computePath } from "../../../src/core/path/compute-path.js";
import { newestIn, parseVersionRequest } from "../../../src/core/path/requests.js";
import { SEEDED } from "../state/arbitraries.js";
import { requestOf, rulesOf } from "./fixtures.js";

const releases = ["1.5.0", "2.0.0", "2.9.0", "2.10.0", "2.11.0-rc.1", "3.0.0", "3.2.0", "4.0.0"];
const pathOf = (from, to, rest) => computePath(requestOf(from, to, { releases, ...rest }));
const stop = (version, required = false) => ({ plan: { stops: [{ version, required }] } });
const block = (versions, rest) => ({ plan: { blocked: [{ versions, ...rest }] } });

test.each([
  ["already there", "2.0.0", "2.0.0", {}, []],
  ["the next major", "1.0.0", "2.9.0", {}, ["2.9.0"]],
  ["the newest stable release of each major between", "1.0.0", "4.0.0", {}, ["2.10.0", "3.2.0", "4.0.0"]],
  ["the plan's stop in place of the newest", "1.0.0", "3.0.0", stop("2.0.0"), ["2.0.0", "3.0.0"]],
  ["no optional stop in the first major", "1.0.0", "2.0.0", stop("1.5.0"), ["2.0.0"]],
  ["no optional stop in the last major", "1.0.0", "2.9.0", stop("2.0.0"), ["2.9.0"]],
  ["a required stop in the first major", "1.0.0", "2.0.0", stop("1.5.0", true), ["1.5.0", "2.0.0"]],
  ["a required stop in the last major", "1.0.0", "2.9.0", stop("2.0.0", true), ["2.0.0", "2.9.0"]],
  ["no required stop that is behind", "1.5.0", "2.0.0", stop("1.5.0", true), ["2.0.0"]],
  ["around a blocked release", "1.0.0", "3.0.0", block("2.10.0"), ["2.9.0", "3.0.0"]],
  ["--via, in order and once", "1.0.0", "3.0.0", { via: ["2.10.0", "1.5.0"] }, ["1.5.0", "2.10.0", "3.0.0"]],
  ["from the oldest of two versions", ["1.0.0", "3.0.0"], "3.0.0", {}, ["2.10.0", "3.0.0"]],
  ["back within a major", "2.10.0", "2.9.0", { allowDowngrade: true }, ["2.9.0"]],
])("a path goes %s", (_, from, to, rest, expected) => {
  expect(pathOf(from, to, rest).stops.map(({ version }) => version)).toEqual(expected);
});

test("a major with no known release is passed over, with a notice", () => {
  expect(pathOf("1.0.0", "3.0.0", { releases: [] })).toMatchObject({
    stops: [{ version: "3.0.0" }],
    notices: [{ kind: "path", message: expect.stringContaining("acme 2.x") }],
  });
});

test.each([
  ["2.10.0", "2.9.0", false, "--allow-downgrade"],
  [["1.0.0", "2.10.0"], "2.9.0", false, "--allow-downgrade"],
  ["3.0.0", "2.9.0", false, "--allow-downgrade"],
])("going from %s back to %s is refused", (from, to, allowDowngrade, hint) => {
  expect(() => pathOf(from, to, { allowDowngrade })).toThrow(
    expect.objectContaining({ code: "usage", hint: expect.stringContaining(hint) }),
  );
});

test("with --allow-downgrade, an earlier major is one hop away", () => {
  expect(pathOf("3.0.0", "1.0.0", { allowDowngrade: true }).stops).toMatchObject([{ version: "1.0.0" }]);
});

test("a release that two rules block gives an anomaly for each", () => {
  const plan = { blocked: [{ versions: "2.9.0" }, { versions: "2.9.x", use: "3.0.0" }] };
  const hints = pathOf("1.0.0", "2.9.0", { plan }).anomalies.map(({ hint }) => hint);
  expect(hints).toEqual(["Use 2.10.0 instead.", "Use 3.0.0 instead."]);
});

test("an absurd target is refused", () => {
  expect(() => pathOf("1.0.0", "20240101.0.0")).toThrow("more than 100 majors");
});

test.each([
  ["2.9.0", block("2.9.0", { use: "3.0.0" }), "Use 3.0.0 instead."],
  ["2.9.0", block("2.9.0"), "Use 2.10.0 instead."],
  ["2.9.0", block("2.9.0", { use: "0.9.0" }), "Stay on 1.0.0, or use 2.10.0 instead."],
  ["2.9.0", block(">=2.9.0", { use: "1.0.0" }), "Stay on 1.0.0 for now."],
  ["2.9.0", block(">=2.9.0"), "Choose a release outside >=2.9.0."],
  ["3.0.0", { ...block("2.9.0"), via: ["2.9.0"] }, "Use 2.10.0 instead."],
])("a blocked release on the way to %s is refused (%#)", (to, rest, hint) => {
  expect(pathOf("1.0.0", to, rest)).toMatchObject({
    stops: [],
    anomalies: [{ kind: "blocked-release", hop: "2.9.0", hint }],
  });
});

test.each([
  [{ advisories: [{ at: "2.0.0" }] }, ["advisories-0"]],
  [{ advisories: [{ at: "1.0.0" }, { at: "2.0.1" }] }, []],
  [{ advisories: [{ versions: "3.x" }, { versions: "2.x" }] }, ["advisories-1"]],
  [{ blocked: [{ versions: "1.x" }] }, ["blocked-0"]],
])("from 1.0.0 to 2.0.0, %j advises %j", (plan, ids) => {
  expect(pathOf("1.0.0", "2.0.0", { plan }).advisories.map(({ id }) => id)).toEqual(ids);
});

test.each([
  ["2.9.0", "2.9.0"],
  [" v2.9.0", "2.9.0"],
  ["2.11.0-rc.1", "2.11.0-rc.1"],
  ["2", "2.10.0"],
  ["2.x", "2.10.0"],
  ["2.10", "2.10.0"],
  ["2.1", undefined],
  ["latest", "3.2.0"],
])("--to %j is %s", (given, expected) => {
  const { exact, range } = parseVersionRequest(given);
  expect(exact ?? newestIn(range, releases, rulesOf(block("4.x").plan))).toBe(expected);
});

test.each(["", " ", "newest", "2.9.0.1", "2,9"])("--to %j is refused", (given) => {
  expect(() => parseVersionRequest(given)).toThrow("is not a version");
});

const version = fc
  .tuple(fc.nat(5), fc.constantFrom(0, 2, 10), fc.constantFrom("0", "1", "0-rc.1"))
  .map((parts) => parts.join("."));
const some = (item, maxLength) => fc.array(item, { maxLength });
const span = fc.tuple(version, version).map((pair) => semver.sort(pair));

const surroundings = fc.record({
  via: some(version, 2),
  releases: some(version, 12),
  plan: fc.record({
    stops: some(fc.record({ version, required: fc.boolean() }), 4),
    blocked: some(
      span.map(([low, high]) => ({ versions: `>=${low} <=${high}` })),
      2,
    ),
  }),
});

test("any path is increasing, ends on the target, avoids blocked releases and leaves out no major silently", () => {
  fc.assert(
    fc.property(span, surroundings, ([from, to], rest) => {
      fc.pre(from !== to);
      const isBlocked = (each) =>
        rest.plan.blocked.some(({ versions }) => semver.satisfies(each, versions, { includePrerelease: true }));
      const asked = [to, ...rest.via.filter((each) => semver.lt(from, each) && semver.lt(each, to))];
      const { stops, anomalies, notices } = pathOf(from, to, rest);
      const path = stops.map((each) => each.version);

      expect(anomalies.length > 0).toBe(asked.some(isBlocked));
      expect(path.filter(isBlocked)).toEqual([]);
      expect(path.at(-1)).toBe(anomalies.length > 0 ? undefined : to);
      if (anomalies.length > 0) return;
      expect(path.filter((each, index) => !semver.gt(each, path[index - 1] ?? from))).toEqual([]);
      expect(path).toEqual(expect.arrayContaining(asked));
      for (let major = semver.major(from) + 1; major < semver.major(to); major++) {
        const isVisited = path.some((each) => semver.major(each) === major);
        expect(notices.some(({ message }) => message.includes(` ${major}.x`))).toBe(!isVisited);
      }
    }),
    { ...SEEDED, numRuns: 500 },
  );
});
