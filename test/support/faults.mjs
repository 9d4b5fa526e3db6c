// One deployed sandbox for a whole file of tests that break things. Each test gets it back as it was.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { lockStack } from "./backends.mjs";
import { sandbox } from "./sandbox.mjs";
import { installShims } from "./shims.mjs";

export const UPGRADE = ["--stack", "dev", "--provider", "acme", "--to", "2.0.0", "--yes", "--json"];
export const ROLLBACK = ["rollback", "--yes", "--json"];

const DRIVER = fileURLToPath(new URL("fault-driver.mjs", import.meta.url));

/** With this, an upgrade writes the stack's config file too. */
export const RENAME_SETTING = {
  id: "rename-zone",
  at: "2.0.0",
  reason: "The setting has a new name.",
  types: ["pulumi:providers:acme"],
  operations: [{ move: { from: "zone", to: "region" } }],
};

export const planWith = (...patches) => JSON.stringify({ formatVersion: 1, provider: "acme", patches });

export function isRunning(pid) {
  try {
    return !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** The object is filled in before the first test. `prepare` runs once, and its changes are part of the start. */
export function sharedSandbox(options = {}, prepare = async (_box) => {}) {
  const box = {};
  const cleanups = [];
  beforeAll(async () => {
    const deployed = await sandbox({
      providers: { acme: ["1.0.0", "2.0.0"] },
      program: 'new acme.Widget("web", { size: 1, key: pulumi.secret("hunter2") });',
      config: { "acme:zone": "north" },
      files: { "upgrade-stack.yaml": planWith(RENAME_SETTING) },
      cleanup: (cleanup) => cleanups.push(cleanup),
      ...options,
    });
    Object.assign(box, deployed, faultsFor(deployed), { shims: installShims(deployed) });
    box.original = await box.contents();
    await prepare(box);
    box.save("start");
  });
  beforeEach(() => {
    box.load("start");
    box.setRules([]);
    box.clearCalls();
    box.shims.clear();
  });
  afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));
  return box;
}

function faultsFor(box) {
  const copyOf = (name, folder) => join(box.root, "saved", name, basename(folder));
  const copy = (from, to) => {
    rmSync(to, { recursive: true, force: true });
    cpSync(from, to, { recursive: true, preserveTimestamps: true });
  };
  const files = () =>
    Object.fromEntries(
      Object.entries(box.digest({ ignore: [".upgrade-stack"] })).filter(([path]) => path.startsWith("project/")),
    );
  const kill = async (fault) => {
    const { signal, stdout, stderr } = await box.run(process.execPath, DRIVER, JSON.stringify(fault), { check: false });
    expect(signal, stdout + stderr).toBe("SIGKILL");
  };

  return {
    save(name) {
      for (const folder of [box.backend, box.dir]) copy(folder, copyOf(name, folder));
    },
    load(name) {
      for (const folder of [box.backend, box.dir]) copy(copyOf(name, folder), folder);
    },
    files,
    /** All that a rollback must put back: decrypted state, project files and installed packages. */
    contents: async () => ({ resources: (await box.state("dev")).deployment.resources, files: files() }),

    /** The run records, oldest first. */
    runs: () =>
      (box.exists(".upgrade-stack") ? readdirSync(join(box.dir, ".upgrade-stack")) : [])
        .filter((name) => !name.startsWith("."))
        .map((name) => box.readJson(join(".upgrade-stack", name, "run.json")))
        .sort((a, b) => a.startedAt.localeCompare(b.startedAt)),

    killAt: (step, command = "upgrade") => kill({ command, step }),
    killAfter: (transition, command = "upgrade", options = {}) => kill({ command, transition, options }),
    /** From that step on, no file can grow past the limit, in the run or its children. Returns the report. */
    async fillDiskAt(step, fileSizeLimit = 0) {
      return JSON.parse((await box.run(process.execPath, DRIVER, JSON.stringify({ step, fileSizeLimit }))).stdout);
    },

    lockStack: (stack) => lockStack(box, stack),

    /** Scratch folders, event logs, project locks and processes that are still there. */
    leftovers() {
      const pids = new Set([...this.shims.commands(), ...box.calls()].map(({ pid }) => pid));
      return [
        ...readdirSync(box.tmp).filter((name) => /^(upgrade-stack|us-|automation-logs)/.test(name)),
        ...readdirSync(box.dir).filter((name) => name.startsWith(".upgrade-stack.")),
        ...[...pids].filter(isRunning),
      ];
    },
  };
}
