import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { JOURNAL_STEPS } from "../../../src/core/events.js";
import { isRunning, ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { providerVersions } from "../../support/sandbox.mjs";
import { paste, until } from "../../support/shims.mjs";

const box = sharedSandbox();

const killed = new Set<string>();

/** The backend and the project as a kill at that step leaves them. Each kill is made once. */
async function afterKillAt(step: string): Promise<void> {
  if (killed.has(step)) return box.load(step);
  await box.killAt(step);
  box.save(step);
  killed.add(step);
}

async function expectRefusal(step: string): Promise<void> {
  const { code, json } = await box.cli(...UPGRADE);
  expect([code, json.error]).toEqual([
    1,
    {
      code: "unfinished-run",
      message: expect.stringContaining(`its last step was "${step}"`),
      hint: expect.stringContaining("upgrade-stack rollback --yes"),
    },
  ]);
}

async function expectRecovery(rollback = box.cli(...ROLLBACK)) {
  const { code, json } = await rollback;
  expect([code, json.status], json.error?.message).toEqual([0, "rolled-back"]);
  expect(await box.contents()).toEqual(box.original);
  expect(box.runs()).toMatchObject([{ outcome: "rolled-back" }]);
  expect(box.leftovers()).toEqual([]);
  expect(box.writes()).toEqual([]);
  return json;
}

/** Kills the tool alone, and leaves its import waiting with the state on its input. */
async function killDuringImport(): Promise<number> {
  const upgrade = box.start(...UPGRADE);
  const orphan = await box.shims.hold("stack import");
  await until(() => box.runs()[0].journal.at(-1).children[0]?.pid === orphan);
  // The tool sends the state before it next looks at a signal, so its answer shows that the state is sent.
  upgrade.kill("SIGTERM");
  await until(() => upgrade.output.stderr.includes("Stopping."));
  upgrade.kill("SIGKILL");
  await upgrade.result;
  return orphan;
}

test.each(JOURNAL_STEPS.filter((step) => !step.startsWith("restore")))("a kill at %s is rolled back", async (step) => {
  await afterKillAt(step);
  expect(readdirSync(box.tmp)).toContainEqual(expect.stringMatching(/^upgrade-stack-scratch-/));

  await expectRefusal(step);
  await expectRecovery();
});

test.each(JOURNAL_STEPS.filter((step) => step.startsWith("restore")))(
  "a rollback killed at %s is finished by the next",
  async (step) => {
    await afterKillAt("confirm");
    await box.killAt(step, "rollback");

    await expectRefusal(step);
    await expectRecovery();
  },
);

test("rollback waits for an orphaned import, and undoes what it writes", async () => {
  const orphan = await killDuringImport();
  const before = await box.rawState();
  const started = box.shims.commands().length;

  const rollback = box.start(...ROLLBACK);
  // Had it not waited, it would be reading the stack well before a second command of the tool has ended.
  for (const _ of [1, 2]) expect((await box.cli("history")).stdout).toContain("A run is unfinished");
  expect([box.shims.commands().length, isRunning(orphan)]).toEqual([started, true]);
  box.shims.release();

  await expectRecovery(rollback.result);
  expect(await box.rawState()).not.toBe(before);
});

test("a lock that the kill left is named with the command that clears it", async () => {
  await afterKillAt("confirm");
  box.lockStack();
  const files = box.files();

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.status]).toEqual([10, "rollback-failed"]);
  expect(json.error.message).toContain("colleague@their-laptop (pid 4242)");
  expect(json.error.hint).toContain("`pulumi cancel --stack dev`");
  expect(box.files(), "the files stay with the state").toMatchObject({
    "project/package.json": files["project/package.json"],
  });
  await box.pulumi("cancel", "--stack", "dev", "--yes");
  await expectRecovery();
});

test("a lock is named even if the killed import wrote nothing", async () => {
  process.kill(-(await killDuringImport()), "SIGKILL");
  box.lockStack();

  const { notices } = await expectRecovery();

  expect(notices).toMatchObject([{ message: expect.stringMatching(/their-laptop.*pulumi cancel --stack dev/s) }]);
});

