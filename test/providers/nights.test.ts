// Lives through the three nights of docs/fleets.md on the real Vault provider, and holds each output against the page.
// The remote is a bare repository. The forge and the provider's registry are stand-ins.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { pushToForge } from "../support/forge.mjs";
import { GIT_ENV } from "../support/git.mjs";
import { deployStacks, openProject, providerVersions } from "../support/project.mjs";
import { startVaultServer } from "../support/servers.mjs";
import { paste } from "../support/shims.mjs";
import { startTemporal } from "../support/toolchain/temporal.mjs";
import { blocksIn, patternOf, transcriptOf } from "../support/transcripts.mjs";
import { addPackage, addYamlProject, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

const [OLD, NEW] = ["3.0.1", "5.9.0"];
const STACKS = ["dev", "prod"];
const DAY_MS = 24 * 3600 * 1000;

const PROGRAM = `resources:
  reports:
    type: vault:Policy
    properties:
      name: reports-\${pulumi.stack}
      policy: path "reports/*" { capabilities = ["read"] }
`;

const blocks = blocksIn("docs/fleets.md");
const fleetFile = blocks.find(({ language }) => language === "yaml").text;
const [status, firstNight, secondNight, thirdNight, unblocking] = blocks.flatMap(transcriptOf);

async function deployedFleet() {
  const box = await emptyBridgedSandbox("vault");
  const vault = await startVaultServer(box);
  Object.assign(box.env, GIT_ENV, { VAULT_ADDR: vault.address, VAULT_TOKEN: vault.token });
  const project = addYamlProject(box, { name: "policies", folder: "shop/policies", program: PROGRAM });
  await addPackage(project, "vault", OLD);
  const fleet = openProject(box, "shop");
  fleet.write("fleet.yaml", fleetFile);
  await deployStacks(project, { stacks: STACKS });
  return { box, vault, project, fleet, forge: await pushToForge(box, fleet.dir) };
}

/** A day cannot be waited for, so the runs' records are dated back. */
function letADayPass(fleet, runsFolder: string) {
  for (const id of readdirSync(runsFolder).filter((name) => !name.startsWith("."))) {
    const file = join(runsFolder, id, "run.json");
    const record = fleet.readJson(file);
    const finishedAt = new Date(Date.parse(record.finishedAt) - DAY_MS).toISOString();
    writeFileSync(file, JSON.stringify({ ...record, finishedAt }));
  }
}

test.each(["in process", "on Temporal"])("%s, a fleet is proposed, merged, soaked and unblocked", async (runner) => {
  const { box, vault, project, fleet, forge } = await deployedFleet();
  let runsFolder = join(project.dir, ".upgrade-stack");
  let placement = "";
  if (runner === "on Temporal") {
    const shared = ["--runs-dir", join(box.root, "runs"), "--temporal", (await startTemporal(box)).address];
    fleet.start("fleet", "worker", ...shared);
    runsFolder = join(box.root, "runs", "project-policies");
    placement = ` ${shared.join(" ")}`;
  }

  /** Runs a command of the page, and returns what it has printed, its exit code and the stacks' versions. */
  async function follow({ line, shown }, command = line + placement) {
    const { code, stdout, stderr } = await paste({ ...box, ...fleet }, command);
    const withoutPlacement = stdout.replace(/ --(runs-dir|temporal) \S+/g, "");
    expect.soft(withoutPlacement, `${line}\n${stdout}${stderr}`).toMatch(patternOf(shown));
    expect(await forge.git("status", "--porcelain", "--branch")).toBe("## main...origin/main");

    const states = await Promise.all(STACKS.map((stack) => project.rawState(stack)));
    const versions = states.flatMap((state) => providerVersions(JSON.parse(state), "vault"));
    const { parameters } = parse(await forge.inRemote("show", "main:policies/Pulumi.yaml")).packages.vault;
    return { stdout, states, outcome: { code, main: parameters.at(-1), versions } };
  }

  const before = await follow(status, status.line);
  const proposed = await follow(firstNight);
  expect(proposed.outcome).toEqual({ code: 0, main: OLD, versions: [OLD, OLD] });
  expect(proposed.states).toEqual(before.states);
  expect(box.providerRegistry.requests).toContain("registry.terraform.io/api/providers/hashicorp/vault/versions");
  const [request] = await forge.pullRequests();
  expect(request).toMatchObject({ head: "upgrade-stack/policies/vault", title: `Upgrade vault to ${NEW} in policies` });
  for (const stack of STACKS) expect(request.body).toContain(`### \`policies/${stack}\`: rehearsed`);

  await forge.mergeAll();
  // A release that comes out now must not keep the merged one from its states.
  box.providerRegistry.releases["hashicorp/vault"].push("5.10.0");
  expect((await follow(secondNight)).outcome).toEqual({ code: 0, main: NEW, versions: [NEW, OLD] });
  expect(await forge.branches()).toEqual(["main"]);

  letADayPass(fleet, runsFolder);
  const byHand = 'path "reports/*" { capabilities = ["read", "list"] }';
  await vault.call("PUT", "sys/policies/acl/reports-prod", { policy: byHand });
  const blocked = await follow(thirdNight);
  expect(blocked.outcome).toEqual({ code: 7, main: NEW, versions: [NEW, OLD] });

  const printed = /^ +(upgrade-stack fleet upgrade .*)$/m.exec(blocked.stdout)[1];
  expect(printed.replace(/ --(runs-dir|temporal) \S+/g, "")).toBe(unblocking.line);
  const { result, requests } = await vault.audit(() => follow(unblocking, printed));
  expect(result.outcome).toEqual({ code: 0, main: NEW, versions: [NEW, NEW] });
  expect(requests.filter((each) => !each.startsWith("read ") && each !== "update auth/token/create")).toEqual([]);
});
