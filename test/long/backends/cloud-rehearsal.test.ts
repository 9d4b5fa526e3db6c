// Programs that need Pulumi Cloud to run: references, the organization, stored config.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cloudSandbox } from "../../support/backends.mjs";
import { brief } from "../../support/reports.mjs";
import { NEWEST_CLI, OLDEST_CLI, providerVersions } from "../../support/sandbox.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";
import { CLOUD_USER } from "../../support/stand-ins/cloud-api.mjs";
import { cliOfVersion } from "../../support/toolchain/pulumi.mjs";

const providers = { acme: ["1.0.0", "2.0.0"] };
const TO_2 = ["--provider", "acme", "--to", "2.0.0", "--json"];
const STACK = "corp/fixture/dev";

const DEPLOYED = `
const network = new pulumi.StackReference("corp/network/prod");
new acme.Widget("web", { size: 1, subnet: network.requireOutput("subnet"), owner: pulumi.getOrganization() });`;

/** Reading a secret, or opening an environment, is a POST that changes nothing. */
const writesIn = ({ requests }) => requests.filter((each) => !/^GET |crypt(ion)?$|\/open$/.test(each));

async function cloudProject(cli, project) {
  const box = await cloudSandbox({ providers, cli });
  return { ...box, ...(await box.addProject("project", { stacks: [STACK], deploy: false, ...project })) };
}

test.each([
  [OLDEST_CLI, []],
  [NEWEST_CLI, ["--run-program"]],
])("Pulumi %s %j: a dry run judges a program that reads other stacks and its organization", async (cli, flags) => {
  const box = await cloudProject(cli, { program: DEPLOYED });
  const outputs = `exports.subnet = pulumi.secret("hush-subnet");`;
  const network = await box.addProject("network", { name: "network", stacks: ["corp/network/prod"], program: outputs });
  await network.initStack("corp/network/empty");
  await box.up();
  // No update has recorded this reference, and its stack has had none.
  box.setProgram(`${DEPLOYED}\nnew pulumi.StackReference("corp/network/empty");`);
  const credentials = () => JSON.parse(readFileSync(join(box.home, "credentials.json"), "utf8"));
  const before = { files: box.digest(), logins: Object.keys(credentials().accounts), current: credentials().current };
  box.api.requests.length = 0;

  const clean = await box.cli(...TO_2, "--dry-run", "--log-level", "debug", ...flags);
  expect(clean.json.stacks, clean.stdout).toMatchObject([{ status: "rehearsed", pendingChanges: [], notices: [] }]);

  box.setRules([{ versions: "2.0.0", replace: "subnet" }]);
  const harmful = await box.cli(...TO_2, "--dry-run", ...flags);
  expect([harmful.code, brief(harmful.json.stacks[0].anomalies)], harmful.stdout).toEqual([7, ["replace web subnet"]]);

  expect(writesIn(box.api)).toEqual([]);
  expect({ files: box.digest(), logins: Object.keys(credentials().accounts), current: credentials().current }).toEqual(
    before,
  );
  expect(clean.stdout + clean.stderr + harmful.stdout).not.toContain("hush-");
  expect(box.filesContaining("hush-").filter((path) => !path.includes("network"))).toEqual([]);

  box.setRules([]);
  expect((await box.cli(...TO_2, "--yes", ...flags)).json.status).toBe("upgraded");
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
});

test("a request that the rehearsal cannot answer makes it inconclusive, and names the flag that settles it", async () => {
  const box = await cloudProject(NEWEST_CLI);
  await box.up();
  // A program is told the service's address and token, and so can play a newer CLI.
  box.setProgram(`
    const headers = { authorization: "token " + process.env.PULUMI_ACCESS_TOKEN };
    const asked = fetch(process.env.PULUMI_API + "/api/newer/route", { headers });
    new acme.Widget("web", { size: asked.then(() => 1) });`);

  const { code, json, stdout } = await box.cli(...TO_2, "--yes");

  expect([code, json.status], stdout).toEqual([11, "inconclusive"]);
  expect(json.stacks[0].reason).toMatch(/GET \/api\/newer\/route, .* --preview-in-place/);
  expect((await box.cli(...TO_2, "--yes", "--preview-in-place")).json.status).toBe("upgraded");
});

const NEEDS_NEW_NAMES = `
const config = new pulumi.Config("acme");
const [zone, token] = acme.version.startsWith("2.") ? ["region", "key"] : ["zone", "token"];
new acme.Widget("web", { zone: config.require(zone), token: config.requireSecret(token), plain: process.env.PLAIN });`;

