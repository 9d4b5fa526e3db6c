import { rm, utimes } from "node:fs/promises";
import { join, relative } from "node:path";
import semver from "semver";
import * as z from "zod";
import { dig, objectOr, own, parseJson } from "../../../core/json.js";
import {
  ancestorsOf,
  firstExisting,
  isWithin,
  readIfPresent,
  readJsonIfValid,
  unlessMissing,
} from "../../../system/files.js";
import type { Checkout } from "../interface.js";
import { declarationsOf } from "./declarations.js";
import { readNpmLockfile } from "./lockfile.js";
import { MANIFEST } from "./manifest.js";

const plugin = z.object({ name: z.string().optional(), version: z.string().optional() });
const installedManifest = z.object({
  version: z.string(),
  dependencies: z.record(z.string(), z.unknown()).optional(),
  peerDependencies: z.record(z.string(), z.unknown()).optional(),
  pulumi: plugin.extend({ resource: z.boolean().optional(), parameterization: plugin.optional() }).optional(),
});

/** The package.json of the installed package that the program would load from the workspace. */
export async function installedPackage(
  checkout: Checkout,
  name: string,
): Promise<z.output<typeof installedManifest> | undefined> {
  const folders = ancestorsOf(checkout.manifestFolder).filter((folder) => isWithin(checkout.workspaceRoot, folder));
  const file = await firstExisting(folders.map((folder) => join(folder, "node_modules", name, MANIFEST)));
  return file ? readJsonIfValid(file, installedManifest) : undefined;
}

export async function installedVersion(checkout: Checkout, name: string): Promise<string | null> {
  const manifest = await installedPackage(checkout, name);
  return semver.clean(manifest?.version ?? "");
}

/** npm's record of what is installed. npm trusts it for as long as no package's folder is newer than the file. */
function hiddenLockfileOf({ workspaceRoot }: Checkout): string {
  return join(workspaceRoot, "node_modules", ".package-lock.json");
}

/**
 * In a copy, a folder with a redirected link looks newer than npm's record, so npm would unpack every package again.
 */
export async function touchHiddenLockfile(checkout: Checkout): Promise<void> {
  await unlessMissing(utimes(hiddenLockfileOf(checkout), new Date(), new Date()));
}

/**
 * `npm install --package-lock-only` records packages that it has not installed, and the next install would skip them.
 */
export async function removeHiddenLockfileIfWrong(checkout: Checkout): Promise<void> {
  const file = hiddenLockfileOf(checkout);
  const recordedVersionOf = readNpmLockfile((await readIfPresent(file)) ?? "");
  const member = relative(checkout.workspaceRoot, checkout.manifestFolder) || ".";
  for (const { name, range } of (await declarationsOf(checkout)).values()) {
    const recorded = recordedVersionOf({ member, name, range });
    if (!recorded) continue;
    if (semver.clean(recorded) !== (await installedVersion(checkout, name))) return rm(file);
  }
}

type DependencyKind = "dev" | "optional" | "peer";

const SECTIONS = new Map<DependencyKind, string>([
  ["dev", "devDependencies"],
  ["optional", "optionalDependencies"],
  ["peer", "peerDependencies"],
]);

/**
 * The kinds of dependency that the real project has installed. A setting such as `NODE_ENV=production` or `omit=dev`
 * would have the next install remove them, although nobody asked for that.
 */
export async function installedKinds(checkout: Checkout): Promise<DependencyKind[]> {
  const { workspaceRoot, manifestFolder, localPackages } = checkout;
  const kinds = new Set<DependencyKind>();
  for (const folder of new Set([workspaceRoot, manifestFolder, ...localPackages])) {
    const text = (await readIfPresent(join(folder, MANIFEST))) ?? "";
    // Trimming also removes a byte order mark.
    const manifest = parseJson(text.trimStart());
    for (const [kind, section] of SECTIONS) {
      const names = Object.keys(objectOr(dig(manifest, section)));
      if (await isAnyInstalled(checkout, folder, names)) kinds.add(kind);
    }
  }
  return [...kinds];
}

/** Whether the real project has one of the packages that `folder` declares or, in a restore, had one before the run. */
async function isAnyInstalled(checkout: Checkout, folder: string, names: readonly string[]): Promise<boolean> {
  const { copyRoot, workspaceRoot, earlierPackages } = checkout;
  if (names.some((name) => own(earlierPackages, name))) return true;
  // A copy may have no packages yet, so its original is looked at.
  const originalOf = (path: string): string => (copyRoot ? join("/", relative(copyRoot, path)) : path);
  const parents = [originalOf(folder), originalOf(workspaceRoot)];
  const places = names.flatMap((name) => parents.map((parent) => join(parent, "node_modules", name)));
  return (await firstExisting(places)) !== undefined;
}
