import { expect, test } from "vitest";
import { buildAgenda } from "../../src/fleet/agenda/build-agenda.js";
import { chooseRollout } from "../../src/fleet/agenda/choose-rollout.js";
import { newRollout } from "../../src/fleet/agenda/rollout.js";
import { fleetVerdict } from "../../src/report/fleet/fleet-verdict.js";
import { fileOf, fleetReportOf, GOAL, projectsOf, simulate, stackLine, use } from "../support/fleet-facts.js";

const WAVES = [{ name: "canary", stacks: ["dev"], soak: "1h" }, { name: "live" }];
const LATEST = [{ provider: "acme", to: "latest" }];
const programOn = (program: string) => ({ providers: [use("1.0.0", { program })] });
const proposing = (projects, more = {}) => simulate(projects, { waves: WAVES }, { goal: { proposes: true }, ...more });

test("a project is proposed whole and first, and a blocked proposal holds back no merged project", async () => {
  const stacks = { "new/dev": [], "new/prod": [], "merged/dev": ["new/dev"], "merged/prod": [] };
  const projects = projectsOf(stacks, { "merged/dev": programOn("2.0.0"), "merged/prod": programOn("2.0.0") });

  const { log } = await proposing(projects, { failing: { "new/dev": "blocked" } });

  expect(log).toEqual(["new/dev+new/prod", "merged/dev", "soak 3600", "merged/prod"]);
});

test("production does not go first because its proposal was merged first", async () => {
  const { outcomes } = await proposing(projectsOf({ "a/dev": [], "b/prod": [] }, { "b/prod": programOn("2.0.0") }));

  expect(outcomes["b/prod"]).toEqual({ status: "skipped", reason: expect.stringContaining("canary goes first") });
});

test("a project with a stack that cannot be read is not proposed", async () => {
  const unreadable = { error: { code: "secrets", message: "No key." } };

  const { log, statuses } = await proposing(projectsOf({ "a/dev": [], "a/prod": [] }, { "a/prod": unreadable }));

  expect([log, statuses]).toEqual([[], { "a/dev": "skipped", "a/prod": "failed" }]);
});

function chosen(upgrades, programs: string[], choice = {}) {
  const facts = Object.fromEntries(programs.map((program, index) => [`p${index}/dev`, programOn(program)]));
  const projects = projectsOf(Object.fromEntries(Object.keys(facts).map((label) => [label, []])), facts);
  const inventory = { projects, releases: new Map([["acme", { versions: ["2.0.0", "3.0.0"] }]]), notices: [] };
  const file = fileOf({ upgrades });
  const { rollout } = chooseRollout(file, inventory, { proposes: true, ...choice });
  const [{ runs }] = buildAgenda(file, projects, rollout).agenda.waves;
  return runs.map(({ project, stacks }) => `${project} ${stacks[0].targets.map(({ to }) => to)}`);
}

test("with no target, each state follows its own program", () => {
  expect(chosen([], ["1.0.0", "2.0.0", "3.0.0"])).toEqual(["p1 2.0.0", "p2 3.0.0"]);
});

test("a job moves an unmerged proposal on to a newer release, but first takes a merged one to its states", () => {
  const earlier = { ...newRollout(LATEST, GOAL.targets, 0), progress: "stuck", awaitingMerge: ["p0"] };

  expect(chosen(LATEST, ["1.0.0"], { earlier, scheduled: true })).toEqual(["p0 3.0.0"]);
  expect(chosen(LATEST, ["2.0.0"], { earlier, scheduled: true })).toEqual(["p0 2.0.0"]);
  // The runs folder is gone, and the rollout with it.
  expect(chosen(LATEST, ["2.0.0"], { scheduled: true })).toEqual(["p0 2.0.0"]);
});

test.each([
  ["skipped", { postponed: true }, true],
  ["skipped", {}, false],
  ["blocked", { unblocking: {} }, false],
  ["failed", {}, false],
  ["proposed", {}, false],
  ["awaiting-approval", { postponed: true, hold: { kind: "approval", wave: "live" } }, false],
])("a stack that is %s %j is promised that running again helps: %s", (status, more, isPromised) => {
  const { next = "" } = fleetVerdict(fleetReportOf([stackLine("a/dev", "live", status, more)]));

  expect(next.includes("Running again")).toBe(isPromised);
});
