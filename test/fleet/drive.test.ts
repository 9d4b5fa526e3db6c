import fc from "fast-check";
import { expect, test } from "vitest";
import { withHoldDescribed } from "../../src/fleet/execution/holds.js";
import { commandLines } from "../support/commands.js";
import { GOAL, projectsOf, simulate, use } from "../support/fleet-facts.js";

const waves = (canary = {}, live = {}) => ({
  waves: [
    { name: "canary", stacks: ["dev"], ...canary },
    { name: "live", ...live },
  ],
});
const upgradedAt = (finishedAt, name = "dev") => ({
  id: "r1",
  outcome: "upgraded",
  ...GOAL,
  finishedAt,
  stacks: [{ name }],
});
const unreadable = { error: { code: "secrets", message: "No key." } };

test("waves go in order, references order a wave, and a project's stacks in a wave are one run", async () => {
  const fleet = {
    "app/prod": ["net/prod"],
    "app/qa": ["app/prod"],
    "app/dev": ["net/dev", "net/prod"],
    "net/prod": [],
    "net/dev": [],
  };

  expect((await simulate(projectsOf(fleet), waves())).log).toEqual([
    "net/dev",
    "app/dev",
    "net/prod",
    "app/prod+app/qa",
  ]);
});

test("concurrency is kept, and projects that share a lockfile take turns", async () => {
  const fleet = { "a/dev": [], "b/dev": [], "c/dev": [], "d/dev": [] };
  const shared = Object.fromEntries(["a", "b", "c", "d"].map((name) => [name, { workspace: "." }]));

  expect((await simulate(projectsOf(fleet), { concurrency: 3 })).mostAtOnce).toBe(3);
  expect(await simulate(projectsOf(fleet, shared), { concurrency: 3 })).toMatchObject({
    mostAtOnce: 1,
    log: { length: 4 },
  });
});

test("stacks with different environments are separate runs, one after the other", async () => {
  const environment = [{ stacks: ["prod"], variables: { KEY: { env: "PROD_KEY" } } }];
  const { log, mostAtOnce } = await simulate(projectsOf({ "a/dev": [], "a/prod": [], "a/qa": [] }), { environment });

  expect([log, mostAtOnce]).toEqual([["a/dev+a/qa", "a/prod"], 1]);
});

test("a failure skips its dependants by name, and the later waves of its project", async () => {
  const fleet = {
    "net/dev": [],
    "net/prod": [],
    "app/dev": ["net/dev"],
    "web/dev": ["app/dev"],
    "ops/dev": [],
    "ops/prod": [],
  };
  const { outcomes, log } = await simulate(
    projectsOf(fleet),
    { ...waves(), failureBudget: 1 },
    { failing: { "net/dev": "blocked" } },
  );

  expect(log).toEqual(["net/dev", "ops/dev", "ops/prod"]);
  for (const label of ["app/dev", "web/dev", "net/prod"])
    expect(outcomes[label]).toEqual({ status: "skipped", reason: expect.stringContaining("net/dev") });
});

test("a stack goes on although another of its project is skipped for a reference", async () => {
  const fleet = projectsOf({ "net/a": [], "app/a": ["net/a"], "app/b": [] });

  expect((await simulate(fleet, { failureBudget: 1 }, { failing: { "net/a": "failed" } })).log).toEqual([
    "net/a",
    "app/b",
  ]);
});

test.each([
  [0, "blocked", 1, "budget of 0"],
  [1, "inconclusive", 2, "budget of 1"],
  [9, "rollback-failed", 1, "rollback of a failed"],
])("with a budget of %i, runs that end %s stop new work after %i", async (failureBudget, status, started, reason) => {
  const failing = { "a/dev": status, "b/dev": status };
  const fleet = projectsOf({ "a/dev": [], "b/dev": [], "c/dev": [] });
  const { log, outcomes } = await simulate(fleet, { concurrency: 1, failureBudget }, { failing });

  expect(log).toHaveLength(started);
  expect(outcomes["c/dev"]).toEqual({ status: "skipped", reason: expect.stringContaining(reason) });
});

test("a cycle is reported, and holds back only what depends on it", async () => {
  const fleet = {
    "a/dev": ["b/dev"],
    "b/dev": ["a/dev"],
    "c/dev": ["a/dev"],
    "self/dev": ["self/dev", "elsewhere/dev"],
  };
  const { statuses, outcomes } = await simulate(projectsOf(fleet));

  expect(statuses).toEqual({ "a/dev": "failed", "b/dev": "failed", "c/dev": "skipped", "self/dev": "upgraded" });
  expect(outcomes["b/dev"].reason).toContain("cycle of stack references joins a/dev, b/dev");
});

test("projects that reference each other with no cycle of stacks go stack by stack", async () => {
  const { log, notices } = await simulate(projectsOf({ "a/x": ["b/x"], "a/y": [], "b/x": ["a/y"] }));

  expect(log).toEqual(["a/y", "b/x", "a/x"]);
  expect(notices).toMatchObject([{ message: expect.stringContaining("both ways among a, b") }]);
});

