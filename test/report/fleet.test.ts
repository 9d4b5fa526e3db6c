import picocolors from "picocolors";
import { expect, test } from "vitest";
import { ProgressTable } from "../../src/report/fleet/fleet-progress.js";
import { renderFleetReport } from "../../src/report/fleet/fleet-terminal.js";
import { webhookMessage } from "../../src/report/fleet/webhook-message.js";
import { groupAnomalies } from "../../src/report/outline/anomaly-entries.js";
import { fleetReportOf, replacement, stackLine } from "../support/fleet-facts.js";

const plain = picocolors.createColors(false);
const report = fleetReportOf([
  stackLine("data/prod", "live", "blocked", { anomalies: [replacement("prod"), replacement("prod", "replica")] }),
  stackLine("data/qa", "live", "blocked", {
    anomalies: [replacement("qa"), { ...replacement("qa"), paths: ["zone"] }],
  }),
  stackLine("<!channel>\u001b[2J/dev", "canary", "failed", { reason: "It said \u001b[31mno." }),
  stackLine("net/dev", "canary", "upgraded"),
]);

test("the same change to the same type is one anomaly, whatever the stack or resource", () => {
  const groups = groupAnomalies(report).map(({ anomaly, stacks }) => [anomaly.paths, stacks.map(({ name }) => name)]);

  expect(groups).toEqual([
    [["size"], ["prod", "qa"]],
    [["zone"], ["qa"]],
  ]);
});

test("the terminal report lists each stack, and names cannot drive the terminal", () => {
  const lines = renderFleetReport(report, plain);

  expect(lines[4].split(/ {2,}/)).toEqual(["canary", "net/dev", "acme 1.0.0 → 2.0.0", "upgraded"]);
  expect(lines).toContain("blocked: 4 stacks: 1 failed, 2 blocked, 1 upgraded.");
  expect(lines.join("\n")).not.toContain("\u001b");
});

test("the webhook's message mentions nobody, and leaves out what providers said", () => {
  const { text } = webhookMessage(report);

  expect(text).toContain("• &lt;!channel&gt;");
  expect(text).not.toMatch(/<|It said/);
});

test("a live table that is too long for the terminal shows the stacks at work and those that failed", () => {
  const progress = new ProgressTable();
  progress.update({ type: "listed", entries: report.stacks });
  progress.update({ type: "settled", id: "data:qa", outcome: { status: "blocked" } });
  progress.update({ type: "working", id: "net:dev", label: "Refresh on acme 2.0.0" });

  expect(progress.render({ rows: 6, columns: 30 }, plain)).toEqual([
    "WAVE    STACK    STATUS",
    "canary  net/dev  Refresh on ac",
    "live    data/qa  blocked",
    "1 of 4 settled",
  ]);
});
