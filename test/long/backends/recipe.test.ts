import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cloudSandbox } from "../../support/backends.mjs";
import { checkout } from "../../support/environment.mjs";
import { gitHubFor, RECIPE } from "../../support/github.mjs";
import { folderWith } from "../../support/program.js";
import { run } from "../../support/run.mjs";
import { providerVersions } from "../../support/sandbox.mjs";
import { actionlint } from "../../support/toolchain/services.mjs";

const FLEET_RECIPE = join(checkout, "examples", "fleet", "workflow.yml");
const workflow = parse(readFileSync(RECIPE, "utf8"));

test.each([RECIPE, FLEET_RECIPE])("actionlint accepts %s, with the inputs that it gives the action", async (file) => {
  // actionlint reads an action's inputs only if the action is in the same repository.
  const cwd = folderWith({ ".git/HEAD": "" });
  mkdirSync(join(cwd, ".github/workflows"), { recursive: true });
  symlinkSync(checkout, join(cwd, "tool"));
  const text = readFileSync(file, "utf8").replaceAll("OWNER/upgrade-stack@COMMIT", "./tool");
  writeFileSync(join(cwd, ".github/workflows/recipe.yml"), text);
  // GitHub added `queue` after this release of actionlint.
  const words = ["-ignore", 'unexpected key "queue" for "concurrency"'];

  expect(await run(await actionlint(), words, { cwd, check: false })).toMatchObject({ code: 0, stdout: "" });
});

test("jobs that write take turns, and none cancels one that is running or waiting", () => {
  const { deploy, rollback } = workflow.jobs;

  expect(workflow.concurrency).toBeUndefined();
  expect(deploy.concurrency).toEqual({ group: expect.any(String), queue: "max" });
  expect(rollback.concurrency).toEqual(deploy.concurrency);
  expect(parse(readFileSync(FLEET_RECIPE, "utf8")).concurrency).toEqual({ group: "fleet", queue: "max" });
});

test("the recipe's jobs rehearse a bot's bump, upgrade, and roll back from the artifact", async () => {
  const cloud = await cloudSandbox({ providers: { acme: ["1.0.0", "2.0.0"] } });
  const project = {
    name: "my-project",
    stacks: [workflow.env.UPGRADE_STACK_STACK],
    secrets: { "acme:token": "hunter2" },
  };
  const box = { ...cloud, ...(await cloud.addProject("project", project)) };
  const github = gitHubFor(box);
  const bumpTo = (version) => box.run("npm", "install", "--package-lock-only", `@pulumi/acme@${version}`);
  const before = await box.state();

  const unchanged = await github.runAction({ command: "upgrade" }, { env: workflow.env });
  expect([unchanged.code, unchanged.log]).toEqual([0, expect.stringContaining("up-to-date")]);

  await bumpTo("2.0.0");
  const rehearsal = await github.runJob("rehearse", { event: "pull_request" });
  expect(rehearsal.code, rehearsal.log).toBe(0);
  expect(github.comments()).toMatchObject([
    { body: expect.stringContaining("## ✅ rehearsed: upgrade to acme 2.0.0") },
  ]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);

  const upgrade = await github.runAction({ command: "upgrade" }, { env: workflow.env });
  expect([upgrade.code, upgrade.ran.at(-1)], upgrade.log).toEqual([0, "Check that program and state agree"]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
  expect([github.artifacts(upgrade.runId).length, box.filesContaining("hunter2")]).toEqual([1, []]);
  expect(Object.keys(box.readJson("package.json").dependencies)).toEqual(["@pulumi/acme"]);

  // The bump is reverted, which stops the deployment, and the next job has a fresh checkout somewhere else.
  await bumpTo("1.0.0");
  const stopped = await github.runJob("deploy", { event: "push" });
  expect([stopped.code, stopped.ran.at(-1)], stopped.log).toEqual([7, "Check that program and state agree"]);
  const workspace = join(box.root, "fresh");
  cpSync(box.dir, workspace, { recursive: true });
  const rollBack = ({ runId }) =>
    github.runJob("rollback", { event: "workflow_dispatch", inputs: { "run-id": runId }, workspace });
  expect(await rollBack(unchanged)).toMatchObject({ code: 1, log: expect.stringContaining("has no backup") });
  expect(await rollBack(upgrade)).toMatchObject({ code: 0, log: expect.stringContaining("rolled-back") });
  expect((await box.state()).deployment.resources).toEqual(before.deployment.resources);

  await bumpTo("2.0.0");
  const deployed = await github.runJob("deploy", { event: "push" });
  expect([deployed.code, deployed.ran.at(-1)], deployed.log).toEqual([0, "Deploy"]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
});
