import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { preparePass } from "../../src/fleet/agenda/pass.js";
import { approveWave, RolloutStore } from "../../src/fleet/agenda/rollout.js";
import { concludePass } from "../../src/fleet/execution/fleet-report.js";
import { takeInventory } from "../../src/fleet/inventory/take-inventory.js";
import { commandLines } from "../support/commands.js";
import { fileOf, projectsOf, use } from "../support/fleet-facts.js";

vi.mock("../../src/fleet/inventory/take-inventory.js");

const BLOCKED = { status: "blocked" };
const POSTPONED = { status: "awaiting-approval", postponed: true };
const settings = {
  upgrades: [{ provider: "acme", to: "latest" }],
  waves: [{ name: "live", approval: true, soak: "1h" }],
  schedule: { cron: "0 3 * * *", apply: true },
};
let fleet;

function newest(version: string) {
  const releases = new Map([["acme", { versions: [version] }]]);
  vi.mocked(takeInventory).mockResolvedValue({ projects: projectsOf({ "a/dev": [] }), releases, notices: [] });
}

async function passEnding(...stacks) {
  newest("2.0.0");
  await concludePass(fleet, await preparePass(fleet, {}), { stacks });
  newest("3.0.0");
}

beforeEach(() => {
  fleet = { root: mkdtempSync(join(tmpdir(), "fleet-")), file: fileOf(settings), options: {}, commands: commandLines };
  return () => rmSync(fleet.root, { recursive: true });
});

test.each([
  [[POSTPONED], {}, "2.0.0"],
  [[POSTPONED], { dryRun: true }, "2.0.0"],
  [[BLOCKED], {}, "2.0.0"],
  [[BLOCKED, POSTPONED], { scheduled: true }, "2.0.0"],
  [[BLOCKED], { scheduled: true }, "3.0.0"],
  [[POSTPONED], { restart: true }, "3.0.0"],
  [[{ status: "upgraded" }], {}, "3.0.0"],
])("after a pass to 2.0.0 that ends %j, one with %j goes to %s", async (stacks, options, to) => {
  await passEnding(...stacks);

  expect((await preparePass(fleet, options)).rollout.targets).toEqual([{ provider: "acme", to }]);
});

test("an approval holds for its own rollout only", async () => {
  const needsApproval = async (options) => (await preparePass(fleet, options)).agenda.waves[0].needsApproval;
  await expect(approveWave(fleet, "live")).rejects.toThrow("No rollout is under way");
  await passEnding(POSTPONED);
  await expect(approveWave(fleet, "life")).rejects.toThrow("No wave named life");

  await approveWave(fleet, "live");

  expect([await needsApproval({}), await needsApproval({ restart: true })]).toEqual([false, true]);
});

test("a schedule that does not say apply rehearses every wave at once, and records nothing", async () => {
  newest("2.0.0");
  fleet.file = fileOf({ ...settings, schedule: { cron: "0 3 * * *" } });

  const pass = await preparePass(fleet, { scheduled: true });
  await concludePass(fleet, pass, { stacks: [BLOCKED] });

  expect(pass).toMatchObject({ dryRun: true, agenda: { waves: [{ soakMs: 0, needsApproval: false }] } });
  expect(await new RolloutStore(fleet).unfinished()).toBeUndefined();
});

test.each([
  ['{ "formatVersion": 2 }', "written by a later upgrade-stack"],
  ["{", "not a valid record"],
])("the stored progress %s is refused", async (text, message) => {
  await passEnding(POSTPONED);
  writeFileSync(join(new RolloutStore(fleet).folder, "rollout.json"), text);

  await expect(preparePass(fleet, {})).rejects.toThrow(message);
});

test("without the canary's run, its soak counts from its state, and a later deployment does not move that", async () => {
  fleet.file = fileOf({ ...settings, waves: [{ name: "canary", stacks: ["dev"], soak: "4h" }, { name: "live" }] });
  const passWith = (savedAt) => {
    const projects = projectsOf({ "a/dev": [], "a/prod": [] }, { "a/dev": { providers: [use("2.0.0")], savedAt } });
    const releases = new Map([["acme", { versions: ["2.0.0"] }]]);
    vi.mocked(takeInventory).mockResolvedValue({ projects, releases, notices: [] });
    return preparePass(fleet, {});
  };
  const upgradedAt = "2030-01-01T00:00:00.000Z";

  const first = await passWith(upgradedAt);
  await concludePass(fleet, first, { stacks: [POSTPONED] });
  const second = await passWith("2030-01-01T03:00:00.000Z");

  expect([first, second].map(({ agenda }) => agenda.waves[0].upgradedAt)).toEqual(
    Array(2).fill(Date.parse(upgradedAt)),
  );
  expect(first.notices).toMatchObject([{ message: expect.stringContaining("No run says when a/dev was upgraded") }]);
});
