import fc from "fast-check";
import { expect, test } from "vitest";
import { bisectReleases, MAX_RELEASES_TRIED, outcomeOf } from "../../../src/core/repair/bisect.js";

const minors = (count) => Array.from({ length: count }, (_, minor) => `1.${minor}.0`);
const minorOf = (version) => Number(version.split(".")[1]);

test("it finds where a fault begins and a clean release after it, within its bound", async () => {
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: 199 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(cuts, async (numbers) => {
    const [first, target, fixed] = numbers.toSorted((a, b) => a - b);
    const rehearse = async (version) => (minorOf(version) >= first && minorOf(version) < fixed ? "shows" : "clean");

    const found = await bisectReleases({ provider: "acme", from: "1.0.0", to: `1.${target}.0` }, minors(200), rehearse);

    expect(found).toMatchObject({ brings: `1.${first}.0`, before: `1.${first - 1}.0`, exact: true });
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

  expect(found).toMatchObject({ brings: "1.3.0", before: "1.0.0", after: undefined, exact: false });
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
