import { own } from "../../../core/json.js";
import type { Checkout, InstalledPackages } from "../interface.js";
import { distributions, SDK_NAME } from "./dependencies.js";
import { managerOf } from "./managers.js";
import { type Inspection, interpreterOf } from "./virtualenv.js";
import { manifestsOf } from "./workspace.js";

type Packages = Inspection["packages"];

export async function install(checkout: Checkout): Promise<void> {
  const manifests = await manifestsOf(checkout);
  const sdks = manifests.flatMap(({ requirements }) => requirements).filter(({ name }) => SDK_NAME.test(name));
  await managerOf(checkout).install(
    checkout,
    sdks.flatMap(({ part }) => part ?? []),
  );
}

/** Packages that come from a path follow their files, and no index could give them back. */
function versionsOf(packages: Packages): InstalledPackages {
  return Object.fromEntries(packages.filter((each) => each.isFromIndex).map(({ name, version }) => [name, version]));
}

export async function installedPackages(checkout: Checkout): Promise<InstalledPackages> {
  return versionsOf(await distributions(checkout));
}

/** The roots, and all that they require. */
function closureOf(roots: readonly string[], packages: Packages): Set<string> {
  const names = new Set(roots);
  for (const name of names)
    for (const each of packages) if (each.name === name) for (const required of each.requires) names.add(required);
  return names;
}

/** Touches only what the project requires, on either version: the environment may hold the user's other work. */
export async function restorePackages(checkout: Checkout, earlier: InstalledPackages): Promise<void> {
  const upgraded = await distributions(checkout);
  await install(checkout);
  const [python, current] = [await interpreterOf(checkout), await distributions(checkout)];
  // An empty list means that there was no virtualenv to return to.
  if (!python || Object.keys(earlier).length === 0) return;

  const declared = (await manifestsOf(checkout)).flatMap(({ requirements }) => requirements.map(({ name }) => name));
  const localSdks = current.filter(({ plugin, isFromIndex }) => plugin && !isFromIndex).map(({ name }) => name);
  const required = closureOf([...declared, ...localSdks], [...upgraded, ...current]);
  const others = current.map(({ name }) => name).filter((name) => !required.has(name));
  const neededByOthers = closureOf(others, current);

  const now = versionsOf(current);
  const changed = Object.entries(earlier).filter(([name, version]) => required.has(name) && own(now, name) !== version);
  const added = Object.keys(now).filter((name) => !own(earlier, name) && !neededByOthers.has(name));
  const { pip } = managerOf(checkout);
  if (changed.length > 0)
    await pip(checkout, python, ["install", "--no-deps", ...changed.map((pair) => pair.join("=="))]);
  if (added.length > 0) await pip(checkout, python, ["uninstall", ...added]);
}
