import type { Environment } from "../../../system/processes.js";
import type { Checkout, Dependency } from "../interface.js";
import { fromPython } from "./versions.js";
import { ambientPython, interpreterOf } from "./virtualenv.js";
import { manifestsOf, toolchainOf } from "./workspace.js";

/**
 * The releases of a provider's SDK, which has the same versions as its plugin. It asks through pip, which knows the
 * index and its credentials.
 */
export async function pipReleases(checkout: Checkout, provider: string, dependency?: Dependency): Promise<string[]> {
  const env = await indexVariables(checkout);
  const python = await pythonWithPip(checkout);
  const name = dependency?.packageName ?? `pulumi-${provider}`;
  const args = ["-B", "-m", "pip", "index", "versions", "--pre", "--retries=0", "--timeout=20", "--", name];
  const { processes, manifestFolder: cwd } = checkout;
  const { stdout } = await processes.run({ file: python, args, cwd, env, confidential: true });
  const listed = /^Available versions: (.*)/m.exec(stdout)?.[1] ?? "";
  return listed.split(", ").flatMap((version) => fromPython(version) ?? []);
}

/** The virtualenvs of uv and Poetry need not hold pip, so the system's interpreter is used with those. */
async function pythonWithPip(checkout: Checkout): Promise<string> {
  if (toolchainOf(checkout) !== "pip") return ambientPython(checkout);
  return (await interpreterOf(checkout)) ?? ambientPython(checkout);
}

/** Passes on the index that a requirements file names, with its variables expanded as pip would. */
async function indexVariables(checkout: Checkout): Promise<Environment> {
  const manifests = await manifestsOf(checkout);
  const url = manifests.find(({ indexUrl }) => indexUrl)?.indexUrl;
  const expanded = url?.replace(/\$\{(\w+)\}/g, (written, name: string) => checkout.processes.env[name] ?? written);
  return expanded ? { PIP_INDEX_URL: expanded } : {};
}
