import semver from "semver";
import { type Json, objectOr, parseJson } from "../../../core/json.js";
import type { Checkout, Dependency } from "../interface.js";

/** Pulumi's SDKs share their plugin's version. */
export async function npmReleases(checkout: Checkout, provider: string, dependency?: Dependency): Promise<string[]> {
  const versions = await view(checkout, dependency?.packageName ?? `@pulumi/${provider}`, "versions");
  return versions.flatMap((version) => (typeof version === "string" && semver.valid(version)) || []);
}

/** Version to time of publication. */
export async function npmReleaseDates(
  checkout: Checkout,
  provider: string,
  dependency?: Dependency,
): Promise<Record<string, number>> {
  const times = await view(checkout, dependency?.packageName ?? `@pulumi/${provider}`, "time");
  const dates = times
    .flatMap((each) => Object.entries(objectOr(each)))
    .map(([key, time]) => [key, Date.parse(String(time))] as const);
  return Object.fromEntries(dates.filter(([key, date]) => semver.valid(key) && !Number.isNaN(date)));
}

/** Asks through npm, which knows the project's registry and credentials. From 12 on, it puts its answer in a list. */
async function view(checkout: Checkout, name: string, field: string): Promise<Json[]> {
  const args = ["view", "--json", "--fetch-retries=0", "--fetch-timeout=20000", "--", name, field];
  const { processes, manifestFolder: cwd } = checkout;
  const { stdout } = await processes.run({ file: "npm", args, cwd, confidential: true });
  return [parseJson(stdout) ?? []].flat().flat();
}
