import { join, relative } from "node:path";
import { dig, objectOr, own, parseJson } from "../../core/json.js";
import { firstExisting, readIfPresent } from "../../system/files.js";
import type { Site } from "../runtimes/interface.js";
import { MANIFEST } from "../runtimes/node/manifest.js";

const SECTIONS = { dev: "devDependencies", optional: "optionalDependencies", peer: "peerDependencies" } as const;

export type Kind = keyof typeof SECTIONS;

/**
 * The kinds of dependency that the real project has installed. A setting such as `NODE_ENV=production` or `omit=dev`
 * would have the next install remove them, although nobody asked for that.
 */
export async function installedKinds(site: Site): Promise<Kind[]> {
  const { copyRoot, workspaceRoot, manifestFolder, localPackages, earlierPackages } = site;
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
