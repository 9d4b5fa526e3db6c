// The lists in plans/types are generated from the providers' SDKs. Each is read only when it is needed.
import semver from "semver";
import type { RemovedType } from "../core/path/removed-types.js";
import type { Plugin } from "../core/state/providers.js";
import { packageFile, readIfPresent } from "../system/files.js";

async function readList<T>(name: string): Promise<Partial<T>> {
  return JSON.parse((await readIfPresent(packageFile(`plans/types/${name}.json`))) ?? "{}");
}

/** The types that the major versions after `from`, up to `to`, have removed. Bridged providers have no lists. */
export async function removedTypesBetween({ name, bridge }: Plugin, from: string, to: string): Promise<RemovedType[]> {
  if (bridge) return [];
  const removed: RemovedType[] = [];
  const majors = [semver.major(from), semver.major(to)];
  for (let major = Math.min(...majors) + 1; major <= Math.max(...majors); major++) {
    const list = await readList<{ removed: RemovedType[] }>(`${name}-${major}`);
    removed.push(...(list.removed ?? []));
  }
  return removed;
}

/** Empty for a provider that has no list. */
export async function knownTypesOf(provider: string): Promise<string[]> {
  const list = await readList<{ types: string[] }>(provider);
  return list.types ?? [];
}
