// The real Terraform provider behind the real bridge, on a real API server.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { deployStacks } from "../support/project.mjs";
import { brief, hopsOf, nameOf, upgradeTo } from "../support/reports.mjs";
import { startCluster } from "../support/servers.mjs";
import { addPackage, addYamlProject, editProgram, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

const PROGRAM = readFileSync(new URL("programs/kubernetes.yaml", import.meta.url), "utf8");
const PASSWORD = "hunter2-hunter2";
const AUTOMOUNT = "spec.template.spec.automountServiceAccountToken";

const outcomeOf = upgradeTo("kubernetes", "3.1.0", PASSWORD);

/** A default provider's settings are in the stack's config, and an explicit one's are in the program. */
async function deployed({ isExplicit }) {
  const box = await emptyBridgedSandbox("kubernetes");
  const { host, token } = await startCluster(box);
  const settings = { host, insecure: true, loadConfigFile: false };
  const program = parse(PROGRAM);
  if (isExplicit) {
    const properties = { ...settings, token: { "fn::secret": token } };
    program.resources.cluster = { type: "pulumi:providers:kubernetes", defaultProvider: true, properties };
  }
  const project = addYamlProject(box, { program });
  await addPackage(project, "kubernetes", "1.13.3");
  const config = Object.fromEntries(Object.entries(settings).map(([name, value]) => [`kubernetes:${name}`, value]));
  await deployStacks(project, {
    ...(!isExplicit && { config }),
    secrets: { dbPassword: PASSWORD, ...(!isExplicit && { "kubernetes:token": token }) },
  });
  expect((await project.cli("status", "--check")).code).toBe(0);
  return project;
}

async function expectUpgraded(project, ...flags) {
  const upgraded = await outcomeOf(project, "--yes", ...flags);
  expect([upgraded.status, hopsOf(upgraded.json), upgraded.pendingChanges], upgraded.stdout).toEqual([
    "upgraded",
    ["2.38.0", "3.1.0"],
    [],
  ]);
  expect((await project.cli("status", "--check")).code).toBe(0);
}

test("with the default provider, one command goes from 1.13.3 to 3.1.0", async () => {
  const project = await deployed({ isExplicit: false });

  await expectUpgraded(project, "--rewrite");

  await project.pulumi("up", "--yes", "--skip-preview", "--refresh", "--expect-no-changes");
});

test("with an explicit provider, the report leads from 1.13.3 to 3.1.0", async () => {
  const project = await deployed({ isExplicit: true });

  const refused = await outcomeOf(project, "--dry-run");
  expect(refused.anomalies[0], refused.stdout).toMatchObject({
    kind: "error",
    hint: expect.stringMatching(/^Edit the program.*\nPulumi\.yaml:\d+: Provider's loadConfigFile is not in/),
  });
  expect(refused.json.notices).toContainEqual({ kind: "rewrite", message: expect.stringContaining("was clean") });
  editProgram(project, (document) => document.deleteIn("resources.cluster.properties.loadConfigFile".split(".")));

  const blocked = await outcomeOf(project, "--dry-run");
  const shown = blocked.anomalies.flatMap(({ kind, urn, values }) =>
    values.map(({ path, before, after }) => [kind, nameOf(urn), path, before, after]),
  );
  expect([blocked.code, shown.sort()], blocked.stdout).toEqual([
    7,
    [
      ["replace", "migrate", "spec.backoffLimit", 0, 6],
      ["replace", "migrate", AUTOMOUNT, false, true],
      ["replace", "migrate", "spec.ttlSecondsAfterFinished", "0", undefined],
      ["update", "creds", "waitForServiceAccountToken", undefined, true],
      ["update", "svc", "waitForLoadBalancer", undefined, true],
      ["update", "web", AUTOMOUNT, false, true],
    ],
  ]);
  for (const { allowance, paths } of blocked.anomalies) expect(allowance.paths).toEqual(paths);
  expect(brief(blocked.notices)).toContain("output-removed migrate");

  expect(blocked.advisories).toMatchObject([{ id: "job-defaults" }]);
  editProgram(project, (document) => {
    for (const { urn, hint } of blocked.anomalies) {
      const resource = ["resources", nameOf(urn)];
      for (const [, line, within] of hint.matchAll(/write `(.*?)`(?: within (\S+))?\.$/gm))
        for (const [name, value] of Object.entries(parse(line)))
          document.setIn([...resource, "properties", ...(within?.split(".") ?? []), name], value);
      for (const [, line] of hint.matchAll(/add the option `(.*?)`/g))
        document.setIn([...resource, "options"], parse(line));
    }
  });
  await expectUpgraded(project);
  const { steps } = JSON.parse((await project.pulumi("preview", "--json")).stdout);
  expect(steps.filter(({ op, urn }) => op !== "same" && !urn.includes("pulumi:providers"))).toEqual([]);
});
