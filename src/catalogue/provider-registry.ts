import semver from "semver";
import * as z from "zod";
import { UpgradeError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import type { Processes } from "../system/processes.js";

const TIMEOUT_SECONDS = 20;

/** `HOST/NAMESPACE/TYPE`, which is how the bridge records a provider in the state. */
const ADDRESS = /^(?<host>\w[\w.-]*(?::\d+)?)\/(?<provider>[\w-]+\/[\w-]+)$/;

const services = z.object({ "providers.v1": z.string() });
const versionListing = z.object({ versions: z.array(z.object({ version: z.string() })) });

/**
 * The releases of a Terraform provider, by the provider registry protocol that Terraform and OpenTofu share. The host's
 * discovery document says where its provider API is, and that API lists the versions.
 */
export async function registryReleases(processes: Processes, address: string): Promise<string[]> {
  const { host, provider } = ADDRESS.exec(address)?.groups ?? {};
  if (!host) throw new UpgradeError("bad-input", `${address} is not the address of a provider in a registry.`);

  const discovery = await getJson(processes, `https://${host}/.well-known/terraform.json`, services);
  const api = new URL(discovery.document["providers.v1"].replace(/\/?$/, "/"), discovery.finalUrl);
  const { document } = await getJson(processes, new URL(`${provider}/versions`, api).href, versionListing);
  return document.versions.flatMap(({ version }) => semver.valid(version) ?? []);
}

/**
 * Asks through curl, which obeys the same proxy variables and system certificates as the bridge does when it downloads
 * the provider. Node's `fetch` obeys neither. `finalUrl` is where any redirects have led.
 */
async function getJson<T>(
  processes: Processes,
  url: string,
  schema: z.ZodType<T>,
): Promise<{ document: T; finalUrl: string }> {
  const limits = ["--proto", "=https", "--max-redirs", "5", "--max-time", String(TIMEOUT_SECONDS), "--globoff"];
  const args = ["--silent", "--show-error", "--fail", "--location", ...limits, "--write-out", "\n%{url_effective}"];
  const { stdout } = await processes.run({ file: "curl", args: [...args, "--url", url], cwd: "/", confidential: true });
  const endOfBody = stdout.lastIndexOf("\n");
  const parsed = schema.safeParse(parseJson(stdout.slice(0, endOfBody)));
  if (!parsed.success) throw new UpgradeError("command-failed", `${url} did not answer as a provider registry does.`);
  return { document: parsed.data, finalUrl: stdout.slice(endOfBody + 1) };
}
