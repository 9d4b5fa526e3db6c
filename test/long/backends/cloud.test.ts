import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { cloudSandbox } from "../../support/backends.mjs";
import { NEWEST_CLI, OLDEST_CLI, providerVersions, resourceNamed } from "../../support/sandbox.mjs";
import { CLOUD_USER } from "../../support/stand-ins/cloud-api.mjs";
import { cliOfVersion } from "../../support/toolchain/pulumi.mjs";

const providers = { acme: ["1.0.0", "2.0.0"] };
const TO_2 = ["--provider", "acme", "--to", "2.0.0", "--json"];
/** Not the user's own organization, which is the default one. */
const STACK = "corp/fixture/dev";
const SECRETS = {
  token: "hush-token",
  password: "hush-first\nhush-second\n",
  config: "hush-esc",
  variable: "hush-var",
  file: "open-file\nsecond line\n",
};

/** Whatever the rehearsal is handed wrongly shows as a change to this widget. */
const PROGRAM = `
const config = new pulumi.Config();
new acme.Widget("web", {
  size: config.requireNumber("size"),
  db: config.requireSecretObject("db"),
  users: config.requireSecretObject("users"),
  zone: config.require("zone"),
  variables: [process.env.PLAIN, process.env.INLINE, process.env.UNMERGED ?? "unset"],
  files: pulumi.secret([process.env.KUBECONFIG, process.env.OWN_FILE].map((path) => require("fs").readFileSync(path, "utf8"))),
  computed: pulumi.secret(process.env.COMPUTED),
  key: pulumi.secret(process.env.KEY),
});
exports.key = pulumi.secret(process.env.KEY);`;

async function cloudProject(options, project = {}) {
  const box = await cloudSandbox({ providers, ...options });
  return { ...box, ...(await box.addProject("project", { stacks: [STACK], deploy: false, ...project })) };
}

function editConfig(box, change) {
  box.write(
    "Pulumi.dev.yaml",
    stringify(change(box.exists("Pulumi.dev.yaml") ? parse(box.read("Pulumi.dev.yaml")) : {})),
  );
}

