import { join, relative } from "node:path";
import semver from "semver";
import { providerName } from "../../../core/state/providers.js";
import { firstExisting, readIfPresent } from "../../../system/files.js";
import type { Checkout, Dependency } from "../interface.js";
import { declarationsOf, type RangeDeclaration } from "./declarations.js";
import { installedPackage } from "./installed.js";
import { managerOf } from "./managers.js";
import { hasSdkName, isRegistryRange, MANIFEST } from "./manifest.js";

type LockedVersionOf = (declaration: RangeDeclaration) => string | undefined;

export async function lockfileOf(checkout: Checkout): Promise<string | undefined> {
  const names = (await managerOf(checkout))?.lockfiles ?? [];
  return firstExisting(names.map((name) => join(checkout.workspaceRoot, name)));
}

/** Returns `undefined` if there is no lockfile, or only Bun's binary one. */
async function readLockfile(checkout: Checkout): Promise<LockedVersionOf | undefined> {
  const manager = await managerOf(checkout);
  const file = await lockfileOf(checkout);
  if (!manager || !file || file.endsWith(".lockb")) return undefined;
  const lookUp = manager.read((await readIfPresent(file)) ?? "");
  return ({ folder, name, range }) => lookUp({ member: relative(checkout.workspaceRoot, folder) || ".", name, range });
}

export async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const lockedVersionOf = await readLockfile(checkout);
  const found: Dependency[] = [];
  for (const declaration of (await declarationsOf(checkout)).values()) {
    const { name, folder } = declaration;
    const manifest = await installedPackage(checkout, name);
    const plugin = manifest?.pulumi;
    // An SDK that is not installed can be recognised only by its name.
    const isSdk = manifest ? plugin?.resource : hasSdkName(name);
    const required = Object.keys({ ...manifest?.dependencies, ...manifest?.peerDependencies });
    const isLibrary = !isSdk && required.some(hasSdkName) && isRegistryRange(declaration.range);
    if (!isSdk && !isLibrary) continue;

    const provider = (plugin?.parameterization ?? plugin)?.name ?? providerName(name);
    const installed = semver.clean(manifest?.version ?? "") ?? undefined;
    const { version, settled } = requestedVersion(declaration, installed, lockedVersionOf);
    const file = join(folder, MANIFEST);
    found.push({ provider, packageName: name, file, version, settled, installed, ...(isLibrary && { isLibrary }) });
  }
  // A library such as `@acme/aws` must not pass for the provider of that name.
  const sdks = found.filter(({ isLibrary }) => !isLibrary).map(({ provider }) => provider);
  return found.filter(({ provider, isLibrary }) => !isLibrary || !sdks.includes(provider));
}

/**
 * The locked version if the range allows it, or else the range's lowest. Without a lockfile, the installed one counts.
 */
function requestedVersion(
  declaration: RangeDeclaration,
  installed: string | undefined,
  lockedVersionOf: LockedVersionOf | undefined,
): Pick<Dependency, "version" | "settled"> {
  const { range } = declaration;
  const isLocked = lockedVersionOf !== undefined && isRegistryRange(range);
  const pinned = isLocked ? semver.clean(lockedVersionOf(declaration) ?? "") : installed;
  if (pinned && rangeAllows(range, pinned)) return { version: pinned, settled: true };
  const isExact = semver.valid(range) !== null;
  return { version: lowestIn(range), settled: isExact && !lockedVersionOf };
}

/** A tag or a path allows any version. */
function rangeAllows(range: string, version: string): boolean {
  return !semver.validRange(range) || semver.satisfies(version, range, { includePrerelease: true });
}

function lowestIn(range: string): string | undefined {
  const normalised = semver.validRange(range);
  if (!normalised || normalised === "*") return undefined;
  return semver.minVersion(range)?.version;
}
