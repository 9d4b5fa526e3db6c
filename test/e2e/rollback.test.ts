import { expect, test } from "vitest";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../support/faults.mjs";
import { providerVersions } from "../support/sandbox.mjs";

let run: { id: string; directory: string };

const box = sharedSandbox({}, async () => {
  const { json } = await box.cli(...UPGRADE);
  expect(json).toMatchObject({ status: "upgraded", files: ["package.json", "package-lock.json", "Pulumi.dev.yaml"] });
  run = json.run;
});

test("history lists a finished run, and rollback restores its state, files and packages", async () => {
  expect((await box.cli("history")).stdout).toMatch(new RegExp(`${run.id} +upgraded +dev +acme 1.0.0 → 2.0.0`));

  const { code, json } = await box.cli(...ROLLBACK, run.id);

  expect([code, json.status, json.notices], json.error?.message).toEqual([0, "rolled-back", []]);
  expect(await box.contents()).toEqual(box.original);
  expect((await box.cli("history", "--json")).json.runs).toMatchObject([{ id: run.id, outcome: "rolled-back" }]);
  expect(box.writes()).toEqual([]);
  expect(box.leftovers()).toEqual([]);
});

test("rollback refuses a stack that has been deployed since, and says what to do", async () => {
  box.setProgram('new acme.Widget("web", { size: 1 }); new acme.Widget("db", { size: 2 });');
  await box.up();
  const before = box.digest();

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.error]).toEqual([
    1,
    {
      code: "rollback-refused",
      message: expect.stringContaining("could orphan resources"),
      hint: expect.stringContaining("--allow-downgrade"),
    },
  ]);
  expect(box.digest()).toEqual(before);
});

test("rollback leaves an edited manifest and its lockfile alone, and says what to do", async () => {
  box.write("package.json", { ...box.readJson("package.json"), description: "edited" });
  const edited = [box.read("package.json"), box.read("package-lock.json")];

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.files]).toEqual([0, ["Pulumi.dev.yaml"]]);
  expect(json.notices[0].message).toContain("package.json changed after the run. Put the program back on acme 1.0.0");
  expect(json.restored.differences).toEqual(["package.json", "package-lock.json", "the installed packages"]);
  expect([box.read("package.json"), box.read("package-lock.json")]).toEqual(edited);
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);
});

test("a damaged backup is never imported", async () => {
  const file = `${run.directory}/state-1-dev.json`;
  const backup = box.readJson(file);
  backup.deployment.resources.pop();
  box.write(file, backup);
  const before = box.digest();

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.error.message]).toEqual([2, `The backup ${file} is missing or damaged.`]);
  expect(box.digest()).toEqual(before);
});

test("a killed rollback stops the next upgrade, and the next rollback finishes it", async () => {
  await box.killAt("restore-files", "rollback");

  const refused = await box.cli(...UPGRADE);
  expect([refused.code, refused.json.error.code]).toEqual([1, "unfinished-run"]);
  expect(refused.stderr).toContain(`Run ${run.id} has not finished`);

  expect((await box.cli(...ROLLBACK)).code).toBe(0);
  expect(await box.contents()).toEqual(box.original);
  expect(box.leftovers()).toEqual([]);
});

test.each([
  [["rollback", "--json"], "There is no terminal"],
  [[...ROLLBACK, "19990101-000000-0000"], "There is no run 19990101-000000-0000."],
  [[...ROLLBACK, "--abandon"], "There is no unfinished run to abandon."],
])("%j is a usage error", async (words, message) => {
  const before = box.digest();

  const { code, json } = await box.cli(...words);

  expect([code, json.error.message]).toEqual([2, expect.stringContaining(message)]);
  expect(box.digest()).toEqual(before);
});
