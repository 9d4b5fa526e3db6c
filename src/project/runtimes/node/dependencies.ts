import { join, relative } from "node:path";
import semver from "semver";
import { providerName } from "../../../core/state/providers.js";
import { firstExisting, readIfPresent } from "../../../system/files.js";
import type { Checkout, Dependency } from "../interface.js";
import { type Declaration, declarationsOf } from "./declarations.js";
import { installedPackage } from "./installed.js";
import { managerOf } from "./managers.js";
import { isRegistryRange, MANIFEST } from "./manifest.js";

export async function lockfileOf(checkout: Checkout): Promise<string | undefined> {
  const names = (await managerOf(checkout))?.lockfiles ?? [];
  return firstExisting(names.map((name) => join(checkout.workspaceRoot, name)));
}

/** `undefined` with no lockfile, or with Bun's binary one. What is installed then stands in for it. */
async function lockedVersions(
  checkout: Checkout,
): Promise<((declaration: Declaration) => string | undefined) | undefined> {
  const [manager, file] = [await managerOf(checkout), await lockfileOf(checkout)];
  if (!manager || !file || file.endsWith(".lockb")) return undefined;
  const lookUp = manager.read((await readIfPresent(file)) ?? "");
  return ({ folder, name, range }) => lookUp({ member: relative(checkout.workspaceRoot, folder) || ".", name, range });
}

export async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const locked = await lockedVersions(checkout);
  const found: Dependency[] = [];
  for (const declaration of (await declarationsOf(checkout)).values()) {
    const { name, range, folder } = declaration;
    const sdk = await installedPackage(checkout, name);
    // An SDK that is not installed is known only by its name.
    const isSdk = sdk ? sdk.pulumi?.resource : /^@pulumi(verse)?\/(?!pulumi$)|(^|\/)pulumi-/.test(name);
    if (!isSdk) continue;

    const provider = (sdk?.pulumi?.parameterization ?? sdk?.pulumi)?.name ?? providerName(name);
    const installed = semver.clean(sdk?.version ?? "") ?? undefined;
    const pinned = locked && isRegistryRange(range) ? semver.clean(locked(declaration) ?? "") : installed;
    const bounded = semver.validRange(range);
    const suits = pinned && (!bounded || semver.satisfies(pinned, range, { includePrerelease: true }));
    const lowest = bounded && bounded !== "*" ? semver.minVersion(range)?.version : undefined;
    const settled = Boolean(suits) || (!locked && semver.valid(range) !== null);
    const file = join(folder, MANIFEST);
    found.push({ provider, packageName: name, file, version: suits ? pinned : lowest, settled, installed });
  }
  return found;
}
