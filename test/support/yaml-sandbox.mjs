// YAML projects on the real YAML host. They need the real-provider tier's toolchain.
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { stringify } from "yaml";
import { deployStacks, openProject } from "./project.mjs";
import { ACME, emptySandbox, NEWEST_CLI } from "./sandbox.mjs";
import { startComputeApi } from "./stand-ins/compute-api.mjs";
import { BRIDGE, bridge, GOOGLE_VERSIONS, googleProvider, YAML_HOST, yamlHost } from "./toolchain/providers.mjs";

export const GOOGLE = "registry.terraform.io/hashicorp/google";

function link(file, at) {
  mkdirSync(dirname(at), { recursive: true });
  symlinkSync(file, at);
}

const linkPlugin = (box, folder, file) => link(file, join(box.home, "plugins", folder, basename(file)));

async function addYamlProject(box, { name = "fixture", program, files }) {
  linkPlugin(box, `language-yaml-v${YAML_HOST}`, await yamlHost());
  const project = openProject(box, "project");
  const body = typeof program === "string" ? program : stringify(program);
  const all = { "Pulumi.yaml": `name: ${name}\nruntime: yaml\n${body}`, ...files };
  for (const [path, content] of Object.entries(all)) project.write(path, content);
  return project;
}

/** A deployed YAML project on stand-in providers. `program` is the rest of Pulumi.yaml, as text or as an object. */
export async function yamlSandbox({ providers = ACME, ...options }) {
  const box = await emptySandbox({ cli: NEWEST_CLI, providers, ...options });
  const project = await addYamlProject(box, options);
  await deployStacks(project, options);
  box.clearCalls();
  return { ...box, ...project };
}

const withGoogle = (project) => ({
  ...project,
  addGoogle: (version) => project.pulumi("package", "add", `terraform-provider@${BRIDGE}`, GOOGLE, version),
});

/** A deployed YAML project on the real Google provider, through the real bridge, against the Compute API stand-in. */
export async function bridgedSandbox({ version = GOOGLE_VERSIONS[0], resources, ...options }) {
  const box = await emptySandbox({ cli: NEWEST_CLI, ...options });
  const api = await startComputeApi();
  box.onClose(api.close);

  linkPlugin(box, `resource-terraform-provider-v${BRIDGE}`, await bridge());
  const bridgeCache = join(box.root, "bridge-cache");
  box.env.PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR = bridgeCache;
  for (const cached of await Promise.all(GOOGLE_VERSIONS.map(googleProvider))) {
    for (const entry of readdirSync(cached, { recursive: true, withFileTypes: true })) {
      const file = join(entry.parentPath, entry.name);
      if (entry.isFile()) link(file, join(bridgeCache, relative(cached, file)));
    }
  }

  const project = withGoogle(await addYamlProject(box, { ...options, program: { resources } }));
  await project.addGoogle(version);
  await deployStacks(project, {
    ...options,
    config: { "google:project": "example", "google:computeCustomEndpoint": api.endpoint, ...options.config },
    secrets: { "google:accessToken": "stand-in-token", ...options.secrets },
  });
  api.requests.length = 0;

  function copyProject(folder) {
    const copy = openProject(box, folder);
    cpSync(project.dir, copy.dir, { recursive: true });
    return withGoogle(copy);
  }
  return { ...box, ...project, api, bridgeCache, copyProject };
}
