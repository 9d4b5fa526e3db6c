import { statSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { providerVersions, resourceNamed, sandbox } from "../support/sandbox.mjs";

const TO_3 = ["--provider", "acme", "--to", "3.0.0"];
const versionsOf = ({ stacks }) => stacks[0].hops.map(({ version }) => version);
const plan = (rules) => JSON.stringify({ formatVersion: 1, provider: "acme", ...rules });

test("an upgrade moves state, manifest, lockfile and packages, and only reads the cloud", async () => {
  const box = await sandbox({ stacks: ["dev", "prod"], config: { "acme:region": "north" } });
  const [backup, prod, config] = [await box.rawState(), await box.rawState("prod"), box.read("Pulumi.dev.yaml")];

  const { code, json, stderr } = await box.cli(...TO_3, "--yes", "--json");

  expect(code, stderr).toBe(0);
  expect(json).toMatchObject({
    formatVersion: 1,
    status: "upgraded",
    targets: [{ provider: "acme", to: "3.0.0" }],
    stacks: [{ project: "fixture", name: "dev", status: "upgraded", anomalies: [], pendingChanges: [], notices: [] }],
    files: ["package.json", "package-lock.json"],
    notices: [{ kind: "left-behind", message: expect.stringContaining("prod stays on acme 1.0.0") }],
  });
  expect(versionsOf(json)).toEqual(["2.0.0", "3.0.0"]);
  const state = await box.state();
  expect(providerVersions(state, "acme")).toEqual(["3.0.0"]);
  expect(resourceNamed(state, "web").provider).toContain("::default_3_0_0::");
  expect(box.readJson("package.json").dependencies["@pulumi/acme"]).toBe("^3.0.0");
  expect(box.readJson("package-lock.json").packages["node_modules/@pulumi/acme"].version).toBe("3.0.0");
  expect(box.installedVersion("@pulumi/acme")).toBe("3.0.0");
  expect(box.calls({ method: "Read" }).map(({ version }) => version)).toEqual(["2.0.0", "3.0.0"]);
  expect(box.writes()).toEqual([]);

  expect(await readFile(join(json.run.directory, "state-1-dev.json"), "utf8")).toBe(backup);
  expect(statSync(json.run.directory).mode & 0o777).toBe(0o700);
  expect(box.read(".upgrade-stack/.gitignore")).toBe("*\n");
  expect([await box.rawState("prod"), box.read("Pulumi.dev.yaml")]).toEqual([prod, config]);
  expect((await box.pulumi("stack", "--show-name")).stdout.trim()).toBe("dev");
  expect((await readdir(box.tmp)).filter((name) => name.startsWith("upgrade-stack"))).toEqual([]);
  expect((await box.cli(...TO_3, "--yes", "--json")).json.status).toBe("up-to-date");
});

test("a stack that needs a stop passes with it, and is blocked without it", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0", "2.0.0", "2.5.0", "3.0.0"] },
    rules: [
      { versions: "1.0.0", method: "Create", set: { legacy: true } },
      { versions: "2.0.0", set: { legacy: "migrated" } },
      { versions: ">=3", when: { path: "legacy", equals: true }, fail: "cannot read what 1.x wrote" },
    ],
  });
  const before = box.digest();

  const without = await box.cli(...TO_3, "--yes", "--no-repair", "--json");
  expect([without.code, without.json.status, versionsOf(without.json)]).toEqual([7, "blocked", ["2.5.0", "3.0.0"]]);
  expect(without.json.stacks[0].anomalies).toMatchObject([
    {
      kind: "error",
      hop: "3.0.0",
      urn: expect.stringMatching(/::web$/),
      message: expect.stringContaining("what 1.x wrote"),
    },
  ]);
  expect(box.digest()).toEqual(before);

  box.write("upgrade-stack.yaml", plan({ stops: [{ id: "early", version: "2.0.0", reason: "It migrates." }] }));
  const { json } = await box.cli(...TO_3, "--dry-run", "--no-repair", "--json");
  expect(json.status).toBe("rehearsed");
  expect(json.stacks[0].hops[0]).toMatchObject({ version: "2.0.0", reason: "It migrates." });
});

