// What the machine does to a run is no finding about the upgrade, and ends with the next step.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";

const box = sharedSandbox({
  program: `
    if (process.env.KILL_PROGRAM && acme.version === "2.0.0") process.kill(process.pid, "SIGKILL");
    new acme.Widget("web", { size: 1 });`,
});

const AS_TEXT = UPGRADE.filter((word) => word !== "--json");

test("an engine that is killed in the last preview is not the program's fault", async () => {
  const upgrade = box.start(...AS_TEXT);
  process.kill(await box.shims.hold("preview"), "SIGKILL");

  const { code, stdout, stderr } = await upgrade.result;

  expect([code, stderr]).toEqual([1, expect.stringContaining("short of memory")]);
  expect(stdout).toMatch(/Everything is as it was\.\n.*run the command again\.\n$/);
  expect(await box.contents()).toEqual(box.original);
});

test("nor is a program that is killed", async () => {
  const { code, json } = await box.cli(...UPGRADE, { env: { KILL_PROGRAM: "true" } });

  expect([code, json.error?.hint]).toEqual([1, expect.stringContaining("short of memory")]);
});

test("a provider that finds the disk full does not block the upgrade", async () => {
  box.setRules([{ versions: "2.0.0", method: "Read", fail: "write /tmp/cache: no space left on device" }]);

  const { code, json } = await box.cli(...UPGRADE);

  expect([code, json.error]).toMatchObject([1, { code: "system", hint: expect.stringContaining("Free some space") }]);
});

test.each([
  ["copy", () => box.tmp],
  ["project", () => box.dir],
])("an SDK that npm could unpack only in part, in the %s, fails the run", async (_, folder) => {
  // With an install script, the project unpacks an SDK of its own.
  box.write("package.json", JSON.stringify({ ...box.readJson("package.json"), scripts: { postinstall: "true" } }));
  const before = await box.contents();
  const fullDisk = join(box.root, "full-disk.cjs");
  const script = `const fs = require("node:fs");
const { open } = fs;
const isFull = (path) => path.startsWith(${JSON.stringify(folder())}) && path.endsWith("@pulumi/acme/index.js");
fs.open = (path, ...rest) => open(isFull(String(path)) ? "/dev/full" : path, ...rest);`;
  writeFileSync(fullDisk, script);
  const env = { NODE_OPTIONS: `--require ${fullDisk}`, npm_config_loglevel: "silent" };

  const { code, json } = await box.cli(...UPGRADE, { env });

  expect([code, json.error]).toMatchObject([
    1,
    { message: expect.stringContaining("left a package incomplete"), hint: expect.stringContaining("Free some space") },
  ]);
  expect(await box.contents()).toEqual(before);
});

function leaveHalfWrittenLock() {
  const locks = join(box.backend, ".pulumi", "locks", "organization", "fixture", "dev");
  mkdirSync(locks, { recursive: true });
  writeFileSync(join(locks, "cut-off.json.tmp"), "");
}

test("a lock file that Pulumi left half written is named, with the command that clears it", async () => {
  leaveHalfWrittenLock();

  const { json } = await box.cli(...UPGRADE);

  expect(json.error).toMatchObject({ code: "locked", message: expect.stringContaining("half-written lock") });
  await paste(box, commandsIn(json.error.hint, "pulumi cancel")[0], { check: true });
  await box.importState(await box.rawState());
});

test("if the import that looks for a lock is cut off too, the lock that it may have left is named", async () => {
  const upgrade = box.start(...UPGRADE);
  for (const _ of ["the upgrade's import", "the rollback's"]) {
    process.kill(await box.shims.hold("stack import"), "SIGKILL");
    box.shims.release();
  }

  const { notices } = JSON.parse((await upgrade.result).stdout);

  expect(notices.flatMap(({ message }) => commandsIn(message, "pulumi"))).toEqual(["pulumi cancel --stack dev"]);
  expect(box.runs()).toMatchObject([{ outcome: "rolled-back", stacks: [{ written: false }] }]);
});

/** The environment of a run in which the disk has no room for a file that holds `text`. */
function withNoRoomFor(text) {
  const fullDisk = join(box.root, "no-room.cjs");
  const script = `const fs = require("node:fs");
const write = fs.writeFileSync;
fs.writeFileSync = (file, data, ...rest) =>
  write(String(data).includes(${JSON.stringify(text)}) ? "/dev/full" : file, data, ...rest);
require("node:module").syncBuiltinESMExports();`;
  writeFileSync(fullDisk, script);
  return { env: { NODE_OPTIONS: `--require ${fullDisk}` } };
}

test("a run that has no room to record its import leaves the stack alone, in the rollback too", async () => {
  const before = await box.rawState();

  const { json } = await box.cli(...UPGRADE, withNoRoomFor('"written": true'));

  expect(json).toMatchObject({ status: "failed", error: { hint: expect.stringContaining("Free some space") } });
  expect(box.runs()[0].journal.map(({ step }) => step)).not.toContain("restore-state");
  expect(await box.rawState()).toBe(before);
});

test("a lock that a rollback has found before it failed is named by the next", async () => {
  const upgrade = box.start(...UPGRADE, withNoRoomFor('"outcome": "rolled-back"'));
  const importing = await box.shims.hold("stack import");
  leaveHalfWrittenLock();
  process.kill(importing, "SIGKILL");
  expect(JSON.parse((await upgrade.result).stdout).status).toBe("rollback-failed");

  const { notices } = (await box.cli(...ROLLBACK)).json;

  expect(notices.flatMap(({ message }) => commandsIn(message, "pulumi"))).toEqual(["pulumi cancel --stack dev"]);
});

test("a write that comes just after the import is read back is not taken for an overwritten one", async () => {
  box.setRules([{ backend: "real", method: "Read", set: { writtenBy: "colleague" } }]);
  const [pulumi, imported] = [join(box.bin, "pulumi"), join(box.root, "imported")];
  const script = `#!/bin/sh
[ "$(pwd -P)" = '${box.dir}' ] || exec '${pulumi}' "$@"
case "$*" in
  *"stack import"*) touch '${imported}' ;;
  *"export --show-secrets"*) if rm '${imported}' 2>/dev/null; then
    '${pulumi}' "$@" && exec '${pulumi}' refresh --yes --skip-preview --stack dev >&2
  fi ;;
esac
exec '${pulumi}' "$@"
`;
  mkdirSync(join(box.root, "colleague"));
  writeFileSync(join(box.root, "colleague", "pulumi"), script, { mode: 0o755 });

  const { json } = await box.cli(...UPGRADE, { env: { PATH: `${join(box.root, "colleague")}:${box.env.PATH}` } });

  expect([json.status, json.error]).toEqual(["upgraded", undefined]);
  expect((await box.contents()).resources.at(-1).outputs.writtenBy).toBe("colleague");
});

test("the drafts and the folder that a kill leaves among the runs are cleared", async () => {
  const unrecorded = join(".upgrade-stack", "20260101-000000-abcd");
  box.write(join(unrecorded, ".upgrade-stack.4242.run.json", "draft"), "{");
  await box.killAt("import");
  const run = join(".upgrade-stack", box.runs()[0].id);
  box.write(join(run, ".upgrade-stack.4242.run.json", "draft"), "{");

  await box.cli(...ROLLBACK);

  expect(box.exists(unrecorded)).toBe(false);
  expect(readdirSync(join(box.dir, run)).filter((name) => name.startsWith(".upgrade-stack"))).toEqual([]);
});
