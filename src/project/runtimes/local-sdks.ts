import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import * as z from "zod";
import { parseJson } from "../../core/json.js";
import { namesIn, readIfPresent } from "../../system/files.js";
import { Scratch } from "../../system/scratch-folder.js";
import { editFile, keepingFiles, readSource } from "../text-edit.js";
import type { Dependency, Runtime, Site } from "./interface.js";
import { isBridged, type Pin, pinsIn, withPins } from "./yaml/pins.js";

/** What a language adds to the handling of generated SDKs. */
export interface SdkLanguage {
  /** As `pulumi package gen-sdk` calls it. */
  language: string;
  /** The file in an SDK that records what it was generated from. */
  descriptor(provider: string): string;
  /** Has the lockfile take up the new contents of these packages. */
  refresh(site: Site, packageNames: readonly string[]): Promise<void>;
}

/** What an install builds inside an SDK's folder. */
const BUILT = /^(node_modules|bin|build|__pycache__|.*\.egg-info)$/;

const plugin = z.object({ parameterization: z.object({ version: z.string() }) });
const descriptor = z.union([plugin, z.object({ pulumi: plugin }).transform(({ pulumi }) => pulumi)]);

const folderOf = ({ project }: Site, { provider }: Pin): string => join(project.folder, "sdks", provider);

async function bridgedPins({ project }: Site): Promise<Pin[]> {
  return project.packages ? pinsIn((await readSource(project.file)) ?? "").filter(isBridged) : [];
}

async function sourcesOf(folder: string): Promise<string[]> {
  const names = (await namesIn(folder)).filter((name) => !BUILT.test(name));
  if (names.length === 0) return [];
  const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => names.includes(name));
  const found = entries.map((entry) =>
    entry.isDirectory() ? sourcesOf(join(folder, entry.name)) : [join(folder, entry.name)],
  );
  return (await Promise.all(found)).flat();
}

/** `pulumi package add` does the same, but also prints the project file and the manifest anew, in its own layout. */
async function generate(site: Site, pin: Pin, language: string): Promise<void> {
  const { pulumi, project } = site;
  const scratch = await Scratch.create();
  try {
    const args = [
      "package",
      "gen-sdk",
      "--local",
      "--language",
      language,
      "--out",
      scratch.root,
      "--",
      ...(pin.addArguments ?? []),
    ];
    await pulumi.processes.retry(() => pulumi.run({ cwd: project.folder }, args));
    const folder = folderOf(site, pin);
    for (const name of await namesIn(folder))
      if (name !== "node_modules") await rm(join(folder, name), { recursive: true });
    await cp(join(scratch.root, language), folder, { recursive: true });
  } finally {
    await scratch.remove();
  }
}

/** Adds the Terraform providers that Pulumi.yaml declares under `packages`, whose SDKs are generated into `sdks/`. */
export function withLocalSdks(runtime: Runtime, sdks: SdkLanguage): Runtime {
  async function generatedVersion(site: Site, pin: Pin): Promise<string | undefined> {
    const text = await readIfPresent(join(folderOf(site, pin), sdks.descriptor(pin.provider)));
    return semver.clean(descriptor.safeParse(parseJson(text ?? "")).data?.parameterization.version ?? "") ?? undefined;
  }

  async function dependencies(site: Site): Promise<Dependency[]> {
    const [declared, pins] = await Promise.all([runtime.dependencies(site), bridgedPins(site)]);
    const bridged = pins.map(async (pin): Promise<Dependency> => {
      const { provider, version } = pin;
      const sdk = declared.find((each) => each.provider === provider);
      const installed = (await generatedVersion(site, pin)) === sdk?.installed ? sdk?.installed : undefined;
      return {
        provider,
        packageName: sdk?.packageName ?? provider,
        file: site.project.file,
        version,
        settled: true,
        installed,
      };
    });
    const others = declared.filter(({ provider }) => !pins.some((pin) => pin.provider === provider));
    return [...others, ...(await Promise.all(bridged))];
  }

  async function regenerate(site: Site): Promise<void> {
    const providers: string[] = [];
    for (const pin of await bridgedPins(site)) {
      if ((await generatedVersion(site, pin)) === pin.version) continue;
      await generate(site, pin, sdks.language);
      providers.push(pin.provider);
    }
    if (providers.length === 0) return;
    const regenerated = (await runtime.dependencies(site)).filter(({ provider }) => providers.includes(provider));
    if (regenerated.length > 0)
      await sdks.refresh(
        site,
        regenerated.map(({ packageName }) => packageName),
      );
  }

  /** A manager that copies a local package may keep its old copy, as long as the path is the same. */
  async function refreshStale(site: Site): Promise<void> {
    for (const pin of await bridgedPins(site)) {
      const sdk = (await runtime.dependencies(site)).find(({ provider }) => provider === pin.provider);
      if (!sdk || sdk.installed === (await generatedVersion(site, pin))) continue;
      await keepingFiles(await runtime.files(site), () => sdks.refresh(site, [sdk.packageName]));
    }
  }

  return {
    ...runtime,
    dependencies,
    async files(site) {
      const pins = await bridgedPins(site);
      const sources = await Promise.all(pins.map((pin) => sourcesOf(folderOf(site, pin))));
      return [...(await runtime.files(site)), ...(pins.length > 0 ? [site.project.file] : []), ...sources.flat()];
    },
    async setVersions(site, changes) {
      const bridged = changes.filter(({ dependency }) => dependency.file === site.project.file);
      const versions = new Map(bridged.map(({ dependency, version }) => [dependency.provider, version]));
      if (bridged.length > 0) await editFile(site.project.file, (text) => withPins(text, versions));
      await regenerate(site);
      const others = changes.filter((change) => !bridged.includes(change));
      return others.length > 0 ? runtime.setVersions(site, others) : [];
    },
    async install(site) {
      await regenerate(site);
      await runtime.install(site);
      await refreshStale(site);
    },
    async restorePackages(site, packages) {
      await runtime.restorePackages(site, packages);
      await refreshStale(site);
    },
  };
}
