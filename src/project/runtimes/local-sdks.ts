import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import * as z from "zod";
import { KeptSdk } from "../../pulumi/kept-sdks.js";
import { namesIn, readJsonIfValid, readSource, unlessMissing } from "../../system/files.js";
import { Scratch } from "../../system/scratch-folder.js";
import { editFile, keepingFiles } from "../text-edit.js";
import type { Checkout, Dependency, Runtime } from "./interface.js";
import { isBridged, type Pin, pinsIn, withPins } from "./yaml/pins.js";

/** The parts of handling a generated SDK that depend on its language. */
export interface SdkLanguage {
  /** The language's name for `pulumi package gen-sdk`. */
  language: string;
  /** The file in an SDK that records what it was generated from. */
  descriptorFile(provider: string): string;
  /** The folders that an install builds in an SDK. */
  builtFolders(provider: string): string[];
  /** Updates the lockfile to the new contents of these packages. */
  refresh(checkout: Checkout, packageNames: readonly string[]): Promise<void>;
  /** For a language whose install compiles an SDK into a folder within it. */
  compiled?: {
    folder: string;
    /** Whether this project can be given that folder ready-made. */
    canReuse(checkout: Checkout): Promise<boolean>;
    /** Takes the place of `refresh` if each new SDK has been given that folder. */
    refresh(checkout: Checkout): Promise<void>;
  };
}

/** An SDK that has just been put into its folder, and is not compiled yet. */
interface NewSdk {
  provider: string;
  folder: string;
  kept: KeptSdk;
}

/** The names of what an install builds inside an SDK's folder. */
const BUILD_OUTPUT = /^(node_modules|bin|build|__pycache__|.*\.egg-info)$/;

const plugin = z.object({ parameterization: z.object({ version: z.string() }) });
const descriptor = z.union([plugin, z.object({ pulumi: plugin }).transform(({ pulumi }) => pulumi)]);

function sdkFolder({ project }: Checkout, provider: string): string {
  return join(project.folder, "sdks", provider);
}

/** The entries under `packages` in Pulumi.yaml that are Terraform providers. */
async function bridgedPins({ project }: Checkout): Promise<Pin[]> {
  if (!project.packages) return [];
  const text = (await readSource(project.file)) ?? "";
  return pinsIn(text).filter(isBridged);
}

/** The files of a generated SDK, without what an install has built. */
async function sourcesOf(folder: string): Promise<string[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  const sources: string[] = [];
  for (const entry of entries) {
    if (BUILD_OUTPUT.test(entry.name)) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) sources.push(...(await sourcesOf(path)));
    else sources.push(path);
  }
  return sources;
}

/** Generates an SDK. `pulumi package add` does so too, but it also reformats the project file and the manifest. */
async function generate(
  checkout: Checkout,
  { provider, addArguments: source = [] }: Pin,
  language: string,
): Promise<NewSdk> {
  const { pulumi, project } = checkout;
  const kept = await KeptSdk.of(pulumi, language, source);
  const folder = sdkFolder(checkout, provider);
  const scratch = await Scratch.create();
  try {
    const generated = join(scratch.root, language);
    if (!(await kept.copyTo("generated", generated))) {
      const args = ["package", "gen-sdk", "--local", "--language", language, "--out", scratch.root, "--", ...source];
      await pulumi.processes.retry(() => pulumi.run({ cwd: project.folder }, args));
      await kept.keep("generated", generated);
    }
    for (const name of await namesIn(folder)) {
      if (name !== "node_modules") await rm(join(folder, name), { recursive: true });
    }
    await cp(generated, folder, { recursive: true });
    return { provider, folder, kept };
  } finally {
    await scratch.remove();
  }
}

