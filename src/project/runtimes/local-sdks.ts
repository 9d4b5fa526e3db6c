import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import * as z from "zod";
import { parseJson } from "../../core/json.js";
import { namesIn, readIfPresent, readSource } from "../../system/files.js";
import { Scratch } from "../../system/scratch-folder.js";
import { editFile, keepingFiles } from "../text-edit.js";
import type { Checkout, Dependency, Runtime } from "./interface.js";
import { isBridged, type Pin, pinsIn, withPins } from "./yaml/pins.js";

/** What a language adds to the handling of generated SDKs. */
export interface SdkLanguage {
  /** As `pulumi package gen-sdk` calls it. */
  language: string;
  /** The file in an SDK that records what it was generated from. */
  descriptor(provider: string): string;
  /** The folders that an install builds in an SDK. */
  built(provider: string): string[];
  /** Has the lockfile take up the new contents of these packages. */
  refresh(checkout: Checkout, packageNames: readonly string[]): Promise<void>;
}

/** What an install builds inside an SDK's folder. */
const BUILT = /^(node_modules|bin|build|__pycache__|.*\.egg-info)$/;

const plugin = z.object({ parameterization: z.object({ version: z.string() }) });
const descriptor = z.union([plugin, z.object({ pulumi: plugin }).transform(({ pulumi }) => pulumi)]);

const folderOf = ({ project }: Checkout, { provider }: Pin): string => join(project.folder, "sdks", provider);

async function bridgedPins({ project }: Checkout): Promise<Pin[]> {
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
async function generate(checkout: Checkout, pin: Pin, language: string): Promise<void> {
  const { pulumi, project } = checkout;
  const scratch = await Scratch.create();
  try {
    const source = pin.addArguments ?? [];
    const args = ["package", "gen-sdk", "--local", "--language", language, "--out", scratch.root, "--", ...source];
    await pulumi.processes.retry(() => pulumi.run({ cwd: project.folder }, args));
    const folder = folderOf(checkout, pin);
    for (const name of await namesIn(folder))
      if (name !== "node_modules") await rm(join(folder, name), { recursive: true });
    await cp(join(scratch.root, language), folder, { recursive: true });
  } finally {
    await scratch.remove();
  }
}

/** Adds the Terraform providers that Pulumi.yaml declares under `packages`, whose SDKs are generated into `sdks/`. */
export function withLocalSdks(runtime: Runtime, sdks: SdkLanguage): Runtime {
  async function generatedVersion(checkout: Checkout, pin: Pin): Promise<string | undefined> {
    const text = await readIfPresent(join(folderOf(checkout, pin), sdks.descriptor(pin.provider)));
    return semver.clean(descriptor.safeParse(parseJson(text ?? "")).data?.parameterization.version ?? "") ?? undefined;
  }

  async function dependencies(checkout: Checkout): Promise<Dependency[]> {
    const [declared, pins] = await Promise.all([runtime.dependencies(checkout), bridgedPins(checkout)]);
    const bridged = pins.map(async (pin): Promise<Dependency> => {
      const { provider, version } = pin;
      const sdk = declared.find((each) => each.provider === provider);
      const installed = (await generatedVersion(checkout, pin)) === sdk?.installed ? sdk?.installed : undefined;
      const packageName = sdk?.packageName ?? provider;
      return { provider, packageName, file: checkout.project.file, version, settled: true, installed };
    });
    const others = declared.filter(({ provider }) => !pins.some((pin) => pin.provider === provider));
    return [...others, ...(await Promise.all(bridged))];
  }

  async function regenerate(checkout: Checkout): Promise<void> {
    const providers: string[] = [];
    for (const pin of await bridgedPins(checkout)) {
      if ((await generatedVersion(checkout, pin)) === pin.version) continue;
      await generate(checkout, pin, sdks.language);
      providers.push(pin.provider);
    }
    if (providers.length === 0) return;
    const regenerated = (await runtime.dependencies(checkout)).filter(({ provider }) => providers.includes(provider));
    if (regenerated.length > 0)
      await sdks.refresh(
        checkout,
        regenerated.map(({ packageName }) => packageName),
      );
  }

  /** A manager that copies a local package may keep its old copy, as long as the path is the same. */
  async function refreshStale(checkout: Checkout): Promise<void> {
    for (const pin of await bridgedPins(checkout)) {
      const sdk = (await runtime.dependencies(checkout)).find(({ provider }) => provider === pin.provider);
      if (!sdk || sdk.installed === (await generatedVersion(checkout, pin))) continue;
      await keepingFiles(await runtime.files(checkout), () => sdks.refresh(checkout, [sdk.packageName]));
    }
  }

  return {
    ...runtime,
    dependencies,
    buildFolders: ({ project }) =>
      Object.keys(project.packages ?? {}).flatMap((provider) =>
        sdks.built(provider).map((name) => join(project.folder, "sdks", provider, name)),
      ),
    async files(checkout) {
      const pins = await bridgedPins(checkout);
      const sources = await Promise.all(pins.map((pin) => sourcesOf(folderOf(checkout, pin))));
      return [
        ...(await runtime.files(checkout)),
        ...(pins.length > 0 ? [checkout.project.file] : []),
        ...sources.flat(),
      ];
    },
    async setVersions(checkout, changes) {
      const bridged = changes.filter(({ dependency }) => dependency.file === checkout.project.file);
      const versions = new Map(bridged.map(({ dependency, version }) => [dependency.provider, version]));
      if (bridged.length > 0) await editFile(checkout.project.file, (text) => withPins(text, versions));
      await regenerate(checkout);
      const others = changes.filter((change) => !bridged.includes(change));
      return others.length > 0 ? runtime.setVersions(checkout, others) : [];
    },
    async install(checkout) {
      await regenerate(checkout);
      await runtime.install(checkout);
      await refreshStale(checkout);
    },
    async restorePackages(checkout, packages) {
      await runtime.restorePackages(checkout, packages);
      await refreshStale(checkout);
    },
  };
}
