import { own } from "../../../core/json.js";
import type { Checkout, InstalledPackages } from "../interface.js";
import { distributions, isLocalSdk, SDK_NAME } from "./dependencies.js";
import { managerOf } from "./managers.js";
import type { Requirement } from "./manifest.js";
import { type Distribution, interpreterOf } from "./virtualenv.js";
import { manifestsOf } from "./workspace.js";

export async function install(checkout: Checkout): Promise<void> {
  const sdks = (await requirementsOf(checkout)).filter(({ name }) => SDK_NAME.test(name));
  const partsWithSdks = sdks.flatMap(({ part }) => part ?? []);
  await managerOf(checkout).install(checkout, partsWithSdks);
}

async function requirementsOf(checkout: Checkout): Promise<Requirement[]> {
  const manifests = await manifestsOf(checkout);
  return manifests.flatMap(({ requirements }) => requirements);
}

/** Leaves out the packages that are installed from a path, because no index could give those back. */
function versionsOf(packages: readonly Distribution[]): InstalledPackages {
  const fromIndex = packages.filter(({ isFromIndex }) => isFromIndex);
  return Object.fromEntries(fromIndex.map(({ name, version }) => [name, version]));
}

export async function installedPackages(checkout: Checkout): Promise<InstalledPackages> {
  return versionsOf(await distributions(checkout));
}

/** The names in `roots`, and of all the packages that those require, directly or not. */
function withAllRequired(roots: readonly string[], packages: readonly Distribution[]): Set<string> {
  const names = new Set(roots);
  for (const name of names) {
    const required = packages.filter((each) => each.name === name).flatMap(({ requires }) => requires);
    for (const requiredName of required) names.add(requiredName);
  }
  return names;
}

/**
 * Touches only the packages that the project requires, before or after the upgrade, because the environment may also
 * hold the user's other work.
 */
export async function restorePackages(checkout: Checkout, earlier: InstalledPackages): Promise<void> {
  const upgraded = await distributions(checkout);
  await install(checkout);
  const python = await interpreterOf(checkout);
  const current = await distributions(checkout);
  // If no package was recorded, there was no virtualenv to return to.
  if (!python || Object.keys(earlier).length === 0) return;

  const roots = [...(await requirementsOf(checkout)), ...current.filter(isLocalSdk)].map(({ name }) => name);
  const neededByProject = withAllRequired(roots, [...upgraded, ...current]);
  const others = current.map(({ name }) => name).filter((name) => !neededByProject.has(name));
  const neededByOthers = withAllRequired(others, current);

  const now = versionsOf(current);
  const toReinstall: string[] = [];
  for (const [name, version] of Object.entries(earlier)) {
    if (neededByProject.has(name) && own(now, name) !== version) toReinstall.push(`${name}==${version}`);
  }
  const toUninstall = Object.keys(now).filter((name) => !own(earlier, name) && !neededByOthers.has(name));
  const { pip } = managerOf(checkout);
  if (toReinstall.length > 0) await pip(checkout, python, ["install", "--no-deps", ...toReinstall]);
  if (toUninstall.length > 0) await pip(checkout, python, ["uninstall", ...toUninstall]);
}
