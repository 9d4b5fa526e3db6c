// This process is told that it is on macOS, and finds stand-ins for that system's tools on PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Redactor } from "../../src/core/state/redactor.js";
import { copyTrees } from "../../src/system/copy-trees.js";
import { LOCK_NAME, lockFolder } from "../../src/system/folder-lock.js";
import { identify, livenessOf } from "../../src/system/process-identity.js";
import { entryOf, livingProcesses } from "../../src/system/process-table.js";
import { Processes } from "../../src/system/processes.js";
import { toRaw } from "../../src/system/raw-path.js";
import { folderWith } from "../support/program.js";
import { until } from "../support/shims.mjs";
import { HARDWARE_ID, installMacTools } from "../support/stand-ins/macos-tools.mjs";

vi.hoisted(() => Object.defineProperty(process, "platform", { value: "darwin" }));
vi.mock("node:os", async (original) => ({ ...(await original<object>()), hostname: vi.fn(() => "laptop.office") }));

function mac(options = {}) {
  const bin = folderWith();
  const callsOf = installMacTools(bin, options);
  vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const processes = new Processes({ env: {}, timeoutMs: 60_000, redactor: new Redactor(), emit: () => {} });
  const cwd = folderWith();
  const sh = (script: string, input?: string) => processes.run({ file: "bash", args: ["-c", script], cwd, input });
  return { bin, callsOf, processes, cwd, sh };
}

async function copyPackages({ processes, cwd }, destination = folderWith()) {
  const sources = [toRaw(join(folderWith({ "packages/a.js": "a" }), "packages"))];
  await copyTrees(processes, join(cwd, "copy.sh"), [{ sources, destination: toRaw(destination) }]);
  expect([readFileSync(join(destination, "packages/a.js"), "utf8"), readdirSync(cwd)]).toEqual(["a", []]);
}

test("files are cloned", async () => {
  const machine = mac();

  await copyPackages(machine);

  expect(machine.callsOf("cp").at(-1)).toMatch(/^cp -c -RPp /);
});

test("files are copied where the disk cannot clone, or where GNU's cp comes first", async () => {
  const machine = mac({ canClone: false });
  await copyPackages(machine);
  expect(machine.callsOf("cp").at(-1)).toMatch(/^cp -RPp /);

  rmSync(join(machine.bin, "cp"));
  await copyPackages(machine);
});

test("files are copied to another volume", async () => {
  const machine = mac();
  const otherVolume = mkdtempSync("/dev/shm/volume-");
  onTestFinished(() => rmSync(otherVolume, { recursive: true }));
  expect(statSync(otherVolume).dev).not.toBe(statSync(machine.cwd).dev);

  await copyPackages(machine, otherVolume);

  expect(machine.callsOf("cp").at(-1)).toMatch(/^cp -RPp /);
});

test("a killed run is known for this machine's after the host name has changed", async () => {
  mac();
  const child = spawn("sleep", ["600"], { stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  const holder = await identify(child.pid as number);
  vi.mocked(hostname).mockReturnValue("laptop.home");

  expect(JSON.stringify(holder)).not.toContain(HARDWARE_ID);
  expect(await livenessOf(holder)).toBe("running");
  expect(await livenessOf({ ...holder, host: hostname(), machine: "another Mac of that name" })).toBe("unknown");
  // Earlier releases recorded only the name.
  expect(await livenessOf({ ...holder, host: hostname(), machine: undefined })).toBe("running");

  child.kill("SIGKILL");
  await once(child, "exit");
  const unlock = await lockFolder(folderWith({ [`${LOCK_NAME}/holder.json`]: holder }));
  await unlock();
});

test("other work goes on while ps runs, and the child gets its input only once it is recorded", async () => {
  const { bin, processes, cwd, sh } = mac();
  const ps = readFileSync(join(bin, "ps"), "utf8");
  writeFileSync(join(bin, "ps"), ps.replace("sleep 0", `until [ -e '${bin}/go' ]; do sleep 0.05; done`));
  const births: unknown[] = [];
  processes.watch((children) => births.push(children[0]?.birth));

  const running = sh("touch started; read -r line && touch written", "state\n");
  await until(() => existsSync(join(cwd, "started")));
  expect([births, existsSync(join(cwd, "written"))]).toEqual([[], false]);
  writeFileSync(join(bin, "go"), "");
  await running;

  expect([births, existsSync(join(cwd, "written"))]).toEqual([[expect.any(String)], true]);
});

test("a child that ends before ps answers gives its output, and is not recorded", async () => {
  const { processes, sh } = mac({ psSeconds: 1 });
  const watcher = vi.fn();
  processes.watch(watcher);

  expect((await sh("echo done", "unread")).stdout).toBe("done\n");
  expect(watcher).not.toHaveBeenCalled();
});

test("concurrent children share one listing of the processes", async () => {
  const { callsOf } = mac();

  const listings = await Promise.all(Array.from({ length: 10 }, livingProcesses));

  expect(listings.every((listing) => listing.some(({ pid }) => pid === process.pid))).toBe(true);
  expect(callsOf("ps")).toHaveLength(1);
});

test("a cancellation ends a plugin in a process group of its own", async () => {
  const { processes, cwd, sh } = mac({ psSeconds: 0.2 });
  const running = sh("set -m; sleep 600 & echo $! > plugin; trap exit INT; wait");
  const plugin = await until(
    () => existsSync(join(cwd, "plugin")) && Number(readFileSync(join(cwd, "plugin"), "utf8")),
  );

  processes.stopAll();

  await expect(running).rejects.toMatchObject({ code: "cancelled" });
  expect((await entryOf(plugin))?.isZombie).not.toBe(false);
});
