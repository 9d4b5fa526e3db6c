import { rm } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import { namesIn, readSource } from "../../../system/files.js";
import type { Output } from "../../../system/processes.js";
import { editFile, keepingFiles } from "../../text-edit.js";
import { type Checkout, type Dependency, foldersAt, type Runtime } from "../interface.js";
import { npmReleases } from "../node/registry.js";
import { isBridged, type Pin, pinsIn, withPins } from "./pins.js";

function sourceFiles({ project }: Checkout): string[] {
  const program = ["Main.yaml", "Main.json", "Pulumi.yaml"].map((name) => join(project.programFolder, name));
  return [...new Set([project.file, ...program])];
}

async function pinsOf(checkout: Checkout): Promise<Pin[]> {
  const texts = await Promise.all(sourceFiles(checkout).map(readSource));
  return texts.flatMap((text) => pinsIn(text ?? ""));
}

/** The files that `pulumi package add` has generated for a package, one per version. */
async function generatedFiles({ project }: Checkout, provider: string): Promise<{ file: string; version: string }[]> {
  const folder = join(project.folder, "sdks", provider);
  return (await namesIn(folder)).flatMap((name) => {
    const version =
      name.startsWith(`${provider}-`) && semver.valid(name.slice(provider.length + 1).replace(/\.yaml$/, ""));
    return version ? [{ file: join(folder, name), version }] : [];
  });
}

async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const pins = await pinsOf(checkout);
  return Promise.all(
    [...new Set(pins.map((pin) => pin.provider))].map(async (provider) => {
      const own = pins.filter((pin) => pin.provider === provider);
      const versions = semver.sort([...new Set(own.map((pin) => pin.version))]);
      const version = versions.at(-1);
      const generated = (await generatedFiles(checkout, provider)).map((each) => each.version).join();
      const installed = own.some((pin) => pin.addArguments) ? (semver.valid(generated) ?? undefined) : version;
      const settled = versions.length === 1;
      return {
        provider,
        packageName: `@pulumi/${provider}`,
        file: checkout.project.file,
        version,
        settled,
        installed,
        ...(own.some(isBridged) && { isBridged: true }),
      };
    }),
  );
}

async function install(checkout: Checkout): Promise<void> {
  const { project, pulumi } = checkout;
  for (const { provider, version, addArguments } of await pinsOf(checkout)) {
    if (!addArguments) continue;
    const generated = await generatedFiles(checkout, provider);
    for (const { file } of generated.filter((each) => each.version !== version)) await rm(file);
    if (generated.some((each) => each.version === version)) continue;
    // The command prints the project file anew, in its own layout.
    const add = (): Promise<Output> => pulumi.run({ cwd: project.folder }, ["package", "add", "--", ...addArguments]);
    await keepingFiles([project.file], () => pulumi.processes.retry(add));
  }
}

export const yamlRuntime: Runtime = {
  locate: async ({ folder }) => foldersAt(folder),
  dependencies,
  async files(checkout) {
    const providers = (await pinsOf(checkout)).filter((pin) => pin.addArguments).map((pin) => pin.provider);
    const generated = await Promise.all(providers.map((provider) => generatedFiles(checkout, provider)));
    return [...sourceFiles(checkout), ...generated.flat().map(({ file }) => file)];
  },
  installFolders: () => [],
  async setVersions(checkout, changes) {
    const versions = new Map(changes.map(({ dependency, version }) => [dependency.provider, version]));
    for (const file of sourceFiles(checkout)) await editFile(file, (text) => withPins(text, versions));
    return [];
  },
  install,
  installedPackages: async () => ({}),
  restorePackages: async () => {},
  published: npmReleases,
};
