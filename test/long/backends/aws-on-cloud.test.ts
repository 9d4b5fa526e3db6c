// What a stack on AWS and Pulumi Cloud meets. The provider is the stand-in, which prints the real one's errors.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { cloudSandbox, requirePolicyPack } from "../../support/backends.mjs";
import { NEWEST_CLI, OLDEST_CLI, providerVersions, sandbox } from "../../support/sandbox.mjs";

const providers = { acme: ["1.0.0", "2.0.0"] };
const TO_2 = ["--provider", "acme", "--to", "2.0.0", "--json"];
const STACK = "corp/fixture/dev";
const ROLE = "arn:aws:iam::123456789012:role/deploy";

async function cloudProject(options, project = {}) {
  const box = await cloudSandbox({ providers, ...options });
  return { ...box, ...(await box.addProject("project", { stacks: [STACK], deploy: false, ...project })) };
}

test("the catalogue takes a role with a secret external id from aws 6 to 7", async () => {
  const aws = { providers: { aws: ["6.83.4", "7.48.0"] } };
  const box = await cloudProject(aws, { program: `new aws.Widget("web", { size: 1 });` });
  await box.pulumi("config", "set", "--path", "aws:assumeRole.roleArn", ROLE);
  await box.pulumi("config", "set", "--path", "--secret", "aws:assumeRole.externalId", { input: "hush-expired" });
  await box.up();
  await box.pulumi("config", "set", "--path", "--secret", "aws:assumeRole.externalId", { input: "hush-current" });
  const roles = JSON.stringify([{ externalId: "hush-current", roleArn: ROLE }]);
  const onTarget = { versions: ">=7", method: "Configure" };
  box.setRules([
    { ...onTarget, when: { path: "config.assumeRole" }, fail: "invalid config key 'aws:assumeRole'" },
    { ...onTarget, when: { path: "config.assumeRoles", equals: roles, not: true }, fail: "Cannot assume IAM Role" },
  ]);

  const { json, stdout, stderr } = await box.cli("--provider", "aws", "--to", "7.48.0", "--yes", "--json");

  expect(json.status, stdout).toBe("upgraded");
  expect(box.calls({ version: "7.48.0", method: "Read" })).not.toEqual([]);
  expect(parse(box.read("Pulumi.dev.yaml")).config).toEqual({
    "aws:assumeRoles": [{ roleArn: ROLE, externalId: { secure: expect.any(String) } }],
  });
  expect(stdout + stderr).not.toContain("hush-");
  expect(box.filesContaining("hush-")).toEqual([]);
});

test("missing credentials are not tried again, and are not blamed on the upgrade", async () => {
  const box = await sandbox({ providers });
  const fail = `No valid credential sources found: failed to refresh cached credentials, no EC2 IMDS role found, operation error ec2imds: GetMetadata, request send failed, dial tcp 169.254.169.254:80: i/o timeout`;
  box.setRules([{ method: "Configure", fail }]);

  const { json, stdout } = await box.cli(...TO_2, "--dry-run");

  expect(json.error, stdout).toMatchObject({
    code: "already-failing",
    message: expect.stringContaining("No valid credential sources found"),
    hint: expect.stringContaining("Check the credentials"),
  });
  expect(box.calls({ version: "2.0.0", method: "Configure" })).toHaveLength(1);
});

const LOGIN = {
  values: {
    login: { "fn::open::aws-login": { oidc: { roleArn: ROLE } } },
    environmentVariables: { SIGNING: `\${login.secretAccessKey}`, REGION: "eu-west-1", "odd.name": null, LIST: [1] },
  },
};

const NEEDS_LOGIN = `
const { SIGNING, REGION, LIST } = process.env;
new acme.Widget("web", { signing: pulumi.secret(SIGNING), region: REGION, others: [process.env["odd.name"], LIST ?? "unset"] });
if (process.env.LEAK && acme.version === "2.0.0") throw new Error(SIGNING + " is refused in " + REGION);`;

