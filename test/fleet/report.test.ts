import { expect, test } from "vitest";
import { stackReport } from "../../src/core/report.js";
import { buildAgenda } from "../../src/fleet/agenda/build-agenda.js";
import { fleetReport } from "../../src/fleet/execution/fleet-report.js";
import { commandLines } from "../support/commands.js";
import { fileOf, GOAL, projectsOf } from "../support/fleet-facts.js";

function canaryReport(more) {
  const file = fileOf({ waves: [{ name: "canary", stacks: ["dev"] }, { name: "live" }] });
  const plan = buildAgenda(file, projectsOf({ "web/prod": [], "web/dev": [] }), GOAL);
  const [run] = plan.agenda.waves[0].runs;
  const results = [{ run, stacks: [stackReport("web", "dev", "upgraded")], notices: [], files: [], ...more }];
  const outcomes = new Map([["web:prod", { status: "awaiting-approval" }]]);
  return fleetReport({ file, commands: commandLines }, { ...plan, rollout: GOAL }, { outcomes, results });
}

test("stacks are listed by wave, and each that is behind its program is named once", () => {
  const notices = ["prod", "excluded"].map((name) => ({
    kind: "left-behind",
    stack: name,
    message: `${name} stays on acme 1.0.0.`,
  }));
  const report = canaryReport({ notices });

  expect(report.stacks.map(({ name, status }) => `${name} ${status}`)).toEqual([
    "dev upgraded",
    "prod awaiting-approval",
  ]);
  expect(report.notices.map(({ message }) => message)).toEqual([
    "web: excluded stays on acme 1.0.0.",
    expect.stringContaining("Do not run `pulumi up` on prod"),
  ]);
});

test("edits that git refused to commit fail the pass", () => {
  const uncommitted = { code: "command-failed", message: "A hook said no." };

  expect(canaryReport({ uncommitted })).toMatchObject({ status: "failed", error: uncommitted });
});