test("a provider that hangs on after a kill is ended by the next command", async () => {
  box.setRules([{ method: "Read", hang: true }]);
  const upgrade = box.start(...UPGRADE);
  const { pid } = await box.waitForCall({ method: "Read" });
  upgrade.kill("SIGKILL");
  await upgrade.result;
  expect(box.leftovers()).toEqual(expect.arrayContaining([pid, expect.stringMatching(/^automation-logs/)]));

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.notices[0].message]).toEqual([0, "There is no run to roll back."]);
  expect(box.leftovers()).toEqual([]);
  expect(box.files()).toEqual(box.original.files);
});

test("a manifest that a package manager left half written is restored, and saved", async () => {
  await afterKillAt("files");
  box.write("package.json", '{ "name": "fix');

  await expectRefusal("files");
  const { notices } = await expectRecovery();

  expect(box.read(/saved as (.*)\.$/.exec(notices[0].message)?.[1])).toBe('{ "name": "fix');
});

test("a config file that was edited after the kill is kept", async () => {
  await afterKillAt("install");
  const edited = `${box.read("Pulumi.dev.yaml")}# edited\n`;
  box.write("Pulumi.dev.yaml", edited);

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.files]).toEqual([0, ["package.json", "package-lock.json"]]);
  expect(json.notices[0].message).toContain("Pulumi.dev.yaml changed after the run");
  expect(box.read("Pulumi.dev.yaml")).toBe(edited);
});

test("a state that is neither the backup nor the intended one is refused, until the run is abandoned", async () => {
  await afterKillAt("confirm");
  await box.editState(({ resources }) => {
    resources.at(-1).protect = true;
  });
  const theirs = await box.rawState();

  const { code, json } = await box.cli(...ROLLBACK);
  expect([code, json.error.code, json.error.hint]).toEqual([
    1,
    "rollback-refused",
    expect.stringContaining("--abandon"),
  ]);

  expect((await box.cli(...ROLLBACK, "--abandon")).code).toBe(0);
  expect(box.runs()).toMatchObject([{ outcome: "abandoned" }]);
  expect(await box.rawState()).toBe(theirs);
  expect(providerVersions(JSON.parse(theirs), "acme")).toEqual(["2.0.0"]);
  expect((await box.cli(...UPGRADE)).json.status).toBe("up-to-date");
});

test.each([
  ["none of its files", {}, []],
  ["an exact version, on the way to a range", { "package.json": "2.0.0" }, ["package.json"]],
])("an abandoned run that had written %s is finished by the next upgrade", async (_, pins, putBack) => {
  await box.cli(...UPGRADE);
  const upgraded = box.files();
  box.load("start");
  await afterKillAt("files");
  for (const [file, version] of Object.entries(pins))
    box.write(file, box.read(file).replace(/("@pulumi\/acme": )"[^"]*"/, `$1"${version}"`));

  const { json } = await box.cli(...ROLLBACK, "--abandon");
  const commands = json.notices.flatMap(({ message }) => message.match(/cp -- .*/g) ?? []);
  for (const line of commands) await paste(box, line, { check: true });
  const { code } = await box.cli(...UPGRADE);

  expect(commands.map((line) => line.split("/").at(-1))).toEqual(putBack);
  expect([code, box.files()]).toEqual([0, upgraded]);
});

test("a disk that fills up in the middle of the backup leaves no run", async () => {
  const before = await box.rawState();

  const report = await box.fillDiskAt("backup", Math.floor(before.length / 2));

  expect(report).toMatchObject({ status: "failed", error: { code: "system" } });
  expect([box.runs(), box.leftovers()]).toEqual([[], []]);
  expect([await box.rawState(), box.files()]).toEqual([before, box.original.files]);
});

test.each(["import", "files", "confirm"])("a disk that is full from %s on is recovered from", async (step) => {
  const report = await box.fillDiskAt(step);

  expect(report).toMatchObject({
    status: "rollback-failed",
    error: { hint: expect.stringContaining("The backup is in") },
  });
  await expectRefusal(step);
  await expectRecovery();
});
