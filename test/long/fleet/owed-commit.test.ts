import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll, GIT_ENV } from "../../support/git.mjs";
import { sandbox } from "../../support/sandbox.mjs";
import { commandsIn, paste, until } from "../../support/shims.mjs";

const FLEET_FILE = `
formatVersion: 1
upgrades: [{ provider: acme, to: 2.0.0 }]
waves: [{ name: canary, stacks: [dev] }, { name: live, approval: true }]
`;

test("the job after one that was killed before its git commit makes that commit", async () => {
  const files = { "our fleet.yaml": FLEET_FILE, ".gitignore": "node_modules\n" };
  const box = await sandbox({ providers: { acme: ["1.0.0", "2.0.0"] }, stacks: ["dev", "prod"], files });
  Object.assign(box.env, GIT_ENV);
  const git = await commitAll(box.dir);
  const hook = join(box.dir, ".git/hooks/pre-commit");
  writeFileSync(hook, `#!/bin/sh\ntouch ../held\nwhile [ -e ../held ]; do sleep 0.1; done\nexit 1\n`, { mode: 0o755 });
  const place = ["--file", "our fleet.yaml", "--runs-dir", "../it's runs"];
  const words = ["fleet", "upgrade", "--yes", "--git-commit", "--json", ...place];
  const job = box.start(...words);
  await until(() => box.exists("../held") || job.exitCode !== null);
  job.kill("SIGKILL");
  await job.result;
  for (const path of [hook, join(box.root, "held")]) rmSync(path);
  expect(await git("status", "--porcelain")).toBe(" M package-lock.json\n M package.json");

  const { code, json } = await box.cli(...words);

  expect([code, json.status, json.files]).toEqual([0, "awaiting-approval", ["package-lock.json", "package.json"]]);
  expect(await git("status", "--porcelain")).toBe("");
  expect(await git("log", "--format=%s")).toBe("Upgrade acme to 2.0.0\nStart");
  expect(await git("log", "-1", "--format=%b")).toContain("- fixture/dev: acme 1.0.0 to 2.0.0");
  const [approve] = commandsIn(json.stacks[1].reason, "upgrade-stack");
  expect((await paste(box, approve)).stdout).toContain("Approved live for acme 2.0.0");
});
