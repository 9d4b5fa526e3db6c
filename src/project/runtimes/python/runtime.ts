import { basename, join } from "node:path";
import type { Notice } from "../../../core/report.js";
import { exists, replaceFile } from "../../../system/files.js";
import { type Checkout, cannotEdit, type Runtime, type VersionChange } from "../interface.js";
import type { SdkLanguage } from "../local-sdks.js";
import { packagesForCopy } from "./copy-virtualenv.js";
import { dependencies, lockfileOf } from "./dependencies.js";
import { install, installedPackages, restorePackages } from "./installed.js";
import { managerOf } from "./managers.js";
import { exactly, NOT_FROM_INDEX, type SpecifierStyle, withVersions } from "./manifest.js";
import { pipReleases } from "./registry.js";
import { declaredVirtualenv } from "./virtualenv.js";
import { locate, type Manifest, manifestsOf } from "./workspace.js";

async function files(checkout: Checkout): Promise<string[]> {
  const manifests = await manifestsOf(checkout);
  const { lock } = managerOf(checkout);
  const paths = manifests.map(({ file }) => file);
  if (lock) paths.push(join(checkout.workspaceRoot, lock.file));
  return paths;
}

function requireEditable(manifests: readonly Manifest[], change: VersionChange): void {
  const requirements = manifests.flatMap((manifest) => manifest.requirements);
  const mentions = requirements.filter(({ name }) => name === change.dependency.packageName);
  // An SDK that no requirement names is given by its path alone.
  if (mentions.length === 0) throw cannotEdit(change, NOT_FROM_INDEX);
  for (const { obstacle } of mentions) {
    if (obstacle) throw cannotEdit(change, obstacle);
  }
}

async function setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]> {
  const manifests = await manifestsOf(checkout);
  for (const change of changes) requireEditable(manifests, change);

  const versions = new Map(changes.map(({ dependency, version }) => [dependency.packageName, version]));
  const touched = manifests.filter(({ requirements }) => requirements.some(({ name }) => versions.has(name)));
  const write = async (style: SpecifierStyle): Promise<void> => {
    for (const { file, text, requirements } of touched) {
      await replaceFile(file, withVersions(text, requirements, versions, style));
    }
  };
  const { lock } = managerOf(checkout);
  if (lock && (await lockfileOf(checkout))) {
    await lock.pin(checkout, versions, write);
    return [];
  }
  await write(exactly);
  return Promise.all(touched.map(({ file }) => exactPinNotice(file)));
}

async function exactPinNotice(file: string): Promise<Notice> {
  // pip-compile makes requirements.txt from requirements.in, and would undo the edit.
  const source = file.replace(/\.txt$/, ".in");
  const isCompiled = source !== file && (await exists(source));
  const message = isCompiled
    ? `${basename(file)} pins the new version, but ${basename(source)} is unchanged. Move it before you compile again.`
    : `There is no lockfile, so ${basename(file)} pins the exact version.`;
  return { kind: "project", message };
}

export const pythonRuntime: Runtime = {
  locate,
  dependencies,
  files,
  installFolders(checkout) {
    const virtualenv = declaredVirtualenv(checkout);
    return virtualenv ? [virtualenv] : [];
  },
  setVersions,
  install,
  installedPackages,
  restorePackages,
  packagesForCopy,
  published: pipReleases,
};

function moduleOf(provider: string): string {
  return `pulumi_${provider.replaceAll("-", "_")}`;
}

export const pythonSdks: SdkLanguage = {
  language: "python",
  descriptorFile: (provider) => join(moduleOf(provider), "pulumi-plugin.json"),
  builtFolders: (provider) => ["build", `${moduleOf(provider)}.egg-info`],
  async refresh(checkout, names) {
    if (await lockfileOf(checkout)) await managerOf(checkout).lock?.refresh(checkout, names);
  },
};
