// Installs a tier's toolchain before its tests start, so that no test's time-out has to cover a build.
import { bridge, TERRAFORM_PROVIDERS, terraformProvider, yamlHost } from "./providers.mjs";
import { newestCli, quickCli } from "./pulumi.mjs";
import { etcd, kubeApiServer, moto, vault } from "./services.mjs";

export default async function setup({ name }) {
  if (name !== "providers") await quickCli();
  if (name !== "quick") await newestCli();
  if (name !== "providers") return;
  await Promise.all([buildPlugins(), downloadPrograms()]);
}

/** One at a time, since each build takes every core and gigabytes of memory. */
async function buildPlugins() {
  for (const build of [yamlHost, bridge]) await build();
}

async function downloadPrograms() {
  for (const download of [etcd, kubeApiServer, moto, vault]) await download();
  for (const [provider, versions] of Object.entries(TERRAFORM_PROVIDERS))
    for (const version of versions) await terraformProvider(provider, version);
}
