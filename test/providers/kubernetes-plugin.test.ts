// Pulumi's own Kubernetes plugin on a real API server. One build serves as both of its versions.
import { beforeAll, expect, test } from "vitest";
import { deployStacks } from "../support/project.mjs";
import { upgradeTo } from "../support/reports.mjs";
import { providerVersions } from "../support/sandbox.mjs";
import { startCluster } from "../support/servers.mjs";
import { kubernetesPlugin } from "../support/toolchain/providers.mjs";
import { addYamlProject, editProgram, emptyYamlSandbox, linkPlugin } from "../support/yaml-sandbox.mjs";

const WEB = "/apis/apps/v1/namespaces/default/deployments/web";
const labels = { app: "web" };
const web = {
  type: "kubernetes:apps/v1:Deployment",
  properties: {
    metadata: { name: "web", namespace: "default", annotations: { "pulumi.com/skipAwait": "true" } },
    spec: {
      replicas: 2,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "nginx:1.25" }] } },
    },
  },
  options: { version: "4.23.0" },
};

// The plugin takes ten minutes to build, and no other test needs it.
beforeAll(async () => {
  await kubernetesPlugin();
}, 45 * 60_000);

const outcomeOf = upgradeTo("kubernetes", "4.24.1");

test("what controllers do is never blamed on the upgrade", async () => {
  const box = await emptyYamlSandbox();
  const cluster = await startCluster(box);
  box.env.KUBECONFIG = cluster.kubeconfig;
  for (const version of ["4.23.0", "4.24.1"])
    linkPlugin(box, `resource-kubernetes-v${version}`, await kubernetesPlugin());
  const project = addYamlProject(box, { program: { resources: { web } } });
  await deployStacks(project, {});
  const report = (status) => cluster.patch(`${WEB}/status`, { status }, "controller");
  const available = { type: "Available", status: "False", reason: "MinimumReplicasUnavailable" };
  await report({ replicas: 2, unavailableReplicas: 2, conditions: [available] });
  await project.pulumi("refresh", "--yes", "--skip-preview");

  await report({ readyReplicas: 2, unavailableReplicas: null, conditions: [{ type: "Available", status: "True" }] });
  const ready = await outcomeOf(project, "--dry-run");
  expect([ready.status, ready.notices.map(({ message }) => message)], ready.stdout).toEqual([
    "rehearsed",
    expect.arrayContaining(["unavailableReplicas", "reason"].map((name) => expect.stringContaining(name))),
  ]);

  await cluster.patch(WEB, { spec: { replicas: 5 } }, "autoscaler");
  const scaled = await outcomeOf(project, "--dry-run");
  expect(scaled.anomalies, scaled.stdout).toMatchObject([
    {
      kind: "drift",
      values: [{ path: "spec.replicas", before: 5, after: 2 }],
      hint: expect.stringContaining("ignoreChanges"),
    },
  ]);

  editProgram(project, (document) =>
    document.setIn(["resources", "web", "options", "ignoreChanges"], ["spec.replicas"]),
  );
  const cured = await outcomeOf(project, "--yes");
  expect([cured.status, cured.pendingChanges], cured.stdout).toEqual(["upgraded", []]);
  expect(providerVersions(await project.state(), "kubernetes")).toEqual(["4.24.1"]);
  expect((await cluster.get(WEB)).spec.replicas).toBe(5);
});
