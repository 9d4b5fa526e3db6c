// Installs a tier's toolchain before its tests start, so that no test's time-out has to cover a build.
import { bridge, kubernetesPlugin, TERRAFORM_PROVIDERS, terraformProvider, yamlHost } from "./providers.mjs";
import { newestCli, quickCli } from "./pulumi.mjs";
import { etcd, kubeApiServer, moto } from "./services.mjs";

export default async function setup({ name }) {
  if (name !== "providers") await quickCli();
  if (name !== "quick") await newestCli();
  if (name !== "providers") return;
  for (const install of [yamlHost, bridge, kubernetesPlugin, etcd, kubeApiServer, moto]) await install();
  for (const [provider, versions] of Object.entries(TERRAFORM_PROVIDERS))
    for (const version of versions) await terraformProvider(provider, version);
}
