import { expect, test } from "vitest";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { until } from "../../support/shims.mjs";

const box = sharedSandbox();

const LOGGED = [...UPGRADE, "--log-level", "warn"];
const retriesIn = (stderr: string): number => stderr.match(/"msg":"retry"/g)?.length ?? 0;

async function writeAsSomeoneElse(): Promise<string> {
  await box.editState(({ resources }) => {
    resources.at(-1).protect = true;
  });
  return box.rawState();
}

test("a run excludes other runs, and stops for a write made during its rehearsal", async () => {
  box.setRules([{ method: "Read", hang: true }]);
  const upgrade = box.start(...UPGRADE);
  await box.waitForCall({ method: "Read" });

  for (const words of [UPGRADE, [...UPGRADE, "--dry-run"], ROLLBACK]) {
    const { code, json } = await box.cli(...words);
    expect([code, json.error.code]).toEqual([1, "locked"]);
    expect(json.error.message).toContain(`process ${upgrade.pid}`);
  }
  const theirs = await writeAsSomeoneElse();
  box.setRules([]);

  const { code, json } = await upgrade.result;
  expect([code, json.error.code]).toEqual([1, "concurrent-write"]);
  expect([await box.rawState(), box.files(), box.leftovers()]).toEqual([theirs, box.original.files, []]);
});

test("a held lock is retried four times, reported with its holder, and not broken", async () => {
  box.lockStack();
  const before = box.digest();

  const { code, json, stderr } = await box.cli(...LOGGED);

  expect([code, json.error.code, retriesIn(stderr)]).toEqual([1, "locked", 4]);
  expect(json.error.message).toContain("colleague@their-laptop (pid 4242)");
  expect(box.digest({ ignore: [".upgrade-stack"] })).toEqual(before);
});

test("a lock that is released and a rate limit that passes only delay the upgrade", async () => {
  box.setRules([{ method: "Read", times: 1, fail: "429 Too Many Requests" }]);
  const unlock = box.lockStack();
  const upgrade = box.start(...LOGGED);
  await until(() => upgrade.output.stderr.includes("currently locked"));
  unlock();

  const { json, stderr } = await upgrade.result;

  expect(json.status, json.error?.message).toBe("upgraded");
  expect(stderr).toMatch(/Too Many Requests.*"msg":"retry"/);
});

test("what the lock's holder writes is intact", async () => {
  const unlock = box.lockStack();
  const upgrade = box.start(...LOGGED);
  await until(() => upgrade.output.stderr.includes("currently locked"));
  await box.shims.hold("stack export");
  unlock();
  const theirs = await writeAsSomeoneElse();
  box.shims.release();

  const { code, json } = await upgrade.result;

  expect([code, json.error.code]).toEqual([1, "concurrent-write"]);
  expect(await box.rawState()).toBe(theirs);
});

test("a file that is edited while the state is imported is intact", async () => {
  const upgrade = box.start(...UPGRADE);
  await box.shims.hold("stack import");
  const edited = `${box.read("Pulumi.dev.yaml")}# edited\n`;
  box.write("Pulumi.dev.yaml", edited);
  box.shims.release();

  const { code, json } = await upgrade.result;

  expect([code, json.error.code, box.read("Pulumi.dev.yaml")]).toEqual([1, "concurrent-write", edited]);
  expect((await box.contents()).resources).toEqual(box.original.resources);
});

test("an error that is not transient is not retried", async () => {
  box.setRules([{ versions: "2.0.0", method: "Read", fail: "403 Forbidden" }]);

  const { code, stderr } = await box.cli(...LOGGED, "--no-repair");

  expect([code, retriesIn(stderr)]).toEqual([7, 0]);
  expect(box.calls({ method: "Read", version: "2.0.0" })).toHaveLength(1);
});
