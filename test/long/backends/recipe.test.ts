import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cloudSandbox } from "../../support/backends.mjs";
import { builtCli, checkout } from "../../support/environment.mjs";
import { run } from "../../support/run.mjs";
import { providerVersions } from "../../support/sandbox.mjs";
import { actionlint } from "../../support/toolchain/services.mjs";

const RECIPE = join(checkout, "examples", "github-actions", "upgrade-stack.yml");
const workflow = parse(readFileSync(RECIPE, "utf8"));
const stepOf = (job: string, name: string) => workflow.jobs[job].steps.find((step) => step.name === name);

test("actionlint accepts the recipe", async () => {
  expect(await run(await actionlint(), [RECIPE], { check: false })).toMatchObject({ code: 0, stdout: "" });
});

test("the recipe's commands rehearse a bot's bump, upgrade, and roll back from the artifact", async () => {
  const cloud = await cloudSandbox({ providers: { acme: ["1.0.0", "2.0.0"] } });
  const project = {
    name: "my-project",
    stacks: [workflow.env.UPGRADE_STACK_STACK],
    secrets: { "acme:token": "hunter2" },
  };
  const box = { ...cloud, ...(await cloud.addProject("project", project)) };
  const launcher = `#!/bin/sh\nexec "${process.execPath}" "${builtCli}" "$@"\n`;
  writeFileSync(join(box.bin, "upgrade-stack"), launcher, { mode: 0o755 });
  const step = (job: string, name: string, env = {}) =>
    box.run("bash", "-e", "-c", stepOf(job, name).run, { env: { ...workflow.env, ...env }, check: false });
  const check = async () => (await step("deploy", "Check that program and state agree")).code;
  const before = await box.state();

  expect((await step("rehearse", "Check for credentials", { PULUMI_ACCESS_TOKEN: "" })).code).toBe(1);
  expect((await step("deploy", "Upgrade")).stdout).toContain("up-to-date");

  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  expect((await step("rehearse", "Rehearse")).code).toBe(0);
  expect(box.read("upgrade-report.md")).toMatch(/^## ✅ rehearsed: upgrade to acme 2\.0\.0\n/);
  expect(await check()).toBe(7);

  expect((await step("deploy", "Upgrade")).code).toBe(0);
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
  expect(await check()).toBe(0);
  const upload = stepOf("deploy", "Keep the backup");
  expect(upload).toMatchObject({ if: "always()", with: { "include-hidden-files": true } });
  const artifact = join(box.root, "artifact");
  cpSync(join(box.dir, upload.with.path), artifact, { recursive: true });
  rmSync(join(box.dir, upload.with.path), { recursive: true });
  expect(box.filesContaining("hunter2")).toEqual([]);

  // The bump is reverted, and the next job has a fresh checkout somewhere else.
  await box.run("npm", "install", "@pulumi/acme@1.0.0");
  expect(await check()).toBe(7);
  const fresh = join(box.root, "fresh");
  cpSync(box.dir, fresh, { recursive: true });
  const rollBack = () =>
    box.run("bash", "-e", "-c", stepOf("rollback", "Roll back").run, { env: workflow.env, cwd: fresh, check: false });
  expect((await rollBack()).code).toBe(1);
  cpSync(artifact, join(fresh, stepOf("rollback", "Fetch the backup").with.path), { recursive: true });
  expect((await rollBack()).stdout).toContain("rolled-back");
  expect((await box.state()).deployment.resources).toEqual(before.deployment.resources);
});
