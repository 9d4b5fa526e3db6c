import { expect, test } from "vitest";
import { nextTimes, windowEnd } from "../../src/fleet/config/times.js";

const times = { cron: "0 3 * * *", timeZone: "Europe/Paris", window: "2h" };

test("times follow the zone's clock through daylight saving", () => {
  const next = nextTimes(times, 2, Date.parse("2030-03-30T00:00Z"));

  expect(next).toEqual([new Date("2030-03-30T02:00Z"), new Date("2030-03-31T01:00Z")]);
});

test.each([
  ["01:59", "01:59"],
  ["02:00", "04:00"],
  ["03:59", "04:00"],
  ["04:01", "04:01"],
])("at %s UTC, the window ends at %s", (now, end) => {
  expect(windowEnd(times, Date.parse(`2030-01-10T${now}Z`))).toBe(Date.parse(`2030-01-10T${end}Z`));
});
