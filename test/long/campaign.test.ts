// A few cases of the fault campaign, and proof that its checks can fail.
import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkCanary, checkContents, checkLeftovers, contentsOf } from "../campaign/checks.mjs";
import { markOf } from "../campaign/processes.mjs";
import { CANARY, SETUPS } from "../campaign/setups.mjs";
import { checkout } from "../support/environment.mjs";
import { run } from "../support/run.mjs";

/** On two set-ups only, since each has to be deployed and timed first. */
const SEEDS = [12, 30, 46, 53, 83];

test("upgrades that meet faults end upgraded or as they began", async () => {
  const script = join(checkout, "test", "campaign", "run.mjs");

  const { code, stdout, stderr } = await run(process.execPath, [script, "--jobs=1", ...SEEDS.map(String)], {
    check: false,
  });

  expect([code, stdout.match(/^seed \d+: .*: (began|upgraded)$/gm)?.length], stdout + stderr).toEqual([
    0,
    SEEDS.length,
  ]);
  // A fault that comes after the run has ended shows nothing.
  expect(stdout).toMatch(/^[3-5] of 5 cases met their fault/m);
});

test("the checks notice a half upgrade, a mode, an empty folder, a lost write, a cloud write, a secret, a process and litter", async () => {
  const box = await SETUPS.yaml({ cleanup: onTestFinished });
  const fixture = { ...box, expected: { began: await contentsOf(box) } };
  box.write("Pulumi.yaml", box.read("Pulumi.yaml").replace("1.0.0", "2.0.0"));
  chmodSync(join(box.dir, "upgrade-stack.yaml"), 0o400);
  mkdirSync(join(box.dir, "empty"));
  box.write(join(box.tmp, "dump"), CANARY);
  box.spawn("sleep", ["600"], { env: markOf(box) });

  expect(await checkContents(fixture, "began", ["dev"])).toEqual([
    expect.stringContaining("not as began: Pulumi.yaml"),
    expect.stringContaining("not as began: the mode of empty"),
    expect.stringContaining("not as began: the mode of upgrade-stack.yaml"),
    "the colleague's write to dev is lost",
    // The deployment's own.
    expect.stringContaining("the cloud was written"),
  ]);
  expect(checkCanary(fixture, "")).toEqual(["the canary is in clear in tmp/dump"]);
  expect(checkLeftovers(fixture)).toEqual([
    "left behind: the process sleep 600",
    "left behind: dump in the temporary folder",
  ]);
});
