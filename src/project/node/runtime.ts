import { constants } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import semver from "semver";
import { z } from "zod";
import { UpgradeError } from "../../core/errors.js";
import { parseJson } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { providerName } from "../../core/state/providers.js";
import { ancestorsOf, exists, firstExisting, readIfPresent, replaceFile } from "../../system/files.js";
import type { Dependency, Runtime, Site, VersionChange } from "../runtime.js";
import { declaredPackages, isRegistryRange, restyle, withRanges } from "./manifest.js";
import { npmReleases } from "./registry.js";

const MANIFEST = "package.json";
const LOCKFILE = "package-lock.json";

const installedManifest = z.object({
  version: z.string(),
  pulumi: z.object({ resource: z.boolean().optional(), name: z.string().optional() }).optional(),
});
const npmLockfile = z.object({ packages: z.record(z.string(), z.object({ version: z.string().optional() })) });

async function readJson<T>(file: string | undefined, schema: z.ZodType<T>): Promise<T | undefined> {
  return schema.safeParse(parseJson((file && (await readIfPresent(file))) ?? "")).data;
}

async function npm(site: Site, ...flags: string[]): Promise<void> {
  const args = ["install", "--no-audit", "--no-fund", ...flags];
  await site.processes.run({ file: "npm", args, cwd: site.workspaceRoot });
}

async function dependencies(site: Site): Promise<Dependency[]> {
  const file = join(site.manifestFolder, MANIFEST);
  const lockfile = await readJson(join(site.workspaceRoot, LOCKFILE), npmLockfile);
  const found: Dependency[] = [];
  for (const [packageName, range] of declaredPackages((await readIfPresent(file)) ?? "{}", file)) {
    const sdk = await readJson(join(site.manifestFolder, "node_modules", packageName, MANIFEST), installedManifest);
    if (sdk ? !sdk.pulumi?.resource : !packageName.includes("pulumi")) continue;
    const installed = semver.clean(sdk?.version ?? "") ?? undefined;
    const pinned = lockfile ? semver.clean(lockfile.packages[`node_modules/${packageName}`]?.version ?? "") : installed;
    const suits = pinned && (!semver.validRange(range) || semver.satisfies(pinned, range, { includePrerelease: true }));
    const version = suits ? pinned : semver.validRange(range) ? semver.minVersion(range)?.version : undefined;
    const settled = Boolean(suits) || (!lockfile && semver.valid(range) !== null);
    found.push({ provider: sdk?.pulumi?.name ?? providerName(packageName), packageName, version, settled, installed });
  }
  return found;
}

async function setVersions(site: Site, changes: readonly VersionChange[]): Promise<Notice[]> {
  const file = join(site.manifestFolder, MANIFEST);
  const text = await readFile(file, "utf8");
  const declared = declaredPackages(text, file);
  const edited = (rangeFor: (range: string, version: string) => string): string => {
    const ranges = changes.map(({ dependency: { packageName }, version }): [string, string] => {
      const range = declared.get(packageName) ?? "";
      if (isRegistryRange(range)) return [packageName, rangeFor(range, version)];
      const hint = `Move it to ${version} yourself and install, then run again.`;
      throw new UpgradeError("usage", `${packageName} is declared as ${range}, which upgrade-stack cannot edit.`, hint);
    });
    return withRanges(text, file, new Map(ranges));
  };

  // Exact first, or the lockfile would take the newest release in the range.
  await replaceFile(
    file,
    edited((_, version) => version),
  );
  if (!(await exists(join(site.workspaceRoot, LOCKFILE)))) {
    return [{ kind: "project", message: "There is no lockfile, so package.json pins the exact version." }];
  }
  await npm(site);
  await replaceFile(file, edited(restyle));
  await npm(site, "--package-lock-only");
  return [];
}

export const nodeRuntime: Runtime = {
  async locate({ programFolder }) {
    const manifest = await firstExisting(ancestorsOf(programFolder).map((folder) => join(folder, MANIFEST)));
    const manifestFolder = manifest ? dirname(manifest) : programFolder;
    return { manifestFolder, workspaceRoot: manifestFolder };
  },
  dependencies,
  files: async (site) => [join(site.manifestFolder, MANIFEST), join(site.workspaceRoot, LOCKFILE)],
  installFolders: (site) => [join(site.workspaceRoot, "node_modules")],
  setVersions,
  install: (site) => npm(site, "--no-save"),
  async prepareCopy(original, copy) {
    const modules = (site: Site): string => join(site.workspaceRoot, "node_modules");
    if (!(await exists(modules(original)))) return;
    await cp(modules(original), modules(copy), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  },
  published: npmReleases,
};
