// The main cases on machines that are unlike the one that the other tests know.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { checkLeftovers, contentsOf } from "../campaign/checks.mjs";
import { markOf } from "../campaign/processes.mjs";
import { SETUPS } from "../campaign/setups.mjs";
import { builtCli } from "../support/environment.mjs";
import { run } from "../support/run.mjs";
import { NEWEST_CLI, OLDEST_CLI, providerVersions } from "../support/sandbox.mjs";
import { installMacTools } from "../support/stand-ins/macos-tools.mjs";
import { folderOnPath } from "../support/toolchain/cache.mjs";
import { cliOfVersion } from "../support/toolchain/pulumi.mjs";

const onPath = (name) => join(folderOnPath(name) ?? expect.fail(`${name} must be on PATH.`), name);

/** Each returns the words that start Node there, and its variables. */
async function busyBox(box, cli) {
  const tools = join(box.root, "busybox");
  mkdirSync(tools);
  for (const name of (await run("busybox", ["--list"])).stdout.trim().split("\n"))
    symlinkSync(onPath("busybox"), join(tools, name));
  symlinkSync(process.execPath, join(tools, "node"));
  symlinkSync(onPath("npm"), join(tools, "npm"));
  symlinkSync(join(await cliOfVersion(cli), "pulumi"), join(tools, "pulumi"));
  symlinkSync(box.tmp, join(box.root, "link"));
  // In a user namespace, even root becomes a user who owns these files and has no privilege.
  const asNobody = [onPath("unshare"), "--map-user=65534", "--map-group=65534"];
  return { words: [...asNobody, "node"], env: { PATH: tools, HOME: box.root, TMPDIR: join(box.root, "link/") } };
}

/** Only the tool is told that it is on macOS. The stand-in for `ps` hands over to this machine's. */
function withoutProc(box) {
  installMacTools(box.bin);
  const preload = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "darwin" })';
  return { words: [process.execPath, "--import", preload], env: {} };
}

test.each([
  ["BusyBox's tools, no privilege, and the temporary folder behind a link", busyBox, OLDEST_CLI],
  ["processes that only `ps` can list, as on macOS", withoutProc, NEWEST_CLI],
])("with %s, a run upgrades, stops, recovers and rolls back", async (_, machine, cli) => {
  const box = await SETUPS.rewrite({ cli });
  const { words, env } = await machine(box, cli);
  const start = (...args) =>
    box.spawn(words[0], [...words.slice(1), builtCli, ...args], { cwd: box.dir, env: { ...env, ...markOf(box) } });
  const upgrade = box.upgrade.split(" ").slice(1);
  const began = await contentsOf(box);
  const expectEnd = async (tool, code) => {
    const result = await tool.result;
    expect([result.code, checkLeftovers(box)], result.stderr + result.stdout).toEqual([code, []]);
    return result.stdout;
  };
  const stuckInLastPreview = async () => {
    box.clearCalls();
    box.setRules([{ backend: "real", versions: "2.0.0", method: "Check", hang: true }]);
    const tool = start(...upgrade);
    await box.waitForCall({ backend: "real", method: "Check" });
    return tool;
  };

  expect(await expectEnd(start("rewrite", "--provider", "acme", "--to", "2.0.0", "--dry-run"), 0)).toContain(
    "capacity",
  );

  const interrupted = await stuckInLastPreview();
  interrupted.kill("SIGINT");
  await expectEnd(interrupted, 8);
  expect(await contentsOf(box)).toEqual(began);

  const killed = await stuckInLastPreview();
  // Without /proc, the tool looks for new descendants twice a second.
  await sleep(3000);
  killed.kill("SIGKILL");
  await killed.result;
  expect(checkLeftovers(box)).toContainEqual(expect.stringContaining("provider.cjs"));
  await expectEnd(start("rollback", "--yes"), 0);
  expect(await contentsOf(box)).toEqual(began);

  box.setRules([]);
  await expectEnd(start(...upgrade), 0);
  expect([providerVersions(await box.state(), "acme"), box.read("index.js")]).toEqual([
    ["2.0.0"],
    expect.stringContaining("capacity"),
  ]);
});