const RENAMES = {
  formatVersion: 1,
  provider: "acme",
  patches: [
    {
      id: "renamed",
      at: "2.0.0",
      reason: "They have new names.",
      types: ["pulumi:providers:acme"],
      operations: [{ move: { from: "zone", to: "region" } }, { move: { from: "token", to: "key" } }],
    },
  ],
};

const ENVIRONMENT = {
  values: {
    pulumiConfig: { "acme:zone": "it's $$1", "acme:token": { "fn::secret": "hush: #token" } },
    environmentVariables: { PLAIN: "a" },
  },
};

test("remote config is read, and a patch to it is printed as commands that get the upgrade through", async () => {
  const box = await cloudProject(NEWEST_CLI, { program: NEEDS_NEW_NAMES, stacks: [] });
  await box.pulumi("stack", "init", STACK, "--remote-config");
  box.api.environments.set(STACK, ENVIRONMENT);
  await box.up();
  box.write("upgrade-stack.yaml", RENAMES);
  box.api.requests.length = 0;

  const blocked = await box.cli(...TO_2, "--yes");
  expect([blocked.code, writesIn(box.api)], blocked.stdout).toEqual([7, []]);
  expect(blocked.stdout).not.toContain("hush");

  const [line] = blocked.json.stacks[0].notices.flatMap(({ message }) => commandsIn(message, "pulumi env"));
  const pasted = await paste(box, line);
  expect(pasted.code, `${line}\n${pasted.stderr}${box.api.unknown}`).toBe(0);
  const { json, stdout } = await box.cli(...TO_2, "--yes");
  expect(json.stacks, stdout).toMatchObject([{ status: "upgraded", pendingChanges: [], notices: [] }]);
  expect(existsSync(join(box.dir, "Pulumi.dev.yaml"))).toBe(false);
});

test("a stack that refuses --config-file, as one with --esc-config does, is read and previewed without it", async () => {
  const program = `new acme.Widget("web", { zone: new pulumi.Config("acme").require("zone"), plain: process.env.PLAIN });`;
  const box = await cloudProject(NEWEST_CLI, { program });
  box.api.environments.set(STACK, ENVIRONMENT);
  box.write("Pulumi.dev.yaml", { environment: ENVIRONMENT });
  await box.up();
  // The stand-in lacks the drafts of environments that such a stack needs, so a shim makes the CLI's refusal.
  const shim = `#!/bin/sh
case "$PULUMI_CREDENTIALS_PATH $*" in " "*${STACK}*--config-file*|" "*--config-file*${STACK}*)
  echo "error: --config-file is not supported on stacks with an ESC-managed environment yet" >&2; exit 255;;
esac
exec "${join(await cliOfVersion(NEWEST_CLI), "pulumi")}" "$@"\n`;
  writeFileSync(join(box.bin, "pulumi"), shim, { mode: 0o755 });

  const { json, stdout } = await box.cli(...TO_2, "--yes", "--stack", STACK);

  expect(json.stacks, stdout).toMatchObject([{ status: "upgraded", pendingChanges: [] }]);
});

test("a run holds its stack's full name, whatever the default organization becomes", async () => {
  const own = `${CLOUD_USER}/fixture/dev`;
  const box = await cloudProject(OLDEST_CLI, { stacks: [own, STACK], deploy: true });
  const runsOf = async (stack) =>
    (await box.cli("history", "--stack", stack, "--json")).json.runs.flatMap((run) =>
      run.stacks.map(({ name }) => name),
    );

  expect((await box.cli(...TO_2, "--yes", "--stack", "dev")).code).toBe(0);
  expect([await runsOf("dev"), await runsOf("corp/dev")]).toEqual([[own], []]);

  await box.pulumi("org", "set-default", "corp");
  expect([await runsOf("dev"), await runsOf(`${CLOUD_USER}/dev`)]).toEqual([[], [own]]);
  expect((await box.cli(...TO_2, "--dry-run", "--stack", "dev", "--stack", "corp/dev")).code).toBe(2);
  expect((await box.cli("rollback", "--yes", "--stack", "dev", "--json")).json.run).toBeUndefined();
  expect((await box.cli("rollback", "--yes", "--json")).json.stacks).toMatchObject([
    { name: own, status: "rolled-back" },
  ]);
  expect(providerVersions(await box.state(own), "acme")).toEqual(["1.0.0"]);

  box.write("fleet.yaml", { formatVersion: 1, upgrades: [{ provider: "acme", to: "2.0.0" }] });
  const fleet = async () => (await box.cli("fleet", "upgrade", "--yes", "--json")).json;
  expect((await fleet()).stacks).toMatchObject([
    { name: "dev", fullName: STACK, status: "upgraded" },
    { name: `${CLOUD_USER}/dev`, fullName: own, status: "upgraded" },
  ]);
});
