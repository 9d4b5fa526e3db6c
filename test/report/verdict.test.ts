import { expect, test } from "vitest";
import { type Report, reportOf } from "../../src/core/report.js";
import { verdictOf } from "../../src/report/verdict.js";

const restored = { differences: [], overwritten: [] };

test.each<[Partial<Report>, string]>([
  [{ restored }, "Everything is as it was."],
  [{}, "The run is undone."],
  [{ restored: { ...restored, differences: ["a.json"] } }, "The run is undone. Not as before the run: a.json."],
  [
    { restored, notices: [{ kind: "not-checked", message: "The packages." }] },
    "The run is undone. 1 thing could not be checked; see the notices.",
  ],
])("a failed run is said to be as it was only after a whole comparison (%#)", (findings, summary) => {
  const error = { code: "cancelled" as const, message: "Cancelled." };
  const report = reportOf([], { error, run: { id: "r1", directory: "/runs/r1" }, ...findings });

  expect(verdictOf(report, "upgrade").summary).toBe(summary);
});
