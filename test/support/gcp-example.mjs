// The example project on the real @pulumi/gcp SDK, with a stand-in for the gcp plugin.
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { checkout } from "./environment.mjs";
import { deployStacks, openProject } from "./project.mjs";

/** The folder of the example's `package.json`, from that of its `Pulumi.yaml`. */
export const EXAMPLE = "examples/gcp";
export const GCP_VERSIONS = ["6.67.1", "7.0.0", "7.38.0", "8.3.1"];

const rule = { provider: "gcp", type: "gcp:compute/forwardingRule:ForwardingRule" };
const template = { provider: "gcp", type: "gcp:compute/instanceTemplate:InstanceTemplate", versions: ">=7" };
const labelOutputs = ["effectiveLabels", "pulumiLabels"];
const labelledWithout = (path) => [{ path: "inputs.labels" }, { path, is: "absent" }];

export const GCP_RULES = [
  // https://github.com/pulumi/pulumi-gcp/issues/2471
  {
    ...rule,
    versions: "<7",
    method: "Create",
    when: { path: "inputs.serviceDirectoryRegistrations", is: "absent" },
    set: { serviceDirectoryRegistrations: [] },
  },
  {
    ...rule,
    versions: ">=7.36.0 <8.5.1",
    when: { path: "serviceDirectoryRegistrations", is: "list" },
    fail: "[service_directory_registrations[0]] missing expected {",
  },

  // As the real Google provider does: a read fills in the effective labels, but not the ones that Pulumi manages.
  { ...template, method: ["Create", "Update"], copy: { labels: labelOutputs }, secret: labelOutputs },
  { ...template, method: "Read", copy: { labels: "effectiveLabels" }, secret: labelOutputs },
  { ...template, when: labelledWithout("effectiveLabels"), replace: "effectiveLabels" },
  { ...template, when: labelledWithout("pulumiLabels"), update: "pulumiLabels" },
];

/** Copies the example into an environment made with `realRegistry`, and deploys it as the stack `dev`. */
export async function deployGcpExample(environment) {
  for (const version of GCP_VERSIONS) environment.installPlugin("gcp", version);
  environment.setRules(GCP_RULES);

  const project = openProject(environment, "project");
  const filter = (path) => basename(path) !== "node_modules";
  for (const path of ["Pulumi.yaml", EXAMPLE]) {
    cpSync(join(checkout, path), join(project.dir, path), { recursive: true, filter });
  }
  const installing = project.run("npm", "ci", { cwd: EXAMPLE });
  await deployStacks(project, { config: { "gcp:project": "example" } }, installing);
  environment.clearCalls();
  return project;
}
