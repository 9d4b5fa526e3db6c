import { expect, test } from "vitest";
import { deployFleet, widgetProgram } from "../../support/fleet.mjs";
import { pushToForge } from "../../support/forge.mjs";
import { commitAll, GIT_ENV } from "../../support/git.mjs";
import { openProject } from "../../support/project.mjs";
import { emptySandbox, providerVersions, resourceNamed, sandbox } from "../../support/sandbox.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";
import { startTemporal } from "../../support/toolchain/temporal.mjs";

const PROVIDERS = { acme: ["1.0.0", "2.0.0"] };
const TARGET = ["--provider", "acme", "--to", "2.0.0"];
const statusesIn = ({ stacks }) => stacks.map(({ project, name, status }) => `${project}/${name} ${status}`);

test("a changed output blocks only if a reader would change, and a dry run looks past it", async () => {
  const box = await emptySandbox({ providers: PROVIDERS });
  const network = `${widgetProgram("subnet")}exports.sdk = { version: acme.version };\n`;
  const readsVersion = 'new pulumi.StackReference("organization/network/prod").getOutput("sdk")';
  await deployFleet(box, "fleet", {
    network: { stacks: ["dev", "prod"], program: network },
    data: { stacks: ["dev"], program: widgetProgram("database", { reads: "network" }) },
    web: { stacks: ["prod"], program: widgetProgram("site", { size: readsVersion }) },
  });
  box.setRules([{ versions: "2", name: "site", update: "size" }]);
  const fleet = openProject(box, "fleet");
  const waves = [{ name: "canary", stacks: ["dev"] }, { name: "live" }];
  fleet.write("fleet.yaml", { formatVersion: 1, waves });

  const { json, stderr } = await fleet.cli("fleet", "upgrade", ...TARGET, "--dry-run", "--json");

  expect(statusesIn(json), stderr).toEqual([
    "data/dev rehearsed",
    "network/dev rehearsed",
    "network/prod blocked",
    "web/prod blocked",
  ]);
  const [, harmless, harmful] = json.stacks;
  expect(harmless.pendingChanges).toMatchObject([{ kind: "output", because: "allowance" }]);
  expect(harmless.allowances[0].reason).toContain("referenced by data/dev");
  expect(harmful.anomalies).toMatchObject([{ message: expect.stringContaining("web/prod would change site.") }]);
});

test("a rollout remembers an allowance, a URN to forget and a baseline, each for its own stack", async () => {
  const waves = [
    { name: "canary", stacks: ["dev"] },
    { name: "live", approval: true },
  ];
  const box = await sandbox({
    providers: PROVIDERS,
    stacks: ["dev", "prod"],
    program: `new acme.Widget("web", { size: 1 }); new acme.Widget("old", { size: 1 });`,
    files: { "fleet.yaml": { formatVersion: 1, waves }, ".gitignore": "node_modules\n" },
  });
  Object.assign(box.env, GIT_ENV);
  const git = await commitAll(box.dir);
  box.setProgram(`new acme.Widget("web", { size: 1 });`);
  await git("commit", "--all", "--message", "Drop the old widget");
  box.setRules([{ versions: "2", name: "web", update: "size" }]);
  const { urn } = resourceNamed(await box.state("prod"), "old");
  const pass = (...flags) => box.cli("fleet", "upgrade", ...TARGET, "--yes", "--json", ...flags);

  for (const mistake of [
    ["--for", "fixture/prd"],
    ["--forget", `${urn}er`],
    ["--baseline", "nowhere"],
  ]) {
    expect((await pass(...mistake)).code).toBe(2);
  }
  const first = await pass("--for", "prod", "--forget", urn, "--baseline", "HEAD");
  const baseline = await git("rev-parse", "HEAD");
  expect(statusesIn(first.json), first.stderr).toEqual(["fixture/dev blocked", "fixture/prod skipped"]);

  const { command } = first.json.stacks[0].unblocking;
  const allowed = await paste(box, `${command.replace("REASON", "'It only resizes.'")} --json --git-commit`);
  expect(statusesIn(JSON.parse(allowed.stdout)), allowed.stderr).toEqual([
    "fixture/dev upgraded",
    "fixture/prod awaiting-approval",
  ]);

  await box.cli("fleet", "approve", "live");
  const second = await pass();
  expect(second.json.stacks[1].anomalies, second.stderr).toMatchObject([{ kind: "update" }]);
  expect(second.stderr).toContain(`at commit ${baseline.slice(0, 12)}`);

  box.setRules([]);
  expect((await pass()).json.status).toBe("upgraded");
  const state = await box.state("prod");
  expect(() => resourceNamed(state, "old")).toThrow("no resource");
  expect([box.writes(), await git("status", "--porcelain")]).toEqual([[], ""]);
});