test.each([
  [OLDEST_CLI, "app"],
  [NEWEST_CLI, "team/app"],
])("Pulumi %s: service secrets and ESC reach the rehearsal, and the run can be undone", async (cli, app) => {
  const settings = { config: { users: { type: "array", items: { type: "string" }, secret: true } } };
  const box = await cloudProject({ cli }, { program: PROGRAM, settings, secrets: { "acme:token": SECRETS.token } });
  const { api } = box;
  api.environments.set("corp/default/base", { values: { environmentVariables: { PLAIN: "base", INLINE: "base" } } });
  api.environments.set("corp/default/aside", { values: { environmentVariables: { UNMERGED: "set" } } });
  api.environments.set(`corp/${app.includes("/") ? app : `default/${app}`}`, {
    values: {
      pulumiConfig: { zone: "north", db: { port: 5432, key: { "fn::secret": SECRETS.config } } },
      environmentVariables: { PLAIN: 7, KEY: { "fn::secret": SECRETS.variable } },
      files: { KUBECONFIG: { "fn::secret": SECRETS.file } },
    },
  });
  await box.pulumi("config", "set", "--secret", "--path", "users[0]", { input: `${SECRETS.password}\n` });
  editConfig(box, ({ config }) => ({
    environment: {
      imports: ["base", app, { aside: { merge: false } }],
      values: {
        environmentVariables: { INLINE: "own", COMPUTED: `\${pulumiConfig.zone}:\${environmentVariables.KEY}` },
        files: { OWN_FILE: `in \${pulumiConfig.zone}` },
      },
    },
    config: { ...config, size: 1, "fixture:db": { host: "db.internal" } },
  }));
  await box.up();
  // Pulumi's own `up` leaves the environment's files behind.
  for (const name of readdirSync(box.tmp)) rmSync(join(box.tmp, name), { recursive: true });
  box.setRules([{ token: SECRETS.token }]);
  const real = join(await cliOfVersion(cli), "pulumi");
  const shim = `#!/bin/sh\necho "$@" >> "${box.root}/command-lines"\nexec "${real}" "$@"\n`;
  writeFileSync(join(box.bin, "pulumi"), shim, { mode: 0o755 });
  const before = { state: await box.state(), config: box.read("Pulumi.dev.yaml") };
  api.operations.length = 0;
  box.clearCalls();

  // The confirming preview is held, so that the scratch backend is searched while it is still there.
  const running = box.start(...TO_2, "--stack", STACK, "--yes", "--log-level", "debug");
  box.setRules([{ token: SECRETS.token }, { backend: "real", method: "Check", hang: true }]);
  await Promise.race([box.waitForCall({ backend: "real", method: "Check" }, 900_000), running.result]);
  expect(box.filesContaining("hush-")).toEqual([]);
  expect(box.filesContaining("open-file").filter((path) => !/^tmp\/(upgrade-stack-scratch|us)-/.test(path))).toEqual(
    [],
  );
  box.setRules([]);
  const { code, json, stdout, stderr } = await running.result;

  expect(code, stdout).toBe(0);
  expect(json.stacks).toMatchObject([{ name: STACK, status: "upgraded", pendingChanges: [], notices: [] }]);
  expect(api.operations).toEqual(["import", "preview"].map((kind) => ({ kind, stack: STACK })));
  expect(stdout + stderr + (await box.rawState())).not.toContain("hush-");
  expect(box.read("../command-lines")).toContain("config set --secret");
  const after = await box.state();
  expect(providerVersions(after, "acme")).toEqual(["2.0.0"]);
  expect(after.deployment.secrets_providers).toEqual(before.state.deployment.secrets_providers);
  expect(resourceNamed(after, "web").inputs).toEqual(resourceNamed(before.state, "web").inputs);
  expect(resourceNamed(after, "web").inputs.variables).toEqual(["7", "own", "unset"]);
  expect(box.read("Pulumi.dev.yaml")).toBe(before.config);

  const undone = await box.cli("rollback", "--yes", "--json");
  expect([undone.code, undone.json.status], undone.stdout).toEqual([0, "rolled-back"]);
  expect((await box.state()).deployment.resources).toEqual(before.state.deployment.resources);
  expect(box.installedVersion("@pulumi/acme")).toBe("1.0.0");
  expect([...box.filesContaining("hush-"), ...box.filesContaining("open-file")]).toEqual([]);
  expect(box.writes()).toEqual([]);
  expect(api.unknown).toEqual([]);
});

test("someone else's update is left alone", async () => {
  const box = await cloudProject({});
  await box.up();
  const before = { state: await box.rawState(), files: box.digest() };
  box.api.stacks.get(STACK).busy = true;

  const { code, json } = await box.cli(...TO_2, "--yes");

  expect([code, json.status, json.error?.code]).toEqual([1, "failed", "locked"]);
  expect(json.error.message).toContain("Another update is currently in progress");
  expect(json.stacks[0]).toMatchObject({ name: "corp/dev", fullName: STACK });
  expect({ state: await box.rawState(), files: box.digest({ ignore: [".upgrade-stack"] }) }).toEqual(before);
  expect((await box.cli(...TO_2, "--dry-run", "--stack", "corp/fixture/nope")).code).toBe(6);
});

