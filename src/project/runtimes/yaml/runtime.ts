import { rm } from "node:fs/promises";
import { join } from "node:path";
import semver from "semver";
import { type Group, groupBy } from "../../../core/collections.js";
import { KeptSdk } from "../../../pulumi/kept-sdks.js";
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

interface GeneratedSdkFile {
  file: string;
  version: string;
}

/** The files that `pulumi package add` has generated for a package. Each is named `PROVIDER-VERSION.yaml`. */
async function generatedFiles({ project }: Checkout, provider: string): Promise<GeneratedSdkFile[]> {
  const folder = join(project.folder, "sdks", provider);
  const prefix = `${provider}-`;
  const generated: GeneratedSdkFile[] = [];
  for (const name of await namesIn(folder)) {
    if (!name.startsWith(prefix)) continue;
    const version = semver.valid(name.slice(prefix.length).replace(/\.yaml$/, ""));
    if (version) generated.push({ file: join(folder, name), version });
  }
  return generated;
}

async function dependencies(checkout: Checkout): Promise<Dependency[]> {
  const byProvider = groupBy(await pinsOf(checkout), ({ provider }) => provider);
  return Promise.all(byProvider.map((pins) => dependencyFrom(checkout, pins)));
}

/** `pins` are all the pins of one provider. */
async function dependencyFrom(checkout: Checkout, pins: Group<Pin>): Promise<Dependency> {
  const { provider } = pins[0];
  const versions = semver.sort([...new Set(pins.map((pin) => pin.version))]);
  const version = versions.at(-1);
  const needsGeneratedFile = pins.some((pin) => pin.addArguments);
  return {
    provider,
    packageName: `@pulumi/${provider}`,
    file: checkout.project.file,
    version,
    settled: versions.length === 1,
    installed: needsGeneratedFile ? await onlyGeneratedVersion(checkout, provider) : version,
    ...(pins.some(isBridged) && { isBridged: true }),
  };
}

/** Returns `undefined` unless exactly one version has been generated. */
async function onlyGeneratedVersion(checkout: Checkout, provider: string): Promise<string | undefined> {
  const generated = await generatedFiles(checkout, provider);
  return generated.length === 1 ? generated[0]?.version : undefined;
}

async function install(checkout: Checkout): Promise<void> {
  for (const pin of await pinsOf(checkout)) {
    if (!pin.addArguments) continue;
    const generated = await generatedFiles(checkout, pin.provider);
    for (const { file } of generated.filter(({ version }) => version !== pin.version)) await rm(file);
    if (!generated.some(({ version }) => version === pin.version)) await generate(checkout, pin);
  }
}

async function generate({ project, pulumi }: Checkout, { provider, version, addArguments = [] }: Pin): Promise<void> {
  const file = join(project.folder, "sdks", provider, `${provider}-${version}.yaml`);
  const kept = await KeptSdk.of(pulumi, "yaml", addArguments);
  if (await kept.copyTo("generated", file)) return;
  // The command reformats the project file, so the file is put back afterwards.
  const add = (): Promise<Output> => pulumi.run({ cwd: project.folder }, ["package", "add", "--", ...addArguments]);
  await keepingFiles([project.file], () => pulumi.processes.retry(add));
  await kept.keep("generated", file);
}

export const yamlRuntime: Runtime = {
  locate: async ({ folder }) => foldersAt(folder),
  dependencies,
  async files(checkout) {
    const packages = (await pinsOf(checkout)).filter((pin) => pin.addArguments);
    const generated = await Promise.all(packages.map(({ provider }) => generatedFiles(checkout, provider)));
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
