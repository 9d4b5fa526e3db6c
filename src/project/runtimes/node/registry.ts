import semver from "semver";
import { type Json, objectOr, parseJson } from "../../../core/json.js";
import type { Checkout, Dependency } from "../interface.js";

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

function packageNameOf(provider: string, dependency: Dependency | undefined): string {
  return dependency?.packageName ?? `@pulumi/${provider}`;
}

/** Asks through npm, which knows the project's registry and credentials. Returns the field's values as a flat list. */
async function npmView(checkout: Checkout, name: string, field: string): Promise<Json[]> {
  const args = ["view", "--json", "--fetch-retries=0", "--fetch-timeout=20000", "--", name, field];
  const { processes, manifestFolder: cwd } = checkout;
  const { stdout } = await processes.run({ file: "npm", args, cwd, confidential: true });
  // The answer is a value or a list, and from version 12 on npm wraps it in another list.
  return [parseJson(stdout) ?? []].flat().flat();
}
