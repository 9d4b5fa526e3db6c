import { realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Target } from "../../../core/report.js";
import { isWithin, namesIn, unlessMissing } from "../../../system/files.js";
import { keepingFiles } from "../../text-edit.js";
import type { Checkout, InstalledPackages, PackagesForCopy, Runtime } from "../interface.js";
import { otherRuntime } from "../other/runtime.js";
import { declarationsOf } from "./declarations.js";
import { dependencies } from "./dependencies.js";
import { installedVersion, touchHiddenLockfile } from "./installed.js";
import { managerOf, npm } from "./managers.js";
import { isRegistryRange, MANIFEST } from "./manifest.js";
import { npmReleases } from "./registry.js";
import { type DeclaredEdit, hasInstallScripts, manifestWriter, setVersions } from "./set-versions.js";
import { locate, PNPM_WORKSPACE } from "./workspace.js";

async function files(checkout: Checkout): Promise<string[]> {
  const lockfiles = (await managerOf(checkout))?.lockfiles ?? [];
  const catalogs = lockfiles.includes("pnpm-lock.yaml") ? [PNPM_WORKSPACE] : [];
  const shared = [MANIFEST, ...catalogs, ...lockfiles].map((name) => join(checkout.workspaceRoot, name));
  return [...new Set([join(checkout.manifestFolder, MANIFEST), ...shared])];
}

function installFolders({ workspaceRoot, localPackages }: Checkout): string[] {
  const packages = localPackages.filter((folder) => isWithin(workspaceRoot, folder));
  return [workspaceRoot, ...packages].map((folder) => join(folder, "node_modules"));
}

/** Managers make a missing lockfile and tidy an existing one. An install must change no file, so that is undone. */
async function install(checkout: Checkout): Promise<void> {
  const manager = await managerOf(checkout);
  await keepingFiles(await files(checkout), () =>
    manager ? manager.install(checkout) : otherRuntime.install(checkout),
  );
}

async function installedPackages(checkout: Checkout): Promise<InstalledPackages> {
  const packages: InstalledPackages = {};
  for (const { name, range } of (await declarationsOf(checkout)).values()) {
    if (!isRegistryRange(range)) continue;
    const version = await installedVersion(checkout, name);
    if (version) packages[name] = version;
  }
  return packages;
}

/** If a plain install gives other versions, the manifest pins the earlier ones for the length of a second install. */
async function restorePackages(current: Checkout, earlierPackages: InstalledPackages): Promise<void> {
  const checkout = { ...current, earlierPackages };
  await install(checkout);
  const installedNow = await installedPackages(checkout);
  const edits: DeclaredEdit[] = [];
  for (const [name, declaration] of await declarationsOf(checkout)) {
    const version = earlierPackages[name];
    if (version && version !== installedNow[name]) edits.push({ declaration, name, version, range: version });
  }
  if (edits.length === 0) return;
  const write = await manifestWriter(edits);
  await keepingFiles(await files(checkout), async () => {
    await write("version");
    await install(checkout);
  });
}

async function packagesForCopy(checkout: Checkout, targets: readonly Target[]): Promise<PackagesForCopy> {
  return { added: [], omitted: await omittedFromCopy(checkout, targets), prepare: touchHiddenLockfile };
}

async function omittedFromCopy(checkout: Checkout, targets: readonly Target[]): Promise<string[]> {
  const rootModules = join(checkout.workspaceRoot, "node_modules");
  const manager = await managerOf(checkout);
  if (manager && !manager.reusesPackages) {
    // The program's own node_modules is left out too, or the copy could be taken for one that is installed.
    return [rootModules, join(checkout.manifestFolder, "node_modules")];
  }
  return [join(rootModules, ".cache"), ...(await contentsOfOutgoingSdks(checkout, targets))];
}

/**
 * The contents of the SDKs that npm is sure to replace, which are thousands of files that need no copy. Each SDK keeps
 * its package.json, by which npm knows it, and its own node_modules.
 */
async function contentsOfOutgoingSdks(checkout: Checkout, targets: readonly Target[]): Promise<string[]> {
  // A local package might stay on the old SDK.
  if (checkout.localPackages.length > 0 || (await managerOf(checkout)) !== npm) return [];
  const paths: string[] = [];
  for (const { provider, packageName, installed } of await dependencies(checkout)) {
    if (!targets.some((target) => target.provider === provider && target.to !== installed)) continue;
    const folder = join(checkout.workspaceRoot, "node_modules", packageName);
    // A linked package is replaced as a link, and its sources stay.
    if ((await unlessMissing(realpath(folder))) !== folder) continue;
    const contents = (await namesIn(folder)).filter((name) => name !== MANIFEST && name !== "node_modules");
    paths.push(...contents.map((name) => join(folder, name)));
  }
  return paths;
}

export const nodeRuntime: Runtime = {
  locate,
  dependencies,
  files,
  installFolders,
  setVersions,
  install,
  hasInstallScripts,
  installedPackages,
  restorePackages,
  packagesForCopy,
  published: npmReleases,
};
