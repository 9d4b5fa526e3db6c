import semver from "semver";
import { parseJson } from "../../core/json.js";
import type { Dependency, Site } from "../runtime.js";

/** Asks through npm, which knows the project's registry and credentials. Pulumi's SDKs share their plugin's version. */
export async function npmReleases(site: Site, provider: string, dependency?: Dependency): Promise<string[]> {
  const name = dependency?.packageName ?? `@pulumi/${provider}`;
  const args = ["view", "--json", "--fetch-retries=0", "--fetch-timeout=20000", "--", name, "versions"];
  const { stdout } = await site.processes.run({ file: "npm", args, cwd: site.manifestFolder, confidential: true });
  return [parseJson(stdout)].flat().flatMap((version) => (typeof version === "string" && semver.valid(version)) || []);
}
