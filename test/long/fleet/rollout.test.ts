import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { deployFleet, releaseAcme, widgetProgram } from "../../support/fleet.mjs";
import { openProject } from "../../support/project.mjs";
import { emptySandbox, providerVersions } from "../../support/sandbox.mjs";
import { listen } from "../../support/stand-ins/loopback.mjs";
import { startTemporal } from "../../support/toolchain/temporal.mjs";

const STACKS = ["dev", "staging", "prod"];
const POISON = { versions: ">=2", stack: "prod", name: "database", replace: "size" };
const PATIENTLY = { timeout: 900_000, interval: 200 };

const FLEET_FILE = `
formatVersion: 1
name: shop
upgrades: [{ provider: acme, to: latest, minimumReleaseAge: 7d }]
environment:
  - variables: { PULUMI_CONFIG_PASSPHRASE: { env: SHOP_PASSPHRASE } }
waves:
  - { name: canary, stacks: [dev], soak: 1s }
  - { name: live, approval: true }
failureBudget: 1
schedule: { cron: "0 3 1 1 *", timeZone: Asia/Tokyo, apply: true, webhook: { env: SHOP_WEBHOOK } }
`;

/** data/prod is poisoned. data/staging shares its run, and web reads data. */
const HELD = { "data/prod": "blocked", "data/staging": "skipped", "web/prod": "skipped", "web/staging": "skipped" };

const closers = [];
const messages = [];
const before = new Map();
let box, fleet, projects, env;

const labels = () => Object.keys(projects).flatMap((project) => STACKS.map((stack) => `${project}/${stack}`));
const statusesIn = ({ stacks }) => Object.fromEntries(stacks.map((s) => [`${s.project}/${s.name}`, s.status]));
const stackIn = ({ stacks }, label) => stacks.find(({ project, name }) => `${project}/${name}` === label);
const rawState = (label) => projects[label.split("/")[0]].rawState(label.split("/")[1]);
const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });

beforeAll(async () => {
  box = await emptySandbox({
    passphrase: true,
    providers: { acme: ["1.0.0", "2.0.0"] },
    cleanup: (closer) => closers.push(closer),
  });
  // By name, data would go before the network that it reads.
  projects = await deployFleet(box, "fleet", {
    network: { stacks: STACKS, program: widgetProgram("subnet") },
    data: { stacks: STACKS, program: widgetProgram("database", { reads: "network" }) },
    web: { stacks: STACKS, program: widgetProgram("site", { reads: "data" }) },
    tools: { stacks: STACKS, program: widgetProgram("runner") },
  });
  // An undeployed edit, which only a baseline can tell from an effect of the upgrade.
  projects.tools.write("index.js", widgetProgram("runner", { size: 'pulumi.getStack() === "prod" ? 2 : 1' }));
  for (const label of labels()) before.set(label, await rawState(label));

  const webhook = await listen(async (request, response) => {
    messages.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    response.end("ok");
  });
  closers.push(webhook.close);
  env = {
    PULUMI_CONFIG_PASSPHRASE: "not the fleet's",
    SHOP_PASSPHRASE: box.env.PULUMI_CONFIG_PASSPHRASE,
    SHOP_WEBHOOK: `${webhook.url}/hook`,
  };

  fleet = openProject(box, "fleet");
  fleet.write("fleet.yaml", FLEET_FILE);
  fleet.write(".gitignore", "node_modules\n");
  for (const words of [
    "init",
    "config user.name Test",
    "config user.email test@example.com",
    "add .",
    "commit -m Start",
  ])
    await fleet.run("git", ...words.split(" "));
  for (const folder of [fleet.dir, box.backend]) copy(folder, `${folder}-deployed`);
});

afterAll(async () => {
  for (const closer of closers) await closer();
});

function restoreFleet() {
  for (const folder of [fleet.dir, box.backend]) {
    rmSync(folder, { recursive: true });
    copy(`${folder}-deployed`, folder);
  }
  box.setRules([POISON]);
  box.clearCalls();
}

async function expectOnlyThePoisonedPartHeld({ code, json, stderr }) {
  expect(statusesIn(json), stderr).toEqual({ ...Object.fromEntries(labels().map((l) => [l, "upgraded"])), ...HELD });
  expect([code, json.status, json.targets]).toEqual([7, "blocked", [{ provider: "acme", to: "2.0.0" }]]);
  expect(stackIn(json, "data/prod").anomalies).toMatchObject([{ kind: "replace" }, { kind: "output" }]);
  expect(stackIn(json, "web/prod").reason).toContain("data/prod");
  expect(stackIn(json, "tools/prod").pendingChanges).toMatchObject([{ kind: "update", because: "baseline" }]);

  const content = ({ deployment }) =>
    deployment.resources
      .filter(({ type }) => !type.startsWith("pulumi:providers:"))
      .map(({ urn, id, inputs, outputs }) => ({ urn, id, inputs, outputs }));
  for (const [label, was] of before) {
    const now = await rawState(label);
    if (label in HELD) expect(now, label).toBe(was);
    else expect(providerVersions(JSON.parse(now), "acme"), label).toEqual(["2.0.0"]);
    expect(content(JSON.parse(now)), label).toEqual(content(JSON.parse(was)));
  }
  expect(box.writes()).toEqual([]);
}

