import type { Environment } from "../../../system/processes.js";
import type { Checkout, Dependency } from "../interface.js";
import { fromPython } from "./versions.js";
import { ambientPython, interpreterOf } from "./virtualenv.js";
import { manifestsOf, toolchainOf } from "./workspace.js";

/** Asks through pip, which knows the index and its credentials. Pulumi's SDKs share their plugin's version. */
export async function pipReleases(checkout: Checkout, provider: string, dependency?: Dependency): Promise<string[]> {
  const manifests = await manifestsOf(checkout);
  // The virtualenvs of uv and Poetry need not hold pip.
  const file = (toolchainOf(checkout) === "pip" && (await interpreterOf(checkout))) || ambientPython(checkout);
  const name = dependency?.packageName ?? `pulumi-${provider}`;
  const args = ["-B", "-m", "pip", "index", "versions", "--pre", "--retries=0", "--timeout=20", "--", name];
  const index = manifests.find(({ indexUrl }) => indexUrl)?.indexUrl;
  const expanded = index?.replace(
    /\$\{(\w+)\}/g,
    (whole, variable: string) => checkout.processes.env[variable] ?? whole,
  );
  const env: Environment = expanded ? { PIP_INDEX_URL: expanded } : {};
  const { processes, manifestFolder: cwd } = checkout;
  const { stdout } = await processes.run({ file, args, cwd, env, confidential: true });
  const listed = /^Available versions: (.*)/m.exec(stdout)?.[1] ?? "";
  return listed.split(", ").flatMap((version) => fromPython(version) ?? []);
}
