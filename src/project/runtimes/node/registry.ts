import semver from "semver";
import * as z from "zod";
import { type Json, objectOr, parseJson } from "../../../core/json.js";
import type { ComponentRelease } from "../../../core/path/component-packages.js";
import { providerName } from "../../../core/state/providers.js";
import type { Checkout, Dependency } from "../interface.js";
import { hasSdkName } from "./manifest.js";

/** The releases of a provider's SDK. Those are its plugin's too, since Pulumi gives both the same version. */
export async function npmReleases(checkout: Checkout, provider: string, dependency?: Dependency): Promise<string[]> {
  const listed = await npmView(checkout, packageNameOf(provider, dependency), "versions");
  const versions = listed.filter((version) => typeof version === "string");
  return versions.flatMap((version) => semver.valid(version) ?? []);
}

/** The time of publication of each version. */
export async function npmReleaseDates(
  checkout: Checkout,
  provider: string,
  dependency?: Dependency,
): Promise<Record<string, number>> {
  const dates: Record<string, number> = {};
  for (const times of await npmView(checkout, packageNameOf(provider, dependency), "time")) {
    for (const [key, time] of Object.entries(objectOr(times))) {
      const date = Date.parse(String(time));
      if (semver.valid(key) && !Number.isNaN(date)) dates[key] = date;
    }
  }
  return dates;
}

const release = z.object({
  version: z.string(),
  dependencies: z.record(z.string(), z.string()).optional(),
  peerDependencies: z.record(z.string(), z.string()).optional(),
  pulumi: z.object({ resource: z.boolean().optional() }).optional(),
});

/** A component package's releases within a range, oldest first, with the SDKs that each depends on. */
export async function npmComponentReleases(
  checkout: Checkout,
  name: string,
  range: string,
  dependency?: Dependency,
): Promise<ComponentRelease[]> {
  // With `name` there are always several fields, for which npm prints an object.
  const fields = ["name", ...Object.keys(release.shape)];
  const listed = await npmView(checkout, `${packageNameOf(name, dependency)}@${range}`, ...fields);
  const releases = listed.flatMap((entry) => release.safeParse(entry).data ?? []);
  return releases
    .map(({ version, dependencies, peerDependencies, pulumi }) => {
      const ranges = Object.entries({ ...dependencies, ...peerDependencies }).filter(([, each]) =>
        semver.validRange(each),
      );
      const sdks = ranges.filter(([packageName]) => hasSdkName(packageName));
      const requires = Object.fromEntries(sdks.map(([packageName, each]) => [providerName(packageName), each]));
      return { version, requires, isRemote: Boolean(pulumi?.resource) };
    })
    .sort((a, b) => semver.compare(a.version, b.version));
}

function packageNameOf(provider: string, dependency: Dependency | undefined): string {
  return dependency?.packageName ?? `@pulumi/${provider}`;
}

/** Asks through npm, which knows the project's registry and credentials. Returns the values as a flat list. */
async function npmView(checkout: Checkout, name: string, ...fields: string[]): Promise<Json[]> {
  const args = ["view", "--json", "--fetch-retries=0", "--fetch-timeout=20000", "--", name, ...fields];
  const { processes, manifestFolder: cwd } = checkout;
  const { stdout } = await processes.run({ file: "npm", args, cwd, confidential: true });
  // The answer is a value or a list, and from version 12 on npm wraps it in another list.
  return [parseJson(stdout) ?? []].flat().flat();
}
