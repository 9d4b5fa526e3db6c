import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { waitForOrphan } from "../../src/system/descendants.js";
import { LOCK_NAME, lockFolder, requireUnlocked } from "../../src/system/folder-lock.js";
import { identify, livenessOf } from "../../src/system/process-identity.js";
import { Scratch } from "../../src/system/scratch-folder.js";
import { folderWith } from "../support/program.js";

async function sleeper() {
  const child = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, identity: await identify(child.pid as number) };
}

async function deadProcess() {
  const { child, identity } = await sleeper();
  child.kill("SIGKILL");
  await once(child, "exit");
  return identity;
}

test("a process is still known after the clock has jumped", async () => {
  const { identity } = await sleeper();
  vi.useFakeTimers({ now: Date.now() + 3_600_000, toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());

  expect([await identify(identity.pid), await livenessOf(identity)]).toEqual([identity, "running"]);
});

test.each([
  ["an earlier process", { birth: "earlier" }, "gone"],
  ["an earlier boot", { boot: "earlier" }, "gone"],
  ["another machine", { host: "elsewhere" }, "unknown"],
])("an id that was recorded for %s is never signalled", async (_, difference, liveness) => {
  const { identity } = await sleeper();
  const recorded = { ...identity, ...difference };

  expect([await livenessOf(recorded), await waitForOrphan(recorded, 0)]).toEqual([liveness, true]);
  expect(await livenessOf(identity)).toBe("running");
});

test("an orphan that outstays its time is ended", async () => {
  const { identity } = await sleeper();

  expect(await waitForOrphan(identity, 100)).toBe(true);

  await expect.poll(() => livenessOf(identity), { timeout: 30_000 }).toBe("gone");
});

test("a folder has one holder at a time, and a dead holder's lock is taken over", async () => {
  const folder = folderWith({ [`${LOCK_NAME}/holder.json`]: await deadProcess() });

  const unlock = await lockFolder(folder);
  await expect(lockFolder(folder)).rejects.toThrow(`process ${process.pid}`);
  await expect(requireUnlocked(folder)).rejects.toMatchObject({ code: "locked" });
  await unlock();

  expect(readdirSync(folder)).toEqual([]);
});

test("the fresh lock of a holder on another machine stands", async () => {
  const folder = folderWith({ [`${LOCK_NAME}/holder.json`]: { ...(await deadProcess()), host: "elsewhere" } });

  await expect(lockFolder(folder)).rejects.toThrow("on elsewhere");
});

test("only a dead run's scratch folder is cleared, with what it adopted", async () => {
  const tmp = folderWith({ "logs-1/events": "", "unrelated/file": "" });
  vi.stubEnv("TMPDIR", tmp);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [living, killed] = [await Scratch.create(), await Scratch.create()];
  await killed.newFolder("project");
  const record = { owner: await deadProcess(), children: [], adopted: ["logs-1"] };
  writeFileSync(join(killed.root, "owner.json"), JSON.stringify(record));

  await Scratch.clearAbandoned();

  expect(readdirSync(tmp).map((name) => join(tmp, name))).toEqual([join(tmp, "unrelated"), living.root]);
});

test.each([
  ["yet", ".upgrade-stack.1.owner.json/draft"],
  ["any more", "project-1/node_modules/late"],
])("a scratch folder that has no record %s is known by its name", async (_, content) => {
  const [dead, living] = [(await deadProcess()).pid, process.pid].map((pid) => `upgrade-stack-scratch-${pid}-abcdef`);
  const tmp = folderWith({ [`${dead}/${content}`]: "{" });
  mkdirSync(join(tmp, living));
  vi.stubEnv("TMPDIR", tmp);
  onTestFinished(() => void vi.unstubAllEnvs());

  await Scratch.clearAbandoned();

  expect(readdirSync(tmp)).toEqual([living]);
});