test.each([
  ["a config file", OLDEST_CLI, []],
  ["a config file", NEWEST_CLI, []],
  ["remote config", NEWEST_CLI, ["--remote-config"]],
])("with %s, Pulumi %s logs in by OIDC under the stack's own subject", async (_, cli, flags) => {
  const box = await cloudProject({ cli }, { program: NEEDS_LOGIN, stacks: [] });
  await box.pulumi("stack", "init", STACK, ...flags);
  box.api.environments.set("corp/logins/aws", LOGIN);
  if (flags.length > 0) box.api.environments.set(STACK, { imports: ["logins/aws"] });
  else box.write("Pulumi.dev.yaml", stringify({ environment: ["logins/aws"] }));
  box.api.trustedSubjects.set(ROLE, ["pulumi:environments:org:corp:env:<yaml>"]);
  await box.up();

  const clean = await box.cli(...TO_2, "--dry-run");
  expect(clean.json.stacks, clean.stdout).toMatchObject([{ status: "rehearsed", pendingChanges: [] }]);

  const leaking = await box.cli(...TO_2, "--dry-run", { env: { LEAK: "true" } });
  expect(leaking.json.stacks[0].anomalies[0].message).toContain("[secret] is refused in eu-west-1");
  expect(leaking.stdout + leaking.stderr).not.toContain("hush-");
  expect(box.filesContaining("hush-")).toEqual([]);

  box.api.trustedSubjects.clear();
  const refused = await box.cli(...TO_2, "--dry-run");
  expect([refused.code, refused.json.error?.message], refused.stdout).toEqual([
    1,
    expect.stringMatching(/^Could not open the environment of .*AssumeRoleWithWebIdentity/s),
  ]);
});

// Newer CLIs have the language host start a pack, which the stand-in for Node's cannot do.
test("a policy's refusal is reported as that, and undone", async () => {
  const program = `for (const name of ["web", "db"]) new acme.Widget(name, { size: 1 });`;
  const box = await cloudProject({ cli: OLDEST_CLI }, { program });
  await box.up();
  const advice = { name: "tidy", level: "advisory", message: "Consider tidying.", forbids: "size" };
  const refusal = { name: "closed", level: "mandatory", message: "It must be rate limited.", forbids: "size" };
  requirePolicyPack(box, "corp", "guard", [advice, refusal]);

  const { code, json, stdout } = await box.cli(...TO_2, "--yes");

  expect([code, json.status], stdout).toEqual([7, "rolled-back"]);
  const [anomaly] = json.stacks[0].anomalies;
  expect(json.stacks[0].anomalies).toMatchObject([{ kind: "error", cause: "policy" }]);
  expect(anomaly.message.match(/closed of the pack guard is violated: It must be rate limited\.$/gm)).toHaveLength(2);
  expect(stdout).not.toMatch(/preview failed|Edit the program|program fails|tidying/);
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);

  rmSync(join(requirePolicyPack(box, "corp", "guard", []), "policies.json"));
  const broken = await box.cli(...TO_2, "--yes");
  expect([broken.code, broken.json.error?.hint], broken.stdout).toEqual([1, expect.stringContaining("policy pack")]);

  requirePolicyPack(box, "corp", "guard", [advice]);
  expect((await box.cli(...TO_2, "--yes")).json.status).toBe("upgraded");
});

test("a program that runs out of memory on the target is not told to change", async () => {
  const box = await sandbox({
    providers,
    settings: { runtime: { name: "nodejs", options: { typescript: false, nodeargs: "--max-old-space-size=96" } } },
    program: `
      const kept = [];
      while (acme.version === "2.0.0") kept.push(new Array(100_000).fill(1));
      new acme.Widget("web", { size: 1 });`,
  });

  const { code, json, stdout } = await box.cli(...TO_2, "--dry-run");

  expect([code, json.status], stdout).toEqual([1, "failed"]);
  expect(json.error).toMatchObject({
    message: "The program ran out of memory.",
    hint: expect.stringContaining("--max-old-space-size"),
  });
});
