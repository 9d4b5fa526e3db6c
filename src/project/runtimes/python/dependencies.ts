import { join } from "node:path";
import { addTo } from "../../../core/collections.js";
import { providerName } from "../../../core/state/providers.js";
import { firstExisting, readIfPresent } from "../../../system/files.js";
import type { Checkout, Dependency } from "../interface.js";
import { managerOf } from "./managers.js";
import { allows, fromPython, isExact, lowestAllowed, normalName } from "./versions.js";
import { type Inspection, inspect, interpreterOf } from "./virtualenv.js";
import { manifestsOf } from "./workspace.js";

/** An SDK that is not installed, or is older than `pulumi-plugin.json`, is known only by its name. */
export const SDK_NAME = /^pulumi(verse)?-(?!policy$)/;

export async function distributions(checkout: Checkout): Promise<Inspection["packages"]> {
  const python = await interpreterOf(checkout);
  return python ? (await inspect(checkout, python)).packages : [];
}

export async function lockfileOf(checkout: Checkout): Promise<string | undefined> {
  const { lock } = managerOf(checkout);
  return lock && firstExisting([join(checkout.workspaceRoot, lock.file)]);
}

export async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const manifests = await manifestsOf(checkout);
  const [packages, lockfile] = await Promise.all([distributions(checkout), lockfileOf(checkout)]);
  const locked = lockfile === undefined ? undefined : lockedVersions((await readIfPresent(lockfile)) ?? "");
  const mentions = manifests.flatMap(({ file, requirements }) => requirements.map((each) => ({ ...each, file })));
  const declared = new Map(mentions.filter((each) => !each.isConstraint).map(({ name, file }) => [name, file]));
  // An SDK that is given by its path alone has a name only once it is installed.
  for (const { name, isFromIndex, plugin } of packages)
    if (plugin && !isFromIndex && !declared.has(name) && manifests[0]) declared.set(name, manifests[0].file);

  return [...declared].flatMap(([name, file]): Dependency[] => {
    const sdk = packages.find((each) => each.name === name);
    if (!(sdk?.plugin ? sdk.plugin.resource : SDK_NAME.test(name))) return [];
    const provider =
      (sdk?.plugin?.parameterization ?? sdk?.plugin)?.name ?? providerName(name.replace(/^pulumiverse-/, ""));
    const installed = sdk && fromPython(sdk.version);
    const specifiers = mentions.filter((each) => each.name === name).map(({ specifier }) => specifier);
    const exact = specifiers.filter(isExact).flatMap((specifier) => lowestAllowed(specifier) ?? []);
    const [pinned, ...others] = locked ? (locked.get(name) ?? []) : [exact[0] ?? installed];
    const settled = pinned !== undefined && others.length === 0 && specifiers.every((each) => allows(each, pinned));
    const version = settled ? pinned : (lowestAllowed(specifiers.join()) ?? exact[0]);
    return [{ provider, packageName: name, file, version, settled, installed }];
  });
}

/** The versions of each package in uv.lock or poetry.lock. Both tools open an entry with its name and version. */
export function lockedVersions(text: string): Map<string, string[]> {
  const versions = new Map<string, string[]>();
  for (const [, name = "", given = ""] of text.matchAll(/^\[\[package\]\]\s+name = "(.+)"\s+version = "(.+)"/gm)) {
    const version = fromPython(given);
    if (version) addTo(versions, normalName(name), version);
  }
  return versions;
}
