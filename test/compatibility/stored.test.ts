import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { history } from "../../src/actions/history.js";
import { parsePlans } from "../../src/core/rules/plan.js";
import { RolloutStore } from "../../src/fleet/agenda/rollout.js";
import { openFleet } from "../../src/fleet/config/open-fleet.js";
import { folderWith } from "../support/program.js";

/** Users keep such files, so these must never be changed to pass. The run's is of one that was killed. */
const read = (name: string) => readFileSync(new URL(`format-1/${name}`, import.meta.url), "utf8");
const stored = JSON.parse(read("run.json"));

const historyOf = (record: object | string) =>
  history({
    cwd: folderWith({ "Pulumi.yaml": "name: fixture\nruntime: nodejs\n", ".upgrade-stack/a/run.json": record }),
  });

test("a stored record of format 1 opens", async () => {
  expect(await historyOf(stored)).toMatchObject([
    {
      id: stored.id,
      outcome: "unfinished",
      targets: [{ provider: "acme", to: "2.0.0" }],
      stacks: [{ name: "dev", from: { acme: "1.0.0" } }],
    },
  ]);
});

test.each([
  [{ ...stored, formatVersion: 2 }, "written by a later upgrade-stack"],
  ['{ "formatVersion": 1, "id', "not a valid run record"],
])("a record that cannot be read is never passed over (%#)", async (record, message) => {
  await expect(historyOf(record)).rejects.toThrow(`run.json: ${message}`);
});

test("a plan of format 1 opens whole", () => {
  expect(parsePlans(read("plan.yaml"), "plan.yaml")).toMatchObject([parse(read("plan.yaml"))]);
});

test("a fleet file of format 1 opens whole, and so does its rollout", async () => {
  const cwd = folderWith({
    "fleet.yaml": read("fleet.yaml"),
    ".upgrade-stack/fleet-shop/rollout.json": read("rollout.json"),
    ".upgrade-stack/fleet-shop/approvals.json": read("approvals.json"),
  });

  const fleet = await openFleet({ cwd });
  const store = new RolloutStore(fleet);
  const rollout = await store.unfinished();

  expect(fleet.file).toMatchObject(parse(read("fleet.yaml")));
  expect(rollout).toMatchObject(JSON.parse(read("rollout.json")));
  expect(await store.approvedWaves(rollout)).toEqual(["live"]);
});
