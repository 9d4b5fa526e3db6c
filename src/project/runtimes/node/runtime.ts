import { realpath } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import type { Target } from "../../../core/report.js";
import { isWithin, namesIn, unlessMissing } from "../../../system/files.js";
import { keepingFiles } from "../../text-edit.js";
import type { Checkout, InstalledPackages, PackagesForCopy, Runtime } from "../interface.js";
import type { SdkLanguage } from "../local-sdks.js";
import { otherRuntime } from "../other/runtime.js";
import { declarationsOf } from "./declarations.js";
import { dependencies, lockfileOf } from "./dependencies.js";
import { installedPackage, renewRecord } from "./installed.js";
import { managerOf, npm } from "./managers.js";
import { isRegistryRange, MANIFEST } from "./manifest.js";
import { npmReleases } from "./registry.js";
import { editorOf, setVersions } from "./set-versions.js";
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

/** Managers make a missing lockfile and tidy an existing one, which is not an install's business. */
async function install(checkout: Checkout): Promise<void> {
  const manager = await managerOf(checkout);
  await keepingFiles(await files(checkout), () =>
    manager ? manager.install(checkout) : otherRuntime.install(checkout),
  );
}

async function installedPackages(checkout: Checkout): Promise<InstalledPackages> {
  const packages: InstalledPackages = {};
  for (const { name, range } of (await declarationsOf(checkout)).values()) {
    const version = isRegistryRange(range) && semver.clean((await installedPackage(checkout, name))?.version ?? "");
    if (version) packages[name] = version;
  }
  return packages;
}

async function restorePackages(current: Checkout, packages: InstalledPackages): Promise<void> {
  const checkout = { ...current, earlierPackages: packages };
  await install(checkout);
  const now = await installedPackages(checkout);
  const edits = [...(await declarationsOf(checkout)).values()].flatMap((declaration) => {
    const { name } = declaration;
    const version = packages[name];
    return version && version !== now[name] ? [{ declaration, name, version, range: version }] : [];
  });
  if (edits.length === 0) return;
  const write = await editorOf(edits);
  await keepingFiles(await files(checkout), () => write("version").then(() => install(checkout)));
}

async function packagesForCopy(checkout: Checkout, targets: readonly Target[]): Promise<PackagesForCopy> {
  const folder = join(checkout.workspaceRoot, "node_modules");
  // With the program's own left in place, the copy could pass for installed.
  const reinstalled = [folder, join(checkout.manifestFolder, "node_modules")];
  const isReused = (await managerOf(checkout))?.reusesPackages ?? true;
  const omitted = isReused ? [join(folder, ".cache"), ...(await aboutToGo(checkout, targets))] : reinstalled;
  return { added: [], omitted, prepare: renewRecord };
}

/**
 * The contents of the SDKs that npm is sure to replace, which are thousands of files. Each keeps what npm knows
 * it by. With local packages, another of them might stay on the old one.
 */
async function aboutToGo(checkout: Checkout, targets: readonly Target[]): Promise<string[]> {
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
  installedPackages,
  restorePackages,
  packagesForCopy,
  published: npmReleases,
};

export const nodeSdks: SdkLanguage = {
  language: "nodejs",
  descriptor: () => MANIFEST,
  built: () => ["bin", "node_modules"],
  async refresh(checkout, names) {
    const manager = await managerOf(checkout);
    if (manager && (await lockfileOf(checkout))) await manager.refresh(checkout, names);
  },
};
