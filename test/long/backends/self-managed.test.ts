import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { s3Sandbox } from "../../support/backends.mjs";
import { emptySandbox, providerVersions, sandbox } from "../../support/sandbox.mjs";

const providers = { acme: ["1.0.0", "2.0.0"] };
const TO_2 = ["--provider", "acme", "--to", "2.0.0", "--json"];

test("backend.url, Pulumi.yml, stackConfigDir and --config-file are honoured from a subfolder", async () => {
  const empty = await emptySandbox({ providers });
  delete empty.env.PULUMI_BACKEND_URL;
  const box = {
    ...empty,
    ...(await empty.addProject("my projéct", {
      program: `new acme.Widget("web", { size: 1, key: new pulumi.Config().requireSecret("key") });`,
      settings: { backend: { url: empty.backendUrl }, stackConfigDir: "../config" },
      files: { "src/deep/.keep": "", "../config/.keep": "" },
      config: { "acme:zone": "north" },
      secrets: { key: "hunter2" },
    })),
  };
  const move = (from, to) => renameSync(join(box.dir, from), join(box.dir, to));
  move("Pulumi.yaml", "Pulumi.yml");
  move("../config/Pulumi.dev.yaml", "../config/Pulumi.dev.yml");
  const before = { files: box.digest(), config: box.read("../config/Pulumi.dev.yml") };
  const inSubfolder = { cwd: "src/deep" };

  const rehearsed = await box.cli(...TO_2, "--stack", "dev", "--dry-run", inSubfolder);
  expect(rehearsed.json.stacks, rehearsed.stdout).toMatchObject([{ status: "rehearsed", pendingChanges: [] }]);
  expect({ files: box.digest(), config: box.read("../config/Pulumi.dev.yml") }).toEqual(before);

  move("../config/Pulumi.dev.yml", "src/other.yaml");
  const named = ["--stack", "organization/fixture/dev", "--config-file", "../other.yaml"];
  const { json, stdout } = await box.cli(...TO_2, ...named, "--yes", inSubfolder);
  expect(json.stacks, stdout).toMatchObject([{ status: "upgraded", pendingChanges: [] }]);
  expect(json.run.directory).toContain(join(box.dir, ".upgrade-stack"));
  expect(providerVersions(await box.state("dev"), "acme")).toEqual(["2.0.0"]);
  expect([box.read("src/other.yaml"), box.exists("../config/Pulumi.dev.yml")]).toEqual([before.config, false]);
});

test("stack references resolve in the rehearsal, to today's outputs or else the recorded ones", async () => {
  const box = await sandbox({ providers, deploy: false });
  const outputs = (subnet) => `exports.subnet = "${subnet}"; exports.key = pulumi.secret("hunter2");`;
  const network = await box.addProject("network", { name: "network", stacks: ["prod"], program: outputs("a") });
  box.setProgram(`
    const network = new pulumi.StackReference("organization/network/prod");
    new acme.Widget("web", { subnet: network.requireOutput("subnet"), key: network.requireOutput("key") });`);
  await box.up();
  network.setProgram(outputs("b"));
  await network.up();

  await network.pulumi("stack", "rename", "away");
  const recorded = await box.cli(...TO_2, "--dry-run");
  expect(recorded.json.stacks, recorded.stdout).toMatchObject([{ status: "rehearsed", pendingChanges: [] }]);
  expect(recorded.json.stacks[0].notices).toMatchObject([
    { kind: "not-checked", message: expect.stringContaining("organization/network/prod") },
  ]);

  await network.pulumi("stack", "rename", "prod");
  const { json, stdout } = await box.cli(...TO_2, "--yes");
  expect(json.stacks, stdout).toMatchObject([
    { status: "upgraded", notices: [], pendingChanges: [{ kind: "update", paths: ["subnet"], because: "baseline" }] },
  ]);
});

test("a stack in an S3 bucket is rehearsed without a write, upgraded and rolled back", async () => {
  const bucket = await s3Sandbox({ providers });
  const box = { ...bucket, ...(await bucket.addProject("project", { secrets: { "acme:token": "hunter2" } })) };
  const before = { state: await box.state(), objects: await box.listing() };
  expect(before.objects).toContain("team/.pulumi/stacks/fixture/dev.json");

  expect((await box.cli(...TO_2, "--dry-run")).json.status).toBe("rehearsed");
  expect(await box.listing()).toBe(before.objects);

  const { json, stdout } = await box.cli(...TO_2, "--yes");
  expect(json.status, stdout).toBe("upgraded");
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);

  expect((await box.cli("rollback", "--yes", "--json")).json.status).toBe("rolled-back");
  expect((await box.state()).deployment.resources).toEqual(before.state.deployment.resources);
});
