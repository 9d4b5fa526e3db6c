// Installs a tier's toolchain before its tests start, so that no test's time-out has to cover a build.
import { bridge, GOOGLE_VERSIONS, googleProvider, yamlHost } from "./providers.mjs";
import { newestCli, quickCli } from "./pulumi.mjs";

export default async function setup({ name }) {
  if (name !== "providers") await quickCli();
  if (name !== "quick") await newestCli();
  if (name === "providers") {
    await yamlHost();
    await bridge();
    for (const version of GOOGLE_VERSIONS) await googleProvider(version);
  }
}
