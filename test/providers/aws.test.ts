// The real AWS provider behind the real bridge, on moto. Its schema makes each run slow, so one stack serves all.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { deployStacks } from "../support/project.mjs";
import { brief, hopsOf, planText, upgradeTo } from "../support/reports.mjs";
import { startMoto } from "../support/servers.mjs";
import { addPackage, addYamlProject, editProgram, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

const TOKEN = "token-6b1f0c9d";
/** The others are on the default provider. */
const ON_EXPLICIT = ["key", "keyAlias", "queue", "topic", "subscription", "handler", "address", "lifecycle"];

/** It leaves the flow log without a property that the provider's own migration reads. */
const CRASHING_PATCH = {
  id: "flow-log-destination",
  at: "6.0.0",
  reason: "logGroupName became logDestination.",
  types: ["aws:index/flowLog:FlowLog"],
  operations: [{ move: { from: "logGroupName", to: "logDestination" } }],
};

async function deployed() {
  const box = await emptyBridgedSandbox("aws");
  Object.assign(box.env, { AWS_EC2_METADATA_DISABLED: "true", GOMEMLIMIT: "4GiB" });
  const endpoint = await startMoto(box);
  const program = parse(readFileSync(new URL("programs/aws.yaml", import.meta.url), "utf8"));
  const { local } = program.resources;
  delete local.defaultProvider;
  for (const name of ON_EXPLICIT) program.resources[name].options = { provider: `\${local}` };
  const settings = Object.entries(local.properties).map(([name, value]) => [
    `aws:${name}`,
    typeof value === "object" ? JSON.stringify(value).replaceAll(`\${endpoint}`, endpoint) : value,
  ]);

  const project = addYamlProject(box, { program, files: { "index.py": "def handler(event, context): pass\n" } });
  await project.run("python3", "-m", "zipfile", "-c", "fn.zip", "index.py");
  await addPackage(project, "aws", "4.67.0");
  await deployStacks(project, { config: { endpoint, ...Object.fromEntries(settings) }, secrets: { apiToken: TOKEN } });
  return project;
}

const outcomeOf = upgradeTo("aws", "6.14.1", TOKEN);

test("on an explicit and a default provider, --rewrite goes from 4.67.0 to 6.14.1 once a person has edited the flow log", {
  timeout: 30 * 60_000,
}, async () => {
  const project = await deployed();
  expect((await project.cli("status", "--check")).code).toBe(0);
  const before = project.digest();

  const refused = await outcomeOf(project, "--rewrite", "--yes");
  expect([refused.code, brief(refused.anomalies), project.digest()], refused.stdout).toEqual([
    7,
    ["source-edit"],
    before,
  ]);
  const { made, remaining } = refused.json.rewrite;
  expect(made.map(({ reason }) => reason).join("\n")).toMatch(
    /filter .*expiration .*noncurrentVersionExpiration .*vpc /s,
  );
  expect(remaining).toMatchObject([
    { reason: "FlowLog's logGroupName is not in aws 6.14.1.", advice: expect.stringContaining("the log group's ARN") },
  ]);
  expect(refused.hops.flatMap(({ patches }) => patches)).toEqual([]);
  expect(refused.advisories.map(({ id }) => id)).toEqual([
    "eip-domain",
    "flow-log-destination-arn",
    "lifecycle-blocks-are-lists",
  ]);

  // Only a person knows which log group a name stands for.
  editProgram(project, (document) => {
    document.deleteIn(["resources", "flows", "properties", "logGroupName"]);
    document.setIn(["resources", "flows", "properties", "logDestination"], `\${logs.arn}`);
    // moto gives no destination back for a log group, which the report shows as a replacement.
    document.setIn(["resources", "flows", "options"], { ignoreChanges: ["logDestination"] });
  });

  project.write("crashing.yaml", planText({ patches: [CRASHING_PATCH] }, "aws"));
  const crashed = await outcomeOf(project, "--rewrite", "--dry-run", "--plans", "crashing.yaml");
  expect([crashed.code, brief(crashed.anomalies)], crashed.stdout).toEqual([7, ["error flows"]]);
  expect(crashed.anomalies[0].message).toMatch(/panic: interface conversion.*flow-log-destination, to flows/s);

  const upgraded = await outcomeOf(project, "--rewrite", "--yes");
  expect([upgraded.status, hopsOf(upgraded.json), upgraded.pendingChanges], upgraded.stdout).toEqual([
    "upgraded",
    ["5.100.0", "6.14.1"],
    [],
  ]);
  expect((await project.cli("status", "--check")).code).toBe(0);
  await project.pulumi("up", "--yes", "--skip-preview", "--refresh", "--expect-no-changes");
});
