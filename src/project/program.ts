import { dirname, isAbsolute, join, resolve } from "node:path";
import { usageError } from "../core/errors.js";
import type { Notice, Target } from "../core/report.js";
import type { InlineProgram } from "../pulumi/automation.js";
import { exists, isWithin } from "../system/files.js";
import { type CopyScope, checkContained } from "./copy/bounds.js";
import { copyRepository } from "./copy/copy-repository.js";
import { changeSettings, configFolderOf, type Project, readProject } from "./project.js";
import { goRuntime } from "./runtimes/go/runtime.js";
import {
  type Checkout,
  type Dependency,
  foldersAt,
  type InstalledPackages,
  type Runtime,
  type Tools,
  type VersionChange,
} from "./runtimes/interface.js";
import { withLocalSdks } from "./runtimes/local-sdks.js";
import { namingMovedNeighbours } from "./runtimes/neighbours.js";
import { npmReleaseDates } from "./runtimes/node/registry.js";
import { nodeRuntime, nodeSdks } from "./runtimes/node/runtime.js";
import { inlineRuntime, otherRuntime } from "./runtimes/other/runtime.js";
import { pythonRuntime, pythonSdks } from "./runtimes/python/runtime.js";
import { yamlRuntime } from "./runtimes/yaml/runtime.js";
import { editFile, whileWritable } from "./text-edit.js";

const RUNTIMES = new Map<string, Runtime>([
  ["nodejs", withLocalSdks(nodeRuntime, nodeSdks)],
  ["bun", withLocalSdks(nodeRuntime, nodeSdks)],
  ["python", withLocalSdks(pythonRuntime, pythonSdks)],
  ["go", goRuntime],
  ["yaml", yamlRuntime],
]);

/** Provider to the version that the program is on. */
export type Versions = ReadonlyMap<string, string>;

/** A file's new text. The path is relative to the project's folder. */
export interface SourceEdit {
  path: string;
  before: string;
  text: string;
}

export interface CopyOptions {
  edits?: readonly SourceEdit[];
  scope?: CopyScope;
  /** The tracked files are this commit's, in place of the ones that are there. */
  gitRef?: string;
  /** The copy is going to be moved to these, and cannot run until it has been. */
  targets?: readonly Target[];
  /** Called once all but the installed packages are there, which take far longer. */
  onSources?: (copy: Program) => void;
}

/** A project's program and its dependencies, whatever the language. */
export class Program {
  private constructor(
    readonly checkout: Checkout,
    private readonly runtime: Runtime,
    /** A function of the calling process, in place of files. */
    readonly inline?: InlineProgram,
    /** What a copy lacks of its original. */
    readonly notices: readonly Notice[] = [],
  ) {}

  static async open(project: Project, tools: Tools, inline?: InlineProgram): Promise<Program> {
    const runtime = inline ? inlineRuntime : (RUNTIMES.get(project.runtime.name) ?? otherRuntime);
    const { processes, pulumi } = tools;
    return new Program({ processes, pulumi, project, ...(await runtime.locate(project)) }, runtime, inline);
  }

  /** For a project whose manifest cannot be read. It knows no dependencies. */
  static withoutManifest(project: Project, { processes, pulumi }: Tools): Program {
    return new Program({ processes, pulumi, project, ...foldersAt(project.folder) }, otherRuntime);
  }

  get project(): Project {
    return this.checkout.project;
  }

  /** The program as its files are now. This one knows them as they were when it was opened. */
  async reread(): Promise<Program> {
    return Program.open(await readProject(this.project.file), this.checkout, this.inline);
  }

  dependencies(): Promise<Dependency[]> {
    return this.runtime.dependencies(this.checkout);
  }

  /** The versions that the project's files ask for. */
  async declaredVersions(): Promise<Versions> {
    const dependencies = await this.dependencies();
    return new Map(dependencies.flatMap(({ provider, version }) => (version ? [[provider, version]] : [])));
  }

  files(): Promise<string[]> {
    return this.runtime.files(this.checkout);
  }

  installFolders(): string[] {
    return this.runtime.installFolders(this.checkout);
  }

  /** What an install compiles from the project's generated SDKs. */
  buildFolders(): string[] {
    return this.runtime.buildFolders?.(this.checkout) ?? [];
  }

  async install(): Promise<void> {
    return whileWritable(await this.files(), () => this.runtime.install(this.checkout));
  }

  async published(provider: string): Promise<string[]> {
    return this.runtime.published(this.checkout, provider, dependencyOn(await this.dependencies(), provider));
  }