/** Has the package manager take in new SDKs, and compile them unless an earlier install has. */
async function takeIn(
  checkout: Checkout,
  sdks: SdkLanguage,
  added: readonly NewSdk[],
  packageNames: string[],
): Promise<void> {
  const { compiled } = sdks;
  if (!compiled || !(await compiled.canReuse(checkout))) return sdks.refresh(checkout, packageNames);

  const uncompiled: NewSdk[] = [];
  for (const sdk of added) {
    if (!(await sdk.kept.copyTo("compiled", join(sdk.folder, compiled.folder)))) uncompiled.push(sdk);
  }
  if (uncompiled.length === 0) return compiled.refresh(checkout);
  await sdks.refresh(checkout, packageNames);
  for (const { kept, folder } of uncompiled) await kept.keep("compiled", join(folder, compiled.folder));
}

/** Adds the Terraform providers that Pulumi.yaml declares under `packages`, whose SDKs are generated into `sdks/`. */
export function withLocalSdks(runtime: Runtime, sdks: SdkLanguage): Runtime {
  /** The provider's version from which the SDK in `sdks/` was generated. */
  async function generatedVersion(checkout: Checkout, { provider }: Pin): Promise<string | undefined> {
    const file = join(sdkFolder(checkout, provider), sdks.descriptorFile(provider));
    const generatedFrom = await readJsonIfValid(file, descriptor);
    return semver.clean(generatedFrom?.parameterization.version ?? "") ?? undefined;
  }

  async function dependencies(checkout: Checkout): Promise<Dependency[]> {
    const [declared, pins] = await Promise.all([runtime.dependencies(checkout), bridgedPins(checkout)]);
    const found = declared.filter(({ provider }) => !pins.some((pin) => pin.provider === provider));
    for (const pin of pins) {
      const { provider, version } = pin;
      const sdk = declared.find((dependency) => dependency.provider === provider);
      const generated = await generatedVersion(checkout, pin);
      const installed = sdk?.installed === generated ? generated : undefined;
      const packageName = sdk?.packageName ?? provider;
      found.push({ provider, packageName, file: checkout.project.file, version, settled: true, installed });
    }
    return found;
  }

  /** Generates each SDK that is not on the version in Pulumi.yaml. */
  async function regenerate(checkout: Checkout): Promise<void> {
    const added: NewSdk[] = [];
    for (const pin of await bridgedPins(checkout)) {
      const isOutdated = (await generatedVersion(checkout, pin)) !== pin.version;
      if (isOutdated) added.push(await generate(checkout, pin, sdks.language));
    }
    if (added.length === 0) return;
    const declared = await runtime.dependencies(checkout);
    const regenerated = declared.filter(({ provider }) => added.some((sdk) => sdk.provider === provider));
    const packageNames = regenerated.map(({ packageName }) => packageName);
    if (packageNames.length > 0) await takeIn(checkout, sdks, added, packageNames);
  }

  /** A manager that installs a local package by copying it may keep its old copy, as long as the path is the same. */
  async function refreshStale(checkout: Checkout): Promise<void> {
    for (const pin of await bridgedPins(checkout)) {
      const declared = await runtime.dependencies(checkout);
      const sdk = declared.find(({ provider }) => provider === pin.provider);
      if (!sdk || sdk.installed === (await generatedVersion(checkout, pin))) continue;
      await keepingFiles(await runtime.files(checkout), () => sdks.refresh(checkout, [sdk.packageName]));
    }
  }

  return {
    ...runtime,
    dependencies,
    buildFolders(checkout) {
      const providers = Object.keys(checkout.project.packages ?? {});
      return providers.flatMap((provider) =>
        sdks.builtFolders(provider).map((name) => join(sdkFolder(checkout, provider), name)),
      );
    },
    async files(checkout) {
      const pins = await bridgedPins(checkout);
      const files = await runtime.files(checkout);
      if (pins.length === 0) return files;
      const sources = await Promise.all(pins.map(({ provider }) => sourcesOf(sdkFolder(checkout, provider))));
      return [...files, checkout.project.file, ...sources.flat()];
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
