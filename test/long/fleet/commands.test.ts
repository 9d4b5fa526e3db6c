import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { digest } from "../../support/files.mjs";
import { deployFleet, widgetProgram } from "../../support/fleet.mjs";
import { openProject } from "../../support/project.mjs";
import { emptySandbox, WIDGET } from "../../support/sandbox.mjs";

const closers = [];
let box, fleet;

beforeAll(async () => {
  box = await emptySandbox({ providers: { acme: ["1.0.0", "2.0.0"] }, cleanup: (closer) => closers.push(closer) });
  const { web } = await deployFleet(box, "fleet/apps", { web: { stacks: ["dev"], program: widgetProgram("site") } });
  const advisories = [{ id: "resized", reason: "Sizes change.", at: "2.0.0", types: [WIDGET] }];
  web.write("upgrade-stack.yaml", { formatVersion: 1, provider: "acme", advisories });
  web.write("node_modules/sample/Pulumi.yaml", "name: sample\nruntime: nodejs\n");
  fleet = openProject(box, "fleet");
  fleet.write("broken/Pulumi.yaml", "name: [\n");
});

afterAll(async () => {
  for (const closer of closers) await closer();
});

test("with no file, status takes every project, and an unreadable one hides no other", async () => {
  const { code, stdout } = await fleet.cli("fleet", "status");

  expect(code).toBe(1);
  expect(stdout).toMatch(/^web\/dev +all +acme +1\.0\.0 +1\.0\.0 +2\.0\.0 +1 major, 1 release +1$/m);
  expect(stdout).toContain(`${WIDGET} in web/dev`);
  expect(stdout).toMatch(/broken\/Pulumi\.yaml:\d+:\d+/);
  expect(stdout).not.toContain("sample");
});

test("with no file, a dry run rehearses the rest and writes nothing", async () => {
  const everything = () => digest(box.root, [box.backend, fleet.dir]);
  const before = everything();

  const { code, json } = await fleet.cli("fleet", "upgrade", "--provider", "acme", "--to", "2", "--dry-run", "--json");

  expect([code, json.targets]).toEqual([1, [{ provider: "acme", to: "2.0.0" }]]);
  expect(json.stacks).toMatchObject([
    { folder: "apps/web", name: "dev", status: "rehearsed" },
    { folder: "broken", name: "*", status: "failed" },
  ]);
  expect(everything()).toEqual(before);
});

test("a stack whose variable is not set is not run on whatever else is around", async () => {
  const environment = [{ stacks: ["dev"], variables: { PULUMI_CONFIG_PASSPHRASE: { env: "NOT_SET" } } }];
  const upgrades = [{ provider: "acme", to: "2.0.0" }];
  fleet.write("unset.yaml", { formatVersion: 1, projects: ["**", "!broken"], upgrades, environment });

  const { code, json } = await fleet.cli("fleet", "upgrade", "--file", "unset.yaml", "--yes", "--json");

  expect([code, json.stacks]).toMatchObject([1, [{ status: "failed", reason: expect.stringContaining("NOT_SET") }]]);
});

test("a bad fleet file is bad input, with its line and column", async () => {
  fleet.write("bad.yaml", "formatVersion: 1\nwaves:\n  - nam: canary\n");

  const { code, json } = await fleet.cli("fleet", "upgrade", "--file", "bad.yaml", "--dry-run", "--json");

  expect([code, json.error.message]).toEqual([2, expect.stringContaining('bad.yaml:3:5: waves[0]: unknown key "nam"')]);
});

test("with no terminal and no --yes, nothing starts", async () => {
  expect((await fleet.cli("fleet", "upgrade", "--provider", "acme", "--to", "2")).code).toBe(2);
});

test("the scheduler says when it runs next, and stops cleanly on SIGTERM", async () => {
  fleet.write("yearly.yaml", { formatVersion: 1, schedule: { cron: "0 3 29 2 *", timeZone: "Asia/Tokyo" } });
  const scheduler = fleet.start("fleet", "schedule", "--file", "yearly.yaml");
  await vi.waitUntil(() => scheduler.output.stderr.includes("Next: "), { timeout: 300_000 });

  scheduler.kill("SIGTERM");

  expect(await scheduler.result).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/-02-28T18:00:00.000Z .*29 February/),
  });
});
