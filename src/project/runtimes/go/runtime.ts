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
const vendorListOf = (checkout: Checkout): string => join(vendorOf(checkout), "modules.txt");

function moduleFiles(checkout: Checkout): string[] {
  const shared = [GO_WORK, `${GO_WORK}.sum`].map((name) => join(checkout.workspaceRoot, name));
  return [manifestOf(checkout), join(checkout.manifestFolder, "go.sum"), ...shared];
}

async function go(checkout: Checkout, ...args: string[]): Promise<void> {
  await runManager(checkout, await goCommand(checkout, ...args));
}

/** Go fetches what a build needs, so an SDK counts as installed unless a vendor folder lags behind go.mod. */
async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const file = manifestOf(checkout);
  const requirements = requirementsIn((await readSource(file)) ?? "");
  const oldestFirst = requirements.toSorted((a, b) => semver.compare(a.version, b.version));
  const newestOfEachSdk = distinctBy(oldestFirst, ({ base }) => base);
  const vendorList = await readIfPresent(vendorListOf(checkout));
  const ofWorkspace = await workspaceRequirements(checkout);

  return newestOfEachSdk.map((requirement) => {
    const { provider, base, path } = requirement;
    // A workspace builds with the highest version that any member asks for.
    const requests = [requirement, ...ofWorkspace.filter((other) => other.path === path)];
    const [version] = semver.rsort(requests.map((request) => request.version));
    const settled = requirements.filter((other) => other.base === base).length === 1;
    const isInstalled = vendorList === undefined || vendorList.split(/\r?\n/).includes(`# ${path} v${version}`);
    return { provider, packageName: base, file, version, settled, installed: isInstalled ? version : undefined };
  });
}

async function workspaceRequirements({ localPackages }: Checkout): Promise<Requirement[]> {
  const manifests = await Promise.all(localPackages.map((folder) => readIfPresent(join(folder, GO_MOD))));
  return manifests.flatMap((text) => requirementsIn(text ?? ""));
}

/** The files that import one of the SDKs. */
async function importers(checkout: Checkout): Promise<string[]> {
  const prefixes = (await dependencies(checkout)).map(({ packageName }) => `${packageName}/`);
  const found: string[] = [];
  for (const file of await sourceFiles(checkout)) {
    const imports = importsIn((await readIfPresent(file)) ?? "");
    if (imports.some(({ text }) => prefixes.some((prefix) => text.startsWith(prefix)))) found.push(file);
  }
  return found;
}

function isVendored(checkout: Checkout): Promise<boolean> {
  return exists(vendorListOf(checkout));
}

function isInWorkspace({ workspaceRoot }: Checkout): Promise<boolean> {
  return exists(join(workspaceRoot, GO_WORK));
}

async function files(checkout: Checkout): Promise<string[]> {
  const edited = [...moduleFiles(checkout), ...(await importers(checkout))];
  if (!(await isVendored(checkout))) return edited;
  const vendored = await glob("**", { cwd: vendorOf(checkout), absolute: true, dot: true });
  return [...edited, ...vendored];
}

async function install(checkout: Checkout): Promise<void> {
  const scope = (await isInWorkspace(checkout)) ? "work" : "mod";
  const args = (await isVendored(checkout)) ? [scope, "vendor"] : ["mod", "download"];
  await keepingFiles(moduleFiles(checkout), () => go(checkout, ...args));
}

async function setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]> {
  const file = manifestOf(checkout);
  const text = (await readSource(file)) ?? "";
  const replacements = replacementsIn(text);
  const replaced = requirementsIn(text).filter(({ path }) => replacements.has(path));
  const refused = changes.find(({ dependency }) => replaced.some(({ base }) => base === dependency.packageName));
  if (refused) throw cannotEdit(refused, "has a replace directive");

  const versions = new Map(changes.map(({ dependency, version }) => [dependency.packageName, version]));
  for (const importer of await importers(checkout)) await editFile(importer, (source) => withImports(source, versions));
  await editFile(file, () => withRequirements(text, versions));
  // `go mod tidy` ignores go.work, so without -e it would stop at an import of another member of the workspace.
  const flags = (await isInWorkspace(checkout)) ? ["-e"] : [];
  await go(checkout, "mod", "tidy", ...flags);
  // Go writes go.mod with LF, so a file that had CRLF gets that back.
  if (text.includes("\r\n")) await editFile(file, (tidied) => tidied.replace(/\r?\n/g, "\r\n"));
  return [];
}

export const goRuntime: Runtime = {
  locate,
  dependencies,
  files,
  installFolders: () => [],
  setVersions,
  install,
  installedPackages: async () => ({}),
  restorePackages: async () => {},
  published: goReleases,
};
