import fc from "fast-check";
import { expect, test } from "vitest";
import { bisectable, bisectReleases, MAX_RELEASES_TRIED, outcomeOf } from "../../../src/core/repair/bisect.js";

const minors = (count) => Array.from({ length: count }, (_, minor) => `1.${minor}.0`);
const minorOf = (version) => Number(version.split(".")[1]);

test("it finds where a fault begins and a clean release after it, within its bound", async () => {
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: 199 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(cuts, async (numbers) => {
    const [first, target, fixed] = numbers.toSorted((a, b) => a - b);
    const rehearse = async (version) => (minorOf(version) >= first && minorOf(version) < fixed ? "shows" : "clean");

    const found = await bisectReleases({ provider: "acme", from: "1.0.0", to: `1.${target}.0` }, minors(200), rehearse);

    const before = first > 1 ? `1.${first - 1}.0` : undefined;
    expect(found).toMatchObject({ brings: `1.${first}.0`, before, exact: true });
    expect([await rehearse(found.after), await rehearse(found.lastSeen)]).toEqual(["clean", "shows"]);
    expect(found.tried.length).toBeLessThanOrEqual(MAX_RELEASES_TRIED);
  });
  await fc.assert(property, { seed: 15 });
});

test("a release that tells nothing is passed over, and is never called clean", async () => {
  const outcomes = { "1.1.0": "other", "1.2.0": "unknown", "1.3.0": "shows", "1.5.0": "unknown", "2.0.0": "clean" };
  const releases = [...minors(6), "2.0.0"];

  const found = await bisectReleases(
    { provider: "acme", from: "1.0.0", to: "1.4.0" },
    releases,
    async (each) => outcomes[each],
  );

  expect(found).toMatchObject({ brings: "1.3.0", before: undefined, after: undefined, exact: false });
});

test.each([
  ["rehearsed", [], "clean"],
  ["blocked", [{ kind: "replace", urn: "a", paths: ["size", "name"] }], "shows"],
  ["blocked", [{ kind: "replace", urn: "a", paths: ["name"] }], "other"],
  ["blocked", [{ kind: "error", urn: "b", paths: [] }], "unknown"],
  ["inconclusive", [{ kind: "replace", urn: "a", paths: ["size"] }], "unknown"],
])("a rehearsal that is %s with %j counts as %s", (status, anomalies, expected) => {
  expect(outcomeOf({ status, anomalies }, [{ kind: "replace", urn: "a", paths: ["size"] }])).toBe(expected);
});

const search = (from, to, faulty) =>
  bisectReleases({ provider: "acme", from, to }, minors(10), async (version) =>
    faulty.includes(minorOf(version)) ? "shows" : "clean",
  );

test("the newest release is tried first, and a fault that comes back is not joined to the first", async () => {
  const found = await search("1.0.0", "1.4.0", [4, 9]);
  expect(found).toMatchObject({ brings: "1.4.0", lastSeen: "1.4.0", before: "1.3.0", after: "1.5.0" });
  expect(found.tried[0]).toBe("1.9.0");
});

test("a search on a way back does not advise the version that the stack is on", async () => {
  const found = await search("1.9.0", "1.7.0", [7, 8]);
  expect(found).toMatchObject({ after: undefined, tried: ["1.8.0"] });
});

test.each([
  [{ kind: "replace", cause: "release" }, [], true],
  [{ kind: "vanished", cause: "release" }, [], true],
  [{ kind: "replace", cause: "program" }, [], false],
  [{ kind: "drift", cause: "cloud" }, [], false],
  [{ kind: "error", cause: "state", urn: "a" }, [{ kind: "source-edit" }], true],
  [{ kind: "error", cause: "state" }, [], false],
  [{ kind: "error", cause: "config", urn: "a" }, [], false],
  [{ kind: "error", cause: "program" }, [], true],
  [{ kind: "error", cause: "program" }, [{ kind: "source-edit" }], false],
])("another release could be without %j, beside the notices %j: %s", (anomaly, notices, expected) => {
  expect(bisectable({ anomalies: [anomaly], notices })).toEqual(expected ? [anomaly] : []);
});
