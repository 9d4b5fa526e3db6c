// What an undo checks before its first write, and what it says afterwards.
import { chmodSync, cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtCli } from "../../support/environment.mjs";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { commitAll, GIT_ENV } from "../../support/git.mjs";
import { asOrdinaryUser } from "../../support/run.mjs";
import { commandsIn, installLauncher, paste } from "../../support/shims.mjs";

const box = sharedSandbox({}, async (box) => {
  installLauncher(box);
  Object.assign(box.env, GIT_ENV);
  box.save("deployed");
  cpSync(box.backend, join(box.root, "copy"), { recursive: true });
  box.verdict = (await box.cli(...UPGRADE.filter((word) => word !== "--json"))).stdout;
});

const runFolder = () => join(".upgrade-stack", box.runs()[0].id);
const onCopy = () => ({ env: { PULUMI_BACKEND_URL: `file://${join(box.root, "copy")}` } });
const withoutPrivileges = (...words) =>
  box
    .run(...asOrdinaryUser(process.execPath, builtCli, ...words), { check: false })
    .then(({ stdout }) => JSON.parse(stdout));

async function expectNothingWritten(command) {
  const before = box.digest();
  const report = await command();
  expect(box.digest()).toEqual(before);
  return report;
}

test("the last line of an upgrade says when its undo lapses", () => {
  expect(box.verdict.trimEnd().split("\n").at(-1)).toMatch(
    /`upgrade-stack rollback .* lapses with the next deployment/,
  );
});

test("on another backend it refuses, and the command that it prints restores the real one", async () => {
  const { code, json } = await expectNothingWritten(() => box.cli(...ROLLBACK, onCopy()));

  expect([code, json.error.code]).toEqual([1, "rollback-refused"]);
  expect(json.error.hint).not.toContain("--abandon");
  await paste(box, commandsIn(json.error.hint, "PULUMI_BACKEND_URL=")[0], { ...onCopy(), check: true });
  expect(await box.contents()).toEqual(box.original);
});

test("a record that names no backend is not closed on one that shows no trace of its upgrade", async () => {
  const file = join(runFolder(), "run.json");
  box.write(file, { ...box.readJson(file), backend: undefined });

  const { json } = await expectNothingWritten(() => box.cli(...ROLLBACK, onCopy()));

  expect(json.error.message).toContain("may have been made on another backend");
  expect((await box.cli(...ROLLBACK)).code).toBe(0);
});

test("with a file's backup missing, the state is left alone too", async () => {
  rmSync(join(box.dir, runFolder(), box.runs()[0].files[0].backup));

  const { code, json } = await expectNothingWritten(() => box.cli(...ROLLBACK));

  expect([code, json.error.message]).toEqual([2, expect.stringContaining("is missing or damaged")]);
});

test("and so it is with packages that cannot be written", async () => {
  chmodSync(join(box.dir, "node_modules"), 0o555);

  const { error } = await expectNothingWritten(() => withoutPrivileges(...ROLLBACK));

  chmodSync(join(box.dir, "node_modules"), 0o755);
  expect(error.message).toContain("node_modules cannot be written to");
});

test.each([[[]], [["--abandon"]]])("a dry run of rollback %j writes nothing", async (words) => {
  if (words.length > 0) await box.killAfter("reopened", "rollback");
  const env = { UPGRADE_STACK_DRY_RUN: "true" };

  const { code, json } = await expectNothingWritten(() => box.cli(...ROLLBACK, ...words, { env }));

  expect([code, json.run.id]).toEqual([0, box.runs()[0].id]);
  if (words.length === 0)
    expect([json.status, json.files]).toEqual(["rehearsed", expect.arrayContaining(["package.json"])]);
});

test("it says that HEAD still has the bump", async () => {
  box.write(".gitignore", "node_modules\n");
  await commitAll(box.dir);

  const { notices } = (await box.cli(...ROLLBACK)).json;

  expect(notices).toMatchObject([{ message: expect.stringMatching(/^HEAD still has .*package\.json/) }]);
});

test("--git-commit leaves out no edit of the program, and takes no other", async () => {
  box.load("deployed");
  box.write(".gitignore", "node_modules\n");
  const git = await commitAll(box.dir);
  box.write("notes.txt", "unrelated");
  box.write("index.js", `${box.read("index.js")}\n// An edit for the target.`);

  const { code, json } = await box.cli(...UPGRADE, "--git-commit");
  expect([code, json.error.message]).toEqual([2, expect.stringContaining("changes to index.js,")]);

  await git("commit", "-m", "Edit", "index.js");
  box.write("upgrade-stack.yaml", `${box.read("upgrade-stack.yaml")}\n`);
  expect((await box.cli(...UPGRADE, "--git-commit")).code).toBe(0);
  expect(await git("status", "--porcelain")).toBe("?? notes.txt");
});

test("a read-only lockfile is upgraded and restored, and stays read-only", async () => {
  box.load("deployed");
  const lockfile = join(box.dir, "package-lock.json");
  chmodSync(lockfile, 0o444);

  for (const [words, status] of [
    [UPGRADE, "upgraded"],
    [ROLLBACK, "rolled-back"],
  ]) {
    const report = await withoutPrivileges(...words);
    expect([report.status, statSync(lockfile).mode & 0o777], report.error?.message).toEqual([status, 0o444]);
  }
  expect(await box.contents()).toEqual(box.original);
  expect(readdirSync(box.tmp).filter((name) => name.startsWith("us-"))).toEqual([]);
});
