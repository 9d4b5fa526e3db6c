import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { history } from "../../src/actions/history.js";
import { rollback } from "../../src/actions/rollback.js";
import { folderWith } from "../support/program.js";

const stored = JSON.parse(readFileSync(new URL("../compatibility/format-1/run.json", import.meta.url), "utf8"));
const RUN = ".upgrade-stack/20300101-000000-abcd";
const projectWith = (files, name = "fixture") =>
  folderWith({ "Pulumi.yaml": `name: ${name}\nruntime: yaml\n`, ...files });

test("backups without their record are never taken for no run", async () => {
  const { status, error } = await rollback({ cwd: projectWith({ [`${RUN}/state-1-dev.json`]: "{}" }) });

  expect([status, error]).toMatchObject(["failed", { message: expect.stringContaining("its run.json is missing") }]);
});

test("nor is a link to an unfinished run whose folder is gone", async () => {
  const cwd = projectWith({ ".upgrade-stack/.gitignore": "*" });
  symlinkSync(join(cwd, "elsewhere"), join(cwd, RUN));

  await expect(history({ cwd })).rejects.toThrow("leads to an unfinished run");
});

test.each([
  ["in the usual folder", `${RUN}/run.json`, {}, undefined],
  ["in a shared folder", "runs/a/run.json", { folder: "../.." }, "runs"],
])("a renamed project's run %s is found, and its rollback names the cause", async (_, path, more, runsDir) => {
  const cwd = projectWith({ [path]: { ...stored, ...more, journal: [] } }, "renamed");

  expect(await history({ cwd, runsDir })).toMatchObject([{ id: stored.id }]);
  expect((await rollback({ cwd, runsDir })).error).toMatchObject({
    code: "rollback-refused",
    message: expect.stringContaining("was named fixture, and it is renamed now"),
    hint: expect.stringContaining("--abandon"),
  });
});

test("another project's run in a shared folder is left out", async () => {
  const cwd = projectWith({ "runs/a/run.json": { ...stored, folder: "../../../other" } }, "web");

  expect(await history({ cwd, runsDir: "runs" })).toEqual([]);
});
