import { rm, utimes } from "node:fs/promises";
import { join, relative } from "node:path";
import semver from "semver";
import * as z from "zod";
import { dig, objectOr, own, parseJson } from "../../../core/json.js";
import { ancestorsOf, firstExisting, isWithin, readIfPresent, unlessMissing } from "../../../system/files.js";
import type { Checkout } from "../interface.js";
import { declarationsOf } from "./declarations.js";
import { readNpmLockfile } from "./lockfile.js";
import { MANIFEST } from "./manifest.js";

const plugin = z.object({ name: z.string().optional(), version: z.string().optional() });
const installedManifest = z.object({
  version: z.string(),
  pulumi: plugin.extend({ resource: z.boolean().optional(), parameterization: plugin.optional() }).optional(),
});

/** The copy of a package that the program would load from the workspace. */
export async function installedPackage(
  checkout: Checkout,
  name: string,
): Promise<z.output<typeof installedManifest> | undefined> {
  const folders = ancestorsOf(checkout.manifestFolder).filter((folder) => isWithin(checkout.workspaceRoot, folder));
  const file = await firstExisting(folders.map((folder) => join(folder, "node_modules", name, MANIFEST)));
  return installedManifest.safeParse(parseJson((file && (await readIfPresent(file))) ?? "")).data;
}

/** npm's record of what is installed. It believes the record for as long as no package is newer than the file. */
function recordOf({ workspaceRoot }: Checkout): string {
  return join(workspaceRoot, "node_modules", ".package-lock.json");
}

/** A folder whose links a copy has redirected looks newer, and npm would unpack every package again. */
export async function renewRecord(checkout: Checkout): Promise<void> {
  await unlessMissing(utimes(recordOf(checkout), new Date(), new Date()));
}

/** `npm install --package-lock-only` records packages that it has not installed, and the next install skips them. */
export async function dropFalseRecord(checkout: Checkout): Promise<void> {
  const recorded = readNpmLockfile((await readIfPresent(recordOf(checkout))) ?? "");
  const member = relative(checkout.workspaceRoot, checkout.manifestFolder) || ".";
  for (const { name, range } of (await declarationsOf(checkout)).values()) {
    const version = recorded({ member, name, range });
    if (version && semver.clean(version) !== semver.clean((await installedPackage(checkout, name))?.version ?? ""))
      return rm(recordOf(checkout));
  }
}

const SECTIONS = { dev: "devDependencies", optional: "optionalDependencies", peer: "peerDependencies" } as const;

export type Kind = keyof typeof SECTIONS;

/**
 * The kinds of dependency that the real project has installed. A setting such as `NODE_ENV=production` or `omit=dev`
 * would have the next install remove them, although nobody asked for that.
 */
export async function installedKinds(checkout: Checkout): Promise<Kind[]> {
  const { copyRoot, workspaceRoot, manifestFolder, localPackages, earlierPackages } = checkout;
  // A copy may have no packages yet.
  const original = (folder: string): string => (copyRoot ? join("/", relative(copyRoot, folder)) : folder);
  const kinds = new Set<Kind>();
  for (const folder of new Set([workspaceRoot, manifestFolder, ...localPackages])) {
    const manifest = parseJson(((await readIfPresent(join(folder, MANIFEST))) ?? "").trimStart());
    for (const [kind, section] of Object.entries(SECTIONS) as [Kind, string][]) {
      const names = Object.keys(objectOr(dig(manifest, section)));
      const places = names.flatMap((name) =>
        [folder, workspaceRoot].map((each) => join(original(each), "node_modules", name)),
      );
      if (names.some((name) => own(earlierPackages, name)) || (await firstExisting(places))) kinds.add(kind);
    }
  }
  return [...kinds];
}
