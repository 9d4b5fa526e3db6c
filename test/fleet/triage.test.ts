import { expect, test } from "vitest";
import { triage } from "../../src/fleet/agenda/triage.js";
import { GOAL, projectsOf, use } from "../support/fleet-facts.js";

const run = (outcome) => ({ id: "r1", outcome, ...GOAL, stacks: [{ name: "dev" }] });

test.each([
  ["behind", [use()], [], "due"],
  ["behind a bumped program", [use("1.0.0", { program: "2.0.0" })], [], "due"],
  ["ahead of its program", [use("2.0.0", { program: "1.0.0" })], [], "due"],
  ["on the target with a patch due", [use("2.0.0", { hazards: ["The patch is due."] })], [], "due"],
  ["on the target through a run that was cut off", [use("2.0.0")], [run("unfinished")], "due"],
  ["put back since its upgrade", [use()], [run("upgraded")], "due"],
  ["upgraded by an earlier pass", [use("2.0.0")], [run("upgraded")], "upgraded"],
  ["on the target", [use("2.0.0")], [], "up-to-date"],
  ["past the target", [use("3.0.0")], [], "up-to-date"],
  ["on other providers only", [use("1.0.0", { provider: "other" })], [], "up-to-date"],
  ["under a program that would be downgraded", [use("1.0.0", { program: "3.0.0" })], [], "skipped"],
])("a stack that is %s", (_, providers, runs, expected) => {
  const [project] = projectsOf({ "a/dev": [] }, { a: { runs }, "a/dev": { providers } });

  expect(triage(GOAL, project, project.stacks[0]).outcome?.status ?? "due").toBe(expected);
});
