import { join } from "node:path";
import { addTo } from "../../../core/collections.js";
import { providerName } from "../../../core/state/providers.js";
import { firstExisting, readIfPresent } from "../../../system/files.js";
import { StartError } from "../../../system/processes.js";
import type { Checkout, Dependency } from "../interface.js";
import { managerOf } from "./managers.js";
import { allows, fromPython, isExact, lowestAllowed, normalName } from "./versions.js";
import { type Distribution, inspect, interpreterOf } from "./virtualenv.js";
import { type Manifest, manifestsOf } from "./workspace.js";

/** An SDK that is not installed, or is older than `pulumi-plugin.json`, can be recognised only by its name. */
export const SDK_NAME = /^pulumi(verse)?-(?!policy$)/;

export async function distributions(checkout: Checkout): Promise<Distribution[]> {
  const python = await interpreterOf(checkout);
  if (!python) return [];
  const { packages } = await inspect(checkout, python);
  return packages;
}

export async function lockfileOf(checkout: Checkout): Promise<string | undefined> {
  const { lock } = managerOf(checkout);
  return lock && firstExisting([join(checkout.workspaceRoot, lock.file)]);
}

export async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const manifests = await manifestsOf(checkout);
  const [packages, lockfile] = await Promise.all([distributions(checkout).catch(noneIfMissing), lockfileOf(checkout)]);
  const locked = lockfile === undefined ? undefined : lockedVersions((await readIfPresent(lockfile)) ?? "");
  const requirements = manifests.flatMap((manifest) => manifest.requirements);

  const found: Dependency[] = [];
  for (const [name, file] of declaringFiles(manifests, packages)) {
    const distribution = packages.find((each) => each.name === name);
    const plugin = distribution?.plugin;
    const isSdk = plugin ? plugin.resource : SDK_NAME.test(name);
    if (!isSdk) continue;

    const provider = (plugin?.parameterization ?? plugin)?.name ?? providerName(name.replace(/^pulumiverse-/, ""));
    const installed = distribution && fromPython(distribution.version);
    const specifiers = requirements.filter((each) => each.name === name).map(({ specifier }) => specifier);
    const inLockfile = locked && (locked.get(name) ?? []);
    const { version, settled } = requestedVersion(specifiers, installed, inLockfile);
    found.push({ provider, packageName: name, file, version, settled, installed });
  }
  return found;
}

/** Without Python or Poetry nothing is installed, and the manifests can still be read. */
function noneIfMissing(error: unknown): Distribution[] {
  if (error instanceof StartError) return [];
  throw error;
}

/** The file that declares each package, by the package's name. */
function declaringFiles(manifests: readonly Manifest[], packages: readonly Distribution[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const { file, requirements } of manifests) {
    for (const { name, isConstraint } of requirements) {
      if (!isConstraint) files.set(name, file);
    }
  }
  const [mainManifest] = manifests;
  if (!mainManifest) return files;
  // An SDK that is given by its path alone has a name only once it is installed.
  for (const { name } of packages.filter(isLocalSdk)) {
    if (!files.has(name)) files.set(name, mainManifest.file);
  }
  return files;
}

export function isLocalSdk({ plugin, isFromIndex }: Distribution): boolean {
  return plugin !== undefined && !isFromIndex;
}

/**
 * The one locked version if every specifier allows it, or else the lowest that they allow. Without a lockfile,
 * `inLockfile` is `undefined`, and an exact specifier or the installed version takes its place.
 */
function requestedVersion(
  specifiers: readonly string[],
  installed: string | undefined,
  inLockfile: readonly string[] | undefined,
): Pick<Dependency, "version" | "settled"> {
  const [exact] = specifiers.filter(isExact).flatMap((specifier) => lowestAllowed(specifier) ?? []);
  const candidates = inLockfile ?? [exact ?? installed];
  const pinned = candidates.length === 1 ? candidates[0] : undefined;
  if (pinned !== undefined && specifiers.every((specifier) => allows(specifier, pinned))) {
    return { version: pinned, settled: true };
  }
  return { version: lowestAllowed(specifiers.join()) ?? exact, settled: false };
}

/** The versions of each package in uv.lock or poetry.lock. Both tools open an entry with its name and version. */
function lockedVersions(text: string): Map<string, string[]> {
  const versions = new Map<string, string[]>();
  for (const entry of text.matchAll(/^\[\[package\]\]\s+name = "(.+)"\s+version = "(.+)"/gm)) {
    const [, name = "", pythonVersion = ""] = entry;
    const version = fromPython(pythonVersion);
    if (version) addTo(versions, normalName(name), version);
  }
  return versions;
}