test("an unreadable project stops nothing, but an unreadable canary keeps later waves from starting", async () => {
  const fleet = { "a/dev": [], "b/dev": [], "b/prod": [] };

  expect((await simulate(projectsOf(fleet, { a: unreadable }), waves())).statuses).toEqual({
    "a/*": "failed",
    "b/dev": "upgraded",
    "b/prod": "upgraded",
  });
  expect((await simulate(projectsOf(fleet, { "a/dev": unreadable }), waves())).statuses).toEqual({
    "a/dev": "failed",
    "b/dev": "upgraded",
    "b/prod": "skipped",
  });
});

test("the soak comes before the approval, and a wave with nothing to do asks for none", async () => {
  const settings = waves({ soak: "1h" }, { approval: true });
  const fleet = { "a/dev": [], "a/prod": [] };
  const current = { providers: [use("2.0.0")] };

  expect((await simulate(projectsOf(fleet), settings)).log).toEqual(["a/dev", "soak 3600", "approve live", "a/prod"]);
  expect((await simulate(projectsOf(fleet, { "a/prod": current }), settings)).log).toEqual(["a/dev"]);
  expect((await simulate(projectsOf(fleet, { "a/dev": current }), settings)).log).toEqual(["approve live", "a/prod"]);
});

test("a later pass waits for what is left of the soak, even in a new rollout", async () => {
  const run = { ...upgradedAt("2029-12-31T23:15:00.000Z"), startedAt: "2029-12-31T23:14:00.000Z" };
  const fleet = projectsOf(
    { "a/dev": [], "a/prod": [] },
    { a: { runs: [run] }, "a/dev": { providers: [use("2.0.0")] } },
  );

  expect((await simulate(fleet, waves({ soak: "1h" }))).log).toEqual(["soak 900", "a/prod"]);
});

test.each([
  [
    "no approval",
    waves({}, { approval: true }),
    { waitOut: async () => false },
    "awaiting-approval",
    "fleet approve live",
  ],
  ["a closed window", waves(), { deadline: 500 }, "skipped", "window is closed"],
  [
    "a soak that outlasts the window",
    waves({ soak: "1h" }),
    { deadline: 60_000 },
    "skipped",
    "ends at 2030-01-01T01:00:01",
  ],
])("%s postpones the rest", async (_, settings, runner, status, reason) => {
  const { log, outcomes } = await simulate(projectsOf({ "a/dev": [], "a/prod": [] }), settings, runner);

  expect(log).toEqual(["a/dev"]);
  expect(withHoldDescribed(outcomes["a/prod"], commandLines)).toMatchObject({
    status,
    reason: expect.stringContaining(reason),
    postponed: true,
  });
});

test("once stopped, nothing starts", async () => {
  expect(await simulate(projectsOf({ "a/dev": [] }), {}, { isStopped: () => true })).toMatchObject({
    log: [],
    statuses: { "a/dev": "skipped" },
  });
});

test("a chain of references can be far longer than the call stack is deep", async () => {
  const chain = Array.from({ length: 12_000 }, (_, index) => [`p${index}/dev`, [`p${index + 1}/dev`]]);
  const { log } = await simulate(projectsOf(Object.fromEntries(chain)));

  expect([log.length, log[0], log.at(-1)]).toEqual([12_000, "p11999/dev", "p0/dev"]);
});

test("in any fleet, each stack gets one status, and runs only after the stacks that it references succeeded", async () => {
  const label = fc.tuple(fc.constantFrom(..."abcd"), fc.constantFrom(..."xyz")).map((parts) => parts.join("/"));
  const fleets = fc.dictionary(label, fc.array(label, { maxLength: 2 }));
  const more = { a: { workspace: "." }, b: { workspace: "." } };
  await fc.assert(
    fc.asyncProperty(fleets, label, fc.integer({ min: 1, max: 4 }), async (fleet, poisoned, concurrency) => {
      const settings = { concurrency, failureBudget: 9 };
      const { log, statuses } = await simulate(projectsOf(fleet, more), settings, {
        failing: { [poisoned]: "blocked" },
      });
      const started = log.flatMap((run) => run.split("+"));

      expect(Object.keys(statuses).sort()).toEqual(Object.keys(fleet).sort());
      expect(new Set(started).size).toBe(started.length);
      for (const stack of started) {
        for (const reference of fleet[stack].filter((each) => each in fleet)) {
          expect(started.slice(0, started.indexOf(stack) + 1)).toContain(reference);
          if (statuses[stack] === "upgraded") expect(statuses[reference]).toBe("upgraded");
        }
      }
    }),
  );
});

test("a reference into one organization says nothing of a namesake in the default one", async () => {
  const logWith = async (fullName) => {
    const more = { "app/dev": { references: ["corp/net/dev"] }, "net/dev": { fullName } };
    return (await simulate(projectsOf({ "app/dev": [], "net/dev": [] }, more), { concurrency: 1 })).log;
  };

  expect(await logWith("corp/net/dev")).toEqual(["net/dev", "app/dev"]);
  expect(await logWith("me/net/dev")).toEqual(["app/dev", "net/dev"]);
});