test("--preview-in-place lets the real stack decide", async () => {
  const program = `
    const network = new pulumi.StackReference("corp/network/prod");
    new acme.Widget("web", { size: 1, subnet: network.requireOutput("subnet") });
    new acme.Widget("edited", { size: Number(process.env.SIZE ?? 1) });`;
  const box = await cloudProject({}, { program });
  const network = { name: "network", stacks: ["corp/network/prod"], program: `exports.subnet = pulumi.secret("a");` };
  await box.addProject("network", network);
  await box.up();
  const before = await box.state();

  box.setRules([{ versions: "2.0.0", backend: "real", name: "web", replace: "size" }]);
  const objected = await box.cli(...TO_2, "--yes", "--preview-in-place");
  expect([objected.code, objected.json.status], objected.stdout).toEqual([7, "rolled-back"]);
  expect(objected.json.stacks[0].anomalies).toMatchObject([{ kind: "replace", paths: ["size"] }]);
  expect((await box.state()).deployment.resources).toEqual(before.deployment.resources);

  // What only the real stack's preview shows is reported too, and so is a namesake in another organization.
  await box.pulumi("stack", "init", `${CLOUD_USER}/fixture/dev`, "--no-select");
  await box.up(`${CLOUD_USER}/fixture/dev`);
  box.setRules([{ versions: "2.0.0", backend: "real", name: "web", update: "size" }]);
  const allowance = { id: "size", reason: "Safe.", at: "2.0.0", type: "acme:*", operation: "update", paths: ["size"] };
  box.write("upgrade-stack.yaml", { formatVersion: 1, provider: "acme", allowances: [allowance] });
  const { code, json, stdout } = await box.cli(...TO_2, "--yes", "--preview-in-place", { env: { SIZE: "2" } });
  expect([code, json.status], stdout).toEqual([0, "upgraded"]);
  expect(json.stacks[0].pendingChanges).toMatchObject([
    { urn: expect.stringMatching(/::edited$/), because: "baseline" },
    { urn: expect.stringMatching(/::web$/), because: "allowance", allowance: "size" },
  ]);
  expect(json.notices).toMatchObject([{ kind: "left-behind", stack: "dev" }]);
  expect(json.stacks[0].notices).toMatchObject([
    { kind: "project", message: expect.stringContaining("the one after the import decides") },
  ]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
});

test("a passphrase stack behind backend.url gets its environment, and patches reach only its own config", async () => {
  const program = `
    const config = new pulumi.Config("acme");
    if (acme.version.includes("2.") && !config.get("tokens")) throw new Error("The stack's file is not patched.");
    new acme.Widget("web", { zone: config.require("zone"), key: config.requireSecret("key"), plain: process.env.PLAIN });`;
  const cloud = await cloudSandbox({ providers });
  const { url, environments } = cloud.api;
  const box = {
    ...cloud,
    ...(await cloud.addProject("project", { program, stacks: [], settings: { backend: { url } } })),
  };
  Object.assign(box.env, { PULUMI_BACKEND_URL: undefined, PULUMI_CONFIG_PASSPHRASE: "the stack's own" });
  const pulumiConfig = { "acme:zone": "north", "acme:key": { "fn::secret": SECRETS.config } };
  environments.set(`${CLOUD_USER}/default/app`, { values: { pulumiConfig, environmentVariables: { PLAIN: "a" } } });
  await box.pulumi("stack", "init", "dev", "--secrets-provider", "passphrase");
  await box.pulumi("config", "set", "--secret", "acme:token", { input: SECRETS.token });
  editConfig(box, (file) => ({ ...file, environment: ["app"] }));
  await box.up();
  const operations = ["token", "zone"].map((from) => ({ move: { from, to: `${from}s` } }));
  const patch = { id: "plural", at: "2.0.0", reason: "Plural now.", types: ["pulumi:providers:acme"], operations };
  box.write("upgrade-stack.yaml", { formatVersion: 1, provider: "acme", patches: [patch] });
  box.api.operations.length = 0;
  const before = box.digest();

  const { json, stdout } = await box.cli(...TO_2, "--dry-run");

  expect(json.stacks, stdout).toMatchObject([{ status: "rehearsed", pendingChanges: [] }]);
  expect([box.api.operations, box.digest()]).toEqual([[], before]);
});
