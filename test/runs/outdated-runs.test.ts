import { expect, test } from "vitest";
import { fingerprint } from "../../src/core/state/compare-states.js";
import { outdatedRuns } from "../../src/runs/outdated-runs.js";

const stateOf = (id: string) => ({ deployment: { resources: [{ urn: "web", type: "acme:index:Widget", id }] } });

/** `stacks` has the state that the run left in each stack. */
function run(id: string, stacks: Record<string, string>, outcome = "upgraded") {
  const records = Object.entries(stacks).map(([name, left]) => ({
    name,
    written: true,
    after: fingerprint(stateOf(left), id),
  }));
  return { record: { id, salt: id, outcome, stacks: records } };
}

test.each([
  ["its stack is as it left it", [run("1", { dev: "now" })], []],
  ["its stack was deployed since", [run("1", { dev: "old" })], ["1"]],
  ["the latest run has not read its stack", [run("1", { prod: "old" })], []],
  ["a later run can be undone first", [run("2", { dev: "now" }), run("1", { dev: "old" })], []],
  ["a later run cannot be undone", [run("2", { dev: "old" }), run("1", { dev: "older" })], ["2", "1"]],
  ["that run has another stack too", [run("2", { dev: "old", prod: "old" }), run("1", { prod: "older" })], ["2", "1"]],
  ["a later run was undone", [run("2", { dev: "old" }, "rolled-back"), run("1", { dev: "now" })], []],
  ["it was abandoned before a deployment", [run("1", { dev: "old" }, "abandoned")], ["1"]],
  ["it has not finished", [run("1", { dev: "old" }, "unfinished")], []],
])("which runs are outdated if %s", (_, newestFirst, expected) => {
  const outdated = outdatedRuns(newestFirst, new Map([["dev", stateOf("now")]]));

  expect(outdated.map(({ record }) => record.id)).toEqual(expected);
});