test("on Temporal, a worker that is killed mid-upgrade loses nothing", async () => {
  restoreFleet();
  // The confirming preview comes after the import, so the worker dies with state and manifest both written.
  const confirming = { backend: "real", name: "subnet", method: "Check" };
  box.setRules([POISON, { ...confirming, hang: true }]);
  const temporal = await startTemporal(box);
  const runs = join(box.root, "runs");
  const shared = ["--temporal", temporal.address, "--runs-dir", runs];
  const workers = [1, 2].map(() => fleet.start("fleet", "worker", ...shared, "--log-level", "info", { env }));
  const client = fleet.start("fleet", "upgrade", ...shared, "--yes", "--json");

  await box.waitForCall({ ...confirming, stack: "dev" }, PATIENTLY.timeout);
  const holder = projects.network.readJson(".upgrade-stack.lock/holder.json").pid;
  const victim = workers.find(({ pid }) => pid === holder);
  victim.kill("SIGKILL");
  expect(providerVersions(JSON.parse(await rawState("network/dev")), "acme")).toEqual(["2.0.0"]);
  box.setRules([POISON]);

  const second = await fleet.cli("fleet", "upgrade", ...shared, "--yes", "--json");
  expect([second.code, second.json.error.code]).toEqual([1, "locked"]);
  await vi.waitUntil(() => client.output.stderr.includes("fleet approve live") || client.exitCode !== null, PATIENTLY);
  expect(box.calls({ stack: ["staging", "prod"] })).toEqual([]);
  expect((await fleet.cli("fleet", "approve", "live", ...shared)).code).toBe(0);

  const result = await client.result;
  await expectOnlyThePoisonedPartHeld(result);
  expect(result.json.notices).toContainEqual({
    kind: "recovery",
    message: expect.stringMatching(/^network: .* cut off/),
  });
  const records = readdirSync(join(runs, "project-network")).filter((name) => !name.startsWith("."));
  const outcomes = records.sort().map((id) => fleet.readJson(join(runs, "project-network", id, "run.json")).outcome);
  expect(outcomes).toEqual(["rolled-back", "upgraded", "upgraded"]);

  const { stdout } = await temporal.cli("workflow", "show", "--workflow-id", "upgrade-stack-shop", "--output", "json");
  const payloads = [...stdout.matchAll(/"data":\s*"([^"]*)"/g)].map(([, data]) => atob(data)).join("\n");
  expect(payloads).toContain("network:dev");
  for (const text of ["urn:pulumi", "dev-subnet", env.SHOP_PASSPHRASE, env.SHOP_WEBHOOK])
    expect(payloads).not.toContain(text);

  // The schedule's job, on a fleet that leaves it nothing to do.
  fleet.write("fleet.yaml", `${FLEET_FILE}projects: [network]\n`);
  const created = await fleet.cli("fleet", "schedule", "--temporal", temporal.address, "--json");
  const updated = await fleet.cli("fleet", "schedule", "--temporal", temporal.address, "--json");
  const own = await fleet.cli("fleet", "schedule", "--next", "3", "--json");
  expect([created.json.times, updated.json.times], created.stderr).toEqual([own.json.times, own.json.times]);
  await temporal.cli("schedule", "trigger", "--schedule-id", created.json.schedule);
  await vi.waitUntil(() => messages.length > 0, PATIENTLY);
  expect(messages.pop().text).toContain("3 stacks: 3 upgraded");

  const survivor = workers.find((worker) => worker !== victim);
  survivor.kill("SIGTERM");
  expect((await survivor.result).code).toBe(0);
});

test("in process, a scheduled pass takes the canary, and the next one continues on the same release", async () => {
  restoreFleet();

  const first = await fleet.cli("fleet", "schedule", "--once", "--json", { env });

  expect([first.code, first.json.status], first.stderr).toEqual([0, "awaiting-approval"]);
  const expected = labels().map((label) => [label, label.endsWith("/dev") ? "upgraded" : "awaiting-approval"]);
  expect(statusesIn(first.json)).toEqual(Object.fromEntries(expected));
  const refreshed = box.calls({ method: "Read" }).map(({ name }) => name);
  expect(refreshed.filter((name) => name !== "runner")).toEqual(["subnet", "database", "site"]);
  expect((await fleet.run("git", "status", "--porcelain")).stdout).toBe("");
  expect((await fleet.run("git", "log", "--format=%s")).stdout).toBe(`${"Upgrade acme to 2.0.0\n".repeat(4)}Start\n`);
  expect(messages.pop().text).toContain("12 stacks: 8 awaiting-approval, 4 upgraded");

  releaseAcme(box, "3.0.0");
  expect((await fleet.cli("fleet", "approve", "live")).stdout).toContain("acme 2.0.0");
  const reports = ["--json", "--html", "../report.html", "--markdown", "../report.md"];
  const second = await fleet.cli("fleet", "upgrade", "--yes", ...reports, { env });

  await expectOnlyThePoisonedPartHeld(second);
  expect(second.json.fleet.rollout).toBe(first.json.fleet.rollout);
  expect(second.stderr).toContain(`Install what run ${stackIn(first.json, "tools/dev").run.id} saved`);
  for (const file of ["../report.html", "../report.md"])
    expect(fleet.read(file)).toContain("12 stacks: 1 blocked, 3 skipped, 8 upgraded.");
  expect(box.filesContaining(env.SHOP_PASSPHRASE)).toEqual([]);
});