test("a stack that needs a patch passes with it, and is blocked without it", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0", "3.0.0"] },
    rules: [
      { versions: "1.0.0", method: "Create", set: { ports: [80] } },
      { versions: ">=3", method: "Diff", when: { path: "ports", is: "list" }, replace: "ports" },
    ],
  });
  const without = await box.cli(...TO_3, "--dry-run", "--json");
  expect([without.code, without.json.status]).toEqual([7, "blocked"]);

  const operations = [{ convert: { path: "ports", using: "unwrapList" } }];
  const patch = { id: "one-port", at: "3.0.0", reason: "One port now.", types: ["acme:index:Widget"], operations };
  box.write("upgrade-stack.yaml", plan({ patches: [patch] }));
  const { code, stdout, stderr } = await box.cli(...TO_3, "--yes");

  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/acme 1\.0\.0 → 3\.0\.0 {2}The target\.\n +patch one-port: One port now\./);
  expect(stdout).toMatch(/web \(acme:index:Widget\)\n +outputs\.ports: \[80\] → 80/);
  expect(stdout).toContain("upgraded: dev is on acme 3.0.0.");
  expect(stderr).toMatch(/^✓ dev: Hop to acme 3\.0\.0/m);
  expect(resourceNamed(await box.state(), "web").outputs.ports).toBe(80);
});

test("a dry run leaves backend and project byte for byte unchanged", async () => {
  const box = await sandbox({ passphrase: true, secrets: { "acme:token": "hunter2" } });
  const before = box.digest();

  const { code, json } = await box.cli("--provider", "@pulumi/acme", "--to", "latest", "--preview-only", "--json");

  expect([code, json.status, json.targets]).toEqual([0, "rehearsed", [{ provider: "acme", to: "3.0.0" }]]);
  expect(box.digest()).toEqual(before);
  expect(box.calls({ backend: "real" })).toEqual([]);
});

test("a replacement blocks the upgrade, and the real stack is never written", async () => {
  const box = await sandbox({ rules: [{ versions: ">=3", replace: "size" }] });
  const before = box.digest();

  const { code, json } = await box.cli(...TO_3, "--yes", "--json");

  expect([code, json.status]).toEqual([7, "blocked"]);
  expect(json.stacks[0].anomalies).toMatchObject([
    { kind: "replace", urn: expect.stringMatching(/::web$/), paths: ["size"], provider: "acme", hop: "3.0.0" },
  ]);
  expect(box.digest()).toEqual(before);
  expect(box.writes()).toEqual([]);
});

test("a change that only the confirming preview sees is rolled back", async () => {
  const box = await sandbox({
    program: `new acme.Widget("web", { size: 1, key: pulumi.secret("hunter2") });`,
    rules: [{ versions: ">=3", backend: "real", update: "size" }],
  });
  const files = () => ["package.json", "package-lock.json", "Pulumi.dev.yaml"].map((name) => box.read(name));
  const before = { state: await box.state(), files: files() };

  const { code, json } = await box.cli(...TO_3, "--yes", "--json");

  expect([code, json.status], json.error?.message).toEqual([7, "rolled-back"]);
  expect(json.stacks[0].anomalies).toMatchObject([{ kind: "update", paths: ["size"] }]);
  expect((await box.state()).deployment.resources).toEqual(before.state.deployment.resources);
  expect(files()).toEqual(before.files);
  expect(box.installedVersion("@pulumi/acme")).toBe("1.0.0");
  expect(box.writes()).toEqual([]);
  expect((await box.cli("history", "--json")).json.runs).toMatchObject([{ id: json.run.id, outcome: "rolled-back" }]);
});
