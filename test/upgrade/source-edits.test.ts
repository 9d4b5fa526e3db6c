import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withProject } from "../../src/actions/open-project.js";
import { rollback } from "../../src/actions/rollback.js";
import { textChange } from "../../src/runs/changeset.js";
import { commit } from "../../src/upgrade/commit/commit.js";
import { folderWith } from "../support/program.js";

function project() {
  const cwd = folderWith({ "Pulumi.yaml": "name: web\nruntime: yaml\n", "lib/bucket.txt": "old" });
  const files = [
    textChange("lib/bucket.txt", "source", "old", "new"),
    textChange("added.txt", "source", undefined, "added"),
  ];
  const changeset = { targets: [], stackChanges: [], files };
  const write = () =>
    withProject({ cwd }, {}, (opened) =>
      commit({ ...opened, concurrency: 1 }, changeset, { gitCommit: false, onWritten: () => {} }),
    );
  return { cwd, write, read: (path) => readFileSync(join(cwd, path), "utf8") };
}

test("a changeset writes any of the project's files, and a rollback restores them", async () => {
  const { cwd, write, read } = project();

  const committed = await write();
  expect(committed).toMatchObject({ status: "upgraded", files: ["lib/bucket.txt", "added.txt"] });
  expect([read("lib/bucket.txt"), read("added.txt")]).toEqual(["new", "added"]);
  expect(readFileSync(join(committed.run.directory, "run.json"), "utf8")).not.toContain('"new"');

  expect(await rollback({ cwd })).toMatchObject({ files: committed.files, restored: { differences: [] } });
  expect(read("lib/bucket.txt")).toBe("old");
  expect(() => read("added.txt")).toThrow("ENOENT");
});

test("a file that was edited since the rehearsal is not overwritten", async () => {
  const { cwd, write, read } = project();
  writeFileSync(join(cwd, "lib/bucket.txt"), "mine");

  await expect(write()).rejects.toMatchObject({ code: "concurrent-write" });
  expect(read("lib/bucket.txt")).toBe("mine");
});
