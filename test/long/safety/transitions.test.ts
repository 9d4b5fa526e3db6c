// A kill just after each transition of a run's record. `kills.test.ts` has those at the start of each step.
import { expect, test } from "vitest";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { commitAll, GIT_ENV } from "../../support/git.mjs";

const box = sharedSandbox({}, async (box) => {
  box.save("deployed");
  expect((await box.cli(...UPGRADE)).code).toBe(0);
  box.upgraded = await box.contents();
  box.save("upgraded");
  box.load("deployed");
});

async function expectRollbackToRestore() {
  const { code, json } = await box.cli(...ROLLBACK);
  expect(code, json.error?.message).toBe(0);
  expect(await box.contents()).toEqual(box.original);
  expect([box.runs().map(({ outcome }) => outcome), box.leftovers()]).toEqual([["rolled-back"], []]);
}

test.each([
  "backed-up",
  "import-started",
  "children-changed",
  "import-checked",
  "state-upgraded",
  "files-started",
  "files-written",
  "upgraded",
])("an upgrade that is killed after %s is rolled back", async (transition) => {
  await box.killAfter(transition);
  await expectRollbackToRestore();
});

test.each([
  "reopened",
  "import-started",
  "import-checked",
  "state-restored",
  "files-restored",
  "folder-restore-started",
  "rolled-back",
])("a rollback that is killed after %s is finished by the next", async (transition) => {
  box.load("upgraded");
  await box.killAfter(transition, "rollback");
  await expectRollbackToRestore();
});

test("an upgrade that is killed after a lock has called its import off is rolled back", async () => {
  const unlock = box.lockStack();
  await box.killAfter("import-called-off");
  unlock();
  await expectRollbackToRestore();
});

test("a rollback that is killed after a lock has called it off leaves the upgrade standing", async () => {
  box.load("upgraded");
  const unlock = box.lockStack();
  await box.killAfter("undo-called-off", "rollback");
  unlock();
  expect([box.runs()[0].outcome, await box.contents()]).toMatchObject(["upgraded", box.upgraded]);
});

test("a run that is killed after it was abandoned stays closed, and can still be rolled back by name", async () => {
  await box.killAfter("files-written");
  await box.killAfter("abandoned", "rollback", { abandon: true });
  const [{ id, outcome }] = box.runs();

  expect([outcome, (await box.cli(...ROLLBACK, id)).code]).toEqual(["abandoned", 0]);
  expect((await box.contents()).resources).toEqual(box.original.resources);
});

test("a run that is killed after its git commit makes no second one", async () => {
  Object.assign(box.env, GIT_ENV);
  box.write(".gitignore", "node_modules\n");
  const git = await commitAll(box.dir);
  await box.killAfter("git-commit-settled", "upgrade", { gitCommit: true });

  expect((await box.cli(...UPGRADE, "--git-commit")).json.status).toBe("up-to-date");
  expect([await git("rev-list", "--count", "HEAD"), await git("status", "--porcelain")]).toEqual(["2", ""]);
});
