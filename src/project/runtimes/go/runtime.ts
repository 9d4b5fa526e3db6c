import { join } from "node:path";
import semver from "semver";
import { glob } from "tinyglobby";
import { distinctBy } from "../../../core/collections.js";
import type { Notice } from "../../../core/report.js";
import { exists, readIfPresent, readSource } from "../../../system/files.js";
import { editFile, keepingFiles } from "../../text-edit.js";
import {
  type Checkout,
  cannotEdit,
  type Dependency,
  type Runtime,
  runManager,
  type VersionChange,
} from "../interface.js";
import {
  importsIn,
  type Requirement,
  replacementsIn,
  requirementsIn,
  withImports,
  withRequirements,
} from "./manifest.js";
import { goReleases } from "./registry.js";
import { GO_MOD, GO_WORK, goCommand, locate, sourceFiles } from "./workspace.js";

const manifestOf = ({ manifestFolder }: Checkout): string => join(manifestFolder, GO_MOD);
const vendorOf = ({ workspaceRoot }: Checkout): string => join(workspaceRoot, "vendor");

function moduleFiles(checkout: Checkout): string[] {
  const shared = [GO_WORK, `${GO_WORK}.sum`].map((name) => join(checkout.workspaceRoot, name));
  return [manifestOf(checkout), join(checkout.manifestFolder, "go.sum"), ...shared];
}

async function go(checkout: Checkout, ...args: string[]): Promise<void> {
  await runManager(checkout, await goCommand(checkout, ...args));
}

/** Go fetches what a build needs, so only a vendor folder can lag behind go.mod. */
async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const file = manifestOf(checkout);
  const requirements = requirementsIn((await readSource(file)) ?? "").sort((a, b) =>
    semver.compare(a.version, b.version),
  );
  const vendored = await readIfPresent(join(vendorOf(checkout), "modules.txt"));
  const newest = distinctBy(requirements, ({ base }) => base);
  const shared = await workspaceRequirements(checkout);
  return newest.map(({ provider, base, path, version: own }) => {
    // A workspace builds with the highest version that any member asks for.
    const version = semver.rsort([own, ...shared.filter((each) => each.path === path).map((each) => each.version)])[0];
    const settled = requirements.filter((each) => each.base === base).length === 1;
    const isInstalled = vendored?.split(/\r?\n/).includes(`# ${path} v${version}`) ?? true;
    return { provider, packageName: base, file, version, settled, installed: isInstalled ? version : undefined };
  });
}

async function workspaceRequirements({ localPackages }: Checkout): Promise<Requirement[]> {
  const manifests = await Promise.all(localPackages.map((folder) => readIfPresent(join(folder, GO_MOD))));
  return manifests.flatMap((text) => requirementsIn(text ?? ""));
}

/** The files that import one of the SDKs. */
async function importers(checkout: Checkout): Promise<string[]> {
  const bases = (await dependencies(checkout)).map(({ packageName }) => `${packageName}/`);
  const found: string[] = [];
  for (const file of await sourceFiles(checkout)) {
    const imports = importsIn((await readIfPresent(file)) ?? "");
    if (imports.some(({ text }) => bases.some((base) => text.startsWith(base)))) found.push(file);
  }
  return found;
}

async function isVendored(checkout: Checkout): Promise<boolean> {
  return exists(join(vendorOf(checkout), "modules.txt"));
}

async function install(checkout: Checkout): Promise<void> {
  const scope = (await exists(join(checkout.workspaceRoot, GO_WORK))) ? "work" : "mod";
  const args = (await isVendored(checkout)) ? [scope, "vendor"] : ["mod", "download"];
  await keepingFiles(moduleFiles(checkout), () => go(checkout, ...args));
}

async function setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]> {
  const file = manifestOf(checkout);
  const text = (await readSource(file)) ?? "";
  const replaced = requirementsIn(text).filter(({ path }) => replacementsIn(text).has(path));
  const refused = changes.find(({ dependency }) => replaced.some(({ base }) => base === dependency.packageName));
  if (refused) throw cannotEdit(refused, "has a replace directive");

  const versions = new Map(changes.map(({ dependency, version }) => [dependency.packageName, version]));
  for (const importer of await importers(checkout)) await editFile(importer, (source) => withImports(source, versions));
  await editFile(file, () => withRequirements(text, versions));
  // Tidying knows nothing of go.work, and would stop at an import of another member.
  await go(checkout, "mod", "tidy", ...((await exists(join(checkout.workspaceRoot, GO_WORK))) ? ["-e"] : []));
  // Go writes its own line ends.
  if (text.includes("\r\n")) await editFile(file, (tidied) => tidied.replace(/\r?\n/g, "\r\n"));
  return [];
}

export const goRuntime: Runtime = {
  locate,
  dependencies,
  async files(checkout) {
    const vendored = (await isVendored(checkout))
      ? await glob("**", { cwd: vendorOf(checkout), absolute: true, dot: true })
      : [];
    return [...moduleFiles(checkout), ...(await importers(checkout)), ...vendored];
  },
  installFolders: () => [],
  setVersions,
  install,
  installedPackages: async () => ({}),
  restorePackages: async () => {},
  published: goReleases,
};