test("a single project proposes its manifest and lockfile, and moves the state after the merge", async () => {
  const box = await sandbox({
    providers: PROVIDERS,
    stacks: ["dev", "prod"],
    files: { ".gitignore": "node_modules\n" },
  });
  Object.assign(box.env, GIT_ENV);
  const forge = await pushToForge(box, box.dir);
  const before = box.digest({ ignore: [".git"] });

  const { code, stdout, stderr } = await box.cli(...TARGET, "--propose");

  expect([code, box.digest({ ignore: [".git"] })], stdout + stderr).toEqual([0, before]);
  const [request] = await forge.pullRequests();
  expect(stdout).toContain(request.url);
  expect(await forge.inRemote("diff", "--name-only", "main", request.head)).toBe("package-lock.json\npackage.json");

  await forge.mergeAll();
  const moved = await paste(box, `${commandsIn(stdout, "upgrade-stack").at(-1)} --yes`);

  expect([moved.code, await forge.git("status", "--porcelain")], moved.stdout + moved.stderr).toEqual([0, ""]);
  for (const stack of ["dev", "prod"]) expect(providerVersions(await box.state(stack), "acme")).toEqual(["2.0.0"]);
});

test("after a bump by hand, a fleet proposes the config's patch before it moves the state", async () => {
  const operations = [{ move: { from: "zone", to: "location" } }];
  const patches = [{ id: "location", at: "2.0.0", reason: "Renamed.", types: ["pulumi:providers:acme"], operations }];
  const files = {
    ".gitignore": "node_modules\n",
    "upgrade-stack.yaml": { formatVersion: 1, provider: "acme", patches },
    "fleet.yaml": { formatVersion: 1, propose: true },
  };
  const box = await sandbox({ providers: PROVIDERS, config: { "acme:zone": "north" }, files });
  Object.assign(box.env, GIT_ENV);
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  const forge = await pushToForge(box, box.dir);
  const before = await box.rawState();

  const first = await box.cli("fleet", "upgrade", "--yes", "--json");
  expect([first.json.status, await box.rawState()], first.stdout).toEqual(["proposed", before]);
  await forge.mergeAll();
  expect(box.read("Pulumi.dev.yaml")).toContain("acme:location: north");

  const second = await box.cli("fleet", "upgrade", "--yes", "--json");
  expect([second.json.status, await forge.git("status", "--porcelain")], second.stdout).toEqual(["upgraded", ""]);
  expect(await forge.branches()).toEqual(["main"]);
});

test("on Temporal, the printed --allow works, and no value reaches the server", async () => {
  const box = await sandbox({ providers: PROVIDERS });
  box.setRules([{ versions: "2", name: "web", update: "size" }]);
  const temporal = await startTemporal(box);
  const shared = ["--temporal", temporal.address, "--runs-dir", "../runs"];
  box.start("fleet", "worker", ...shared);
  const blocked = await box.cli("fleet", "upgrade", ...TARGET, ...shared, "--yes", "--json");

  const allowed = await paste(box, blocked.json.stacks[0].unblocking.command.replace("REASON", "'It only resizes.'"));

  expect([blocked.code, allowed.code], allowed.stdout + allowed.stderr).toEqual([7, 0]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
  const { stdout } = await temporal.cli("workflow", "show", "--workflow-id", "upgrade-stack-fleet", "--output", "json");
  const payloads = [...stdout.matchAll(/"data":\s*"([^"]*)"/g)].map(([, data]) => atob(data)).join("\n");
  expect(payloads).toContain("fixture/dev");
  expect(payloads).not.toMatch(/urn:pulumi|size/);
});
