import { expect, test } from "vitest";
import { isRunning, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { until } from "../../support/shims.mjs";

const box = sharedSandbox();

async function expectAsItBegan(upgrade, exitCode: number, error: string): Promise<void> {
  const { code, json } = await upgrade.result;
  expect([code, json.status, json.error.code], json.error.message).toEqual([exitCode, "failed", error]);
  expect(box.leftovers()).toEqual([]);
  expect(await box.contents()).toEqual(box.original);
  expect(box.writes()).toEqual([]);
}

async function pressCtrlC(upgrade, answer = "Stopping."): Promise<void> {
  process.kill(-upgrade.pid, "SIGINT");
  await until(() => upgrade.output.stderr.includes(answer));
}

test("Ctrl-C in a hop stops a hung provider, and writes nothing", async () => {
  box.setRules([{ method: "Read", hang: true }]);
  const before = box.digest();
  const upgrade = box.start(...UPGRADE);
  await box.waitForCall({ method: "Read" });

  await pressCtrlC(upgrade);

  await expectAsItBegan(upgrade, 8, "cancelled");
  expect(box.digest()).toEqual(before);
});

test("Ctrl-C lets an import finish, and a second one does not cut the restore short", async () => {
  const upgrade = box.start(...UPGRADE);
  const importing = await box.shims.hold("stack import");

  await pressCtrlC(upgrade);
  expect(isRunning(importing)).toBe(true);
  box.shims.release();
  await box.shims.hold("stack import");
  await pressCtrlC(upgrade, "Still stopping.");
  box.shims.release();

  await expectAsItBegan(upgrade, 8, "cancelled");
  expect(box.runs()).toMatchObject([{ outcome: "rolled-back" }]);
});

test("SIGTERM in the install restores state and files", async () => {
  const upgrade = box.start(...UPGRADE);
  await box.shims.hold("npm install");
  expect(box.read("package.json")).toContain("2.0.0");

  upgrade.kill("SIGTERM");

  await expectAsItBegan(upgrade, 8, "cancelled");
});

test("SIGTERM in the confirming preview restores the packages too", async () => {
  box.setRules([{ backend: "real", method: "Check", hang: true }]);
  const upgrade = box.start(...UPGRADE);
  await box.waitForCall({ backend: "real", method: "Check" });
  expect(box.installedVersion("@pulumi/acme")).toBe("2.0.0");

  upgrade.kill("SIGTERM");

  await expectAsItBegan(upgrade, 8, "cancelled");
});

test("--timeout ends a provider that hangs in the confirming preview, and the run is undone", async () => {
  box.setRules([{ backend: "real", method: "Check", hang: true }]);

  await expectAsItBegan(box.start(...UPGRADE, "--timeout", "45s"), 9, "timed-out");

  expect(box.runs()).toMatchObject([{ outcome: "rolled-back" }]);
});
