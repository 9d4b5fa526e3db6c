// YAML projects on the real YAML host. They need the real-provider tier's toolchain.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseDocument, stringify } from "yaml";
import { deployStacks, openProject } from "./project.mjs";
import { ACME, emptySandbox, NEWEST_CLI } from "./sandbox.mjs";
import { startComputeApi } from "./stand-ins/compute-api.mjs";
import { startProviderRegistry } from "./stand-ins/provider-registry.mjs";
import { BRIDGE, bridge, TERRAFORM_PROVIDERS, terraformProvider, YAML_HOST, yamlHost } from "./toolchain/providers.mjs";

export const addressOf = (provider) => `registry.terraform.io/hashicorp/${provider}`;

function link(file, at) {
  mkdirSync(dirname(at), { recursive: true });
  symlinkSync(file, at);
}

export const linkPlugin = (box, folder, file) => link(file, join(box.home, "plugins", folder, basename(file)));

/** An environment with the YAML host, and no project yet. */
export async function emptyYamlSandbox(options) {
  const box = await emptySandbox({ cli: NEWEST_CLI, ...options });
  linkPlugin(box, `language-yaml-v${YAML_HOST}`, await yamlHost());
  return box;
}

export function addYamlProject(box, { name = "fixture", folder = "project", program, files }) {
  const project = openProject(box, folder);
  const body = typeof program === "string" ? program : stringify(program, { aliasDuplicateObjects: false });
  const all = { "Pulumi.yaml": `name: ${name}\nruntime: yaml\n${body}`, ...files };
  for (const [path, content] of Object.entries(all)) project.write(path, content);
  return project;
}

export function editProgram(project, edit) {
  const document = parseDocument(project.read("Pulumi.yaml"));
  edit(document);
  project.write("Pulumi.yaml", String(document));
}

/** A deployed YAML project on stand-in providers. `program` is the rest of Pulumi.yaml, as text or as an object. */
export async function yamlSandbox({ providers = ACME, ...options }) {
  const box = await emptyYamlSandbox({ providers, ...options });
  const project = addYamlProject(box, options);
  await deployStacks(project, options);
  box.clearCalls();
  return { ...box, ...project };
}

/** An environment with the real bridge, and every version of a real Terraform provider in its cache and registry. */
export async function emptyBridgedSandbox(provider, options) {
  const box = await emptyYamlSandbox(options);
  linkPlugin(box, `resource-terraform-provider-v${BRIDGE}`, await bridge());
  const cache = join(box.root, "bridge-cache");
  box.env.PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR = cache;
  for (const version of TERRAFORM_PROVIDERS[provider]) {
    const program = await terraformProvider(provider, version);
    const platform = `${process.platform}_${process.arch.replace("x64", "amd64")}`;
    link(program, join(cache, addressOf(provider), version, platform, basename(program)));
  }
  const releases = { [`hashicorp/${provider}`]: [...TERRAFORM_PROVIDERS[provider]] };
  const providerRegistry = await startProviderRegistry(box.env.CURL_HOME, releases);
  box.onClose(providerRegistry.close);
  return { ...box, providerRegistry };
}

/** The plain bump, or the first `pulumi package add`. */
export function addPackage(project, provider, version) {
  return project.pulumi("package", "add", `terraform-provider@${BRIDGE}`, addressOf(provider), version);
}

/** A deployed YAML project on the real Google provider, through the real bridge, against the Compute API stand-in. */
export async function googleSandbox({ version, resources, ...options }) {
  const box = await emptyBridgedSandbox("google", options);
  const api = await startComputeApi();
  box.onClose(api.close);

  const project = addYamlProject(box, { program: { resources } });
  await addPackage(project, "google", version);
  await deployStacks(project, {
    config: { "google:project": "example", "google:computeCustomEndpoint": api.endpoint },
    secrets: { "google:accessToken": "stand-in-token" },
  });
  api.requests.length = 0;

  function copyProject(folder) {
    const copy = openProject(box, folder);
    cpSync(project.dir, copy.dir, { recursive: true });
    return copy;
  }
  return { ...box, ...project, api, copyProject };
}