  /** A provider's SDKs come out together, so npm's dates serve every language. */
  async releaseDates(provider: string): Promise<Record<string, number>> {
    const isOnNpm = ["nodejs", "bun"].includes(this.project.runtime.name);
    const dependency = isOnNpm ? dependencyOn(await this.dependencies(), provider) : undefined;
    return npmReleaseDates(this.checkout, provider, dependency);
  }

  installedPackages(): Promise<InstalledPackages> {
    return this.runtime.installedPackages(this.checkout);
  }

  async restorePackages(packages: InstalledPackages): Promise<void> {
    return whileWritable(await this.files(), () => this.runtime.restorePackages(this.checkout, packages));
  }

  /** Edits the files that are not on the targets yet. A provider that no file declares is left for the user to move. */
  async setVersions(targets: readonly Target[]): Promise<Notice[]> {
    const { checkout, runtime } = this;
    const changes = await this.#changesFor(targets);
    if (changes.length === 0) return [];
    const files = await this.files();
    const edit = (): Promise<Notice[]> => whileWritable(files, () => runtime.setVersions(checkout, changes));
    const notices = await (checkout.copyRoot ? namingMovedNeighbours(checkout, runtime, edit) : edit());

    const [missed] = await this.#changesFor(targets);
    if (!missed) return notices;
    const { packageName, version = "another version" } = missed.dependency;
    throw usageError(
      `${packageName} was set to ${missed.version}, but the package manager settled on ${version}.`,
      "Look for an override or a constraint that holds it. Move that too and install, then run again.",
    );
  }

  /** Whether any file must be edited for the targets. */
  async isBehind(targets: readonly Target[]): Promise<boolean> {
    return (await this.#changesFor(targets)).length > 0;
  }

  async #changesFor(targets: readonly Target[]): Promise<VersionChange[]> {
    const dependencies = await this.dependencies();
    return targets.flatMap(({ provider, to }) => {
      const dependency = dependencyOn(dependencies, provider);
      return dependency && !isPinned(dependency, to) ? [{ dependency, version: to }] : [];
    });
  }

  async isInstalled(targets: readonly Target[]): Promise<boolean> {
    const dependencies = await this.dependencies();
    return targets.every(({ provider, to }) => dependencyOn(dependencies, provider)?.installed === to);
  }

  /** A copy in `copyRoot` that can be edited and installed without touching this one. */
  async copyTo(copyRoot: string, options: CopyOptions = {}): Promise<Program> {
    const { scope = {}, gitRef, targets = [], edits = [], onSources } = options;
    if (this.inline) return this;
    const inCopy = (path: string): string => join(copyRoot, path);
    const packages = await this.runtime.packagesForCopy?.(this.checkout, targets);
    const { added = [], omitted = [] } = packages ?? {};
    const folders = await this.#folders();
    const request = { folders, added, omitted, installFolders: this.installFolders(), copyRoot, scope, gitRef };
    const { notices, copyPackages } = await copyRepository(this.checkout, request);

    const { file, folder, main } = this.project;
    const edited = edits.map(({ path, text }) => ({ path: inCopy(resolve(folder, path)), text }));
    await checkContained(
      copyRoot,
      edited.map(({ path }) => path),
    );
    for (const { path, text } of edited) await editFile(path, () => text);
    if (main && isAbsolute(main)) await changeSettings(inCopy(file), (settings) => settings.set("main", inCopy(main)));
    const { checkout, runtime } = await Program.open(await readProject(inCopy(file)), this.checkout);
    const copy = new Program({ ...checkout, copyRoot }, runtime, undefined, notices);
    await checkContained(copyRoot, [checkout.workspaceRoot, ...checkout.localPackages, ...(await copy.files())]);
    onSources?.(copy);
    await copyPackages();
    await packages?.prepare(copy.checkout);
    return copy;
  }

  /** The folders that the program and its package manager work in. */
  async #folders(): Promise<string[]> {
    const { project, workspaceRoot, manifestFolder, localPackages } = this.checkout;
    const config = (await exists(configFolderOf(project))) ? [configFolderOf(project)] : [];
    const included = (await this.files()).map(dirname).filter((each) => !isWithin(workspaceRoot, each));
    const own = [project.folder, project.programFolder, manifestFolder];
    return [workspaceRoot, ...own, ...localPackages, ...config, ...included];
  }
}

export function dependencyOn(dependencies: readonly Dependency[], provider: string): Dependency | undefined {
  return dependencies.find((dependency) => dependency.provider === provider);
}

function isPinned(dependency: Dependency, version: string): boolean {
  return dependency.settled && dependency.version === version;
}
