import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { history } from "../../src/upgrade/history.js";
import { folderWith } from "../support/program.js";

/** Written by a real run that was killed. Users keep such files, so this one must never be changed to pass. */
const stored = JSON.parse(readFileSync(new URL("fixtures/run-format-1.json", import.meta.url), "utf8"));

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
