// The real Terraform provider behind the real bridge, on a real Vault server, whose audit log is the witness.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deployStacks, providerVersions, resourceNamed } from "../support/project.mjs";
import { brief, upgradeTo } from "../support/reports.mjs";
import { startVaultServer } from "../support/servers.mjs";
import { addPackage, addYamlProject, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

const PROGRAM = readFileSync(new URL("programs/vault.yaml", import.meta.url), "utf8");
const TOKEN = "deployer-token-3f8a61d0";

/** The provider makes itself a short-lived child token whenever it connects, in a plain preview too. */
const SIGN_IN = "update auth/token/create";
/** Vault logs this as an update, because the accessor is sent in the body. It changes nothing. */
const LOOKUP = "update auth/approle/role/reports/secret-id-accessor/lookup";
const RENEWAL = "update auth/token/renew";

const EVERYTHING = { "*": ["create", "read", "update", "delete", "sudo"] };

const outcomeOf = upgradeTo("vault", "5.9.0", TOKEN);
const effectsIn = (requests) =>
  requests.filter((each) => !each.startsWith("read ") && ![SIGN_IN, LOOKUP].includes(each));
const notRefreshed = ({ notices }) => brief(notices.filter(({ kind }) => kind === "not-refreshed"));

function recordsOf(state, ...names) {
  return names.map((name) => {
    const { id, inputs, outputs } = resourceNamed(state, name);
    return { id, inputs, outputs };
  });
}

/** A stack on 3.0.1 whose one-use secret id has been used. `permit` sets what the stack's token may do. */
async function deployed() {
  const box = await emptyBridgedSandbox("vault");
  const vault = await startVaultServer(box);
  const permit = (paths) => {
    const rules = Object.entries(paths).map(
      ([path, may]) => `path "${path}" { capabilities = ${JSON.stringify(may)} }`,
    );
    return vault.call("PUT", "sys/policies/acl/deployer", { policy: rules.join("\n") });
  };
  await permit(EVERYTHING);
  await vault.call("POST", "auth/token/create", { id: TOKEN, policies: ["deployer"] });

  const project = addYamlProject(box, { program: PROGRAM });
  await addPackage(project, "vault", "3.0.1");
  await deployStacks(project, { config: { "vault:address": vault.address }, secrets: { "vault:token": TOKEN } });

  const { roleId, secretId } = JSON.parse((await project.pulumi("stack", "output", "--json", "--show-secrets")).stdout);
  await vault.call("POST", "auth/approle/login", { role_id: roleId, secret_id: secretId });
  return { vault, project, permit, before: await project.state() };
}

test("an upgrade only reads, and keeps a token that a read would renew and a secret id that is used up", async () => {
  const { vault, project, before } = await deployed();
  expect((await vault.audit(() => project.pulumi("preview"))).requests).toContain(SIGN_IN);

  for (const flag of ["--dry-run", "--yes"]) {
    const { result, requests } = await vault.audit(() => outcomeOf(project, flag));
    expect([result.code, result.anomalies], result.stdout).toEqual([0, []]);
    expect(effectsIn(requests), flag).toEqual([]);
    expect(requests, flag).toContain("read sys/policies/acl/reports");
    expect(notRefreshed(result), result.stdout).toEqual(["not-refreshed bootstrap", "not-refreshed cron"]);
    // One of the stack's outputs is a whole resource.
    expect(result.pendingChanges, result.stdout).toEqual([]);
  }

  const after = await project.state();
  expect(providerVersions(after, "vault")).toEqual(["5.9.0"]);
  expect(recordsOf(after, "bootstrap", "cron")).toEqual(recordsOf(before, "bootstrap", "cron"));
  await project.pulumi("preview", "--expect-no-changes");

  // The control: a plain refresh renews the token, and forgets the secret id.
  const { requests } = await vault.audit(() => project.pulumi("refresh", "--yes", "--skip-preview"));
  expect(effectsIn(requests)).toContain(RENEWAL);
  const refreshed = await project.state();
  expect(() => resourceNamed(refreshed, "bootstrap")).toThrow("no resource");
});

test("a token that can preview, but cannot read one resource, upgrades and names that resource", async () => {
  const { vault, project, permit, before } = await deployed();
  await permit({
    "*": ["read", "sudo"],
    "auth/token/create": ["update"],
    "auth/approle/role/reports/secret-id-accessor/lookup": ["update"],
    "sys/policies/acl/reports": ["deny"],
  });

  const { result, requests } = await vault.audit(() => outcomeOf(project, "--yes"));

  expect([result.code, result.status, result.pendingChanges], result.stdout).toEqual([0, "upgraded", []]);
  expect(notRefreshed(result)).toEqual(["not-refreshed bootstrap", "not-refreshed cron", "not-refreshed policy"]);
  expect(effectsIn(requests)).toEqual([]);
  const after = await project.state();
  expect(providerVersions(after, "vault")).toEqual(["5.9.0"]);
  expect(recordsOf(after, "policy")).toEqual(recordsOf(before, "policy"));
  await project.pulumi("preview", "--expect-no-changes");
});
