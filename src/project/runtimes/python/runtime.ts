import { basename, join } from "node:path";
import type { Notice } from "../../../core/report.js";
import { exists, replaceFile } from "../../../system/files.js";
import { type Checkout, cannotEdit, type Runtime, type VersionChange } from "../interface.js";
import type { SdkLanguage } from "../local-sdks.js";
import { packagesForCopy } from "./copy-virtualenv.js";
import { dependencies, lockfileOf } from "./dependencies.js";
import { install, installedPackages, restorePackages } from "./installed.js";
import { managerOf } from "./managers.js";
import { exactly, NOT_FROM_INDEX, type Style, withVersions } from "./manifest.js";
import { pipReleases } from "./registry.js";
import { declaredVirtualenv } from "./virtualenv.js";
import { locate, manifestsOf } from "./workspace.js";

async function files(checkout: Checkout): Promise<string[]> {
  const manifests = await manifestsOf(checkout);
  const { lock } = managerOf(checkout);
  return [...manifests.map(({ file }) => file), ...(lock ? [join(checkout.workspaceRoot, lock.file)] : [])];
}

async function setVersions(checkout: Checkout, changes: readonly VersionChange[]): Promise<Notice[]> {
  const manifests = await manifestsOf(checkout);
  for (const change of changes) {
    const mentions = manifests.flatMap(({ requirements }) =>
      requirements.filter(({ name }) => name === change.dependency.packageName),
    );
    const obstacle = mentions.length > 0 ? mentions.find((each) => each.obstacle)?.obstacle : NOT_FROM_INDEX;
    if (obstacle) throw cannotEdit(change, obstacle);
  }

  const versions = new Map(changes.map(({ dependency, version }) => [dependency.packageName, version]));
  const touched = manifests.filter(({ requirements }) => requirements.some(({ name }) => versions.has(name)));
  const write = async (style: Style): Promise<void> => {
    for (const { file, text, requirements } of touched)
      await replaceFile(file, withVersions(text, requirements, versions, style));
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
  const source = file.replace(/\.txt$/, ".in");
  const message =
    source !== file && (await exists(source))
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

export const pythonSdks: SdkLanguage = {
  language: "python",
  descriptor: (provider) => join(`pulumi_${provider.replaceAll("-", "_")}`, "pulumi-plugin.json"),
  built: (provider) => ["build", `pulumi_${provider.replaceAll("-", "_")}.egg-info`],
  async refresh(checkout, names) {
    if (await lockfileOf(checkout)) await managerOf(checkout).lock?.refresh(checkout, names);
  },
};
