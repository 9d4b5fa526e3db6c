import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import type { Command } from "../../src/cli/command.js";
import { Redactor } from "../../src/core/state/redactor.js";
import { entryOf } from "../../src/system/process-table.js";
import { Processes } from "../../src/system/processes.js";
import { folderWith } from "../support/program.js";
import { until } from "../support/shims.mjs";

function setUp(timeoutMs = 600_000) {
  const cwd = folderWith();
  const redactor = new Redactor();
  redactor.learn(["hunter2"]);
  const processes = new Processes({ env: {}, timeoutMs, redactor, emit: () => {} });
  const sh = (script: string, more: Partial<Command> = {}) =>
    processes.run({ file: "sh", args: ["-c", script], cwd, ...more });
  return { cwd, processes, sh };
}

test("what a child leaves running is ended, even in a process group of its own", async () => {
  const { stdout } = await setUp().sh("bash -c 'set -m; sleep 600 & echo $!'");

  expect(Number(stdout)).toBeGreaterThan(0);
  expect((await entryOf(Number(stdout)))?.isZombie).not.toBe(false);
});

test("a child that ignores interrupts is killed after its time", async () => {
  await expect(setUp(1000).sh("trap '' INT; sleep 600")).rejects.toMatchObject({ code: "timed-out" });
});

test("a cancellation lets the holder of a lock finish, and refuses new children", async () => {
  const { cwd, processes, sh } = setUp();
  const holder = sh("touch started; until [ -e go ]; do sleep 0.1; done; touch done", { holdsLock: true });
  await until(() => existsSync(join(cwd, "started")));

  processes.stopAll();
  writeFileSync(join(cwd, "go"), "");

  await expect(holder).rejects.toMatchObject({ code: "cancelled" });
  await expect(sh("touch late")).rejects.toMatchObject({ code: "cancelled" });
  expect([existsSync(join(cwd, "done")), existsSync(join(cwd, "late"))]).toEqual([true, false]);
});

test("a child that cannot be journalled is not given its input", async () => {
  const { cwd, processes, sh } = setUp();
  processes.watch(() => {
    throw new Error("no room");
  });

  await expect(sh("read -r line && touch written", { input: "state\n", holdsLock: true })).rejects.toThrow("no room");

  expect(existsSync(join(cwd, "written"))).toBe(false);
});

test("an error masks known secrets, and does not quote confidential output", async () => {
  const { cwd, processes } = setUp();
  writeFileSync(join(cwd, "script"), "echo decrypted; echo bad hunter2 >&2; exit 1");

  const error = await processes.run({ file: "sh", args: ["script"], cwd, confidential: true }).catch((each) => each);

  expect(error.message).toBe("`sh script` failed: bad [secret]");
  expect(inspect(error)).not.toMatch(/hunter2|decrypted/);
});
