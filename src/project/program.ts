import { dirname, isAbsolute, join, resolve } from "node:path";
import { usageError } from "../core/errors.js";
import type { ComponentRelease } from "../core/path/component-packages.js";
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
  type RuntimeTools,
  type VersionChange,
} from "./runtimes/interface.js";
import { withLocalSdks } from "./runtimes/local-sdks.js";
import { namingMovedNeighbours } from "./runtimes/neighbours.js";
import { nodeSdks } from "./runtimes/node/generated-sdks.js";
import { npmComponentReleases, npmReleaseDates, npmReleases } from "./runtimes/node/registry.js";
import { nodeRuntime } from "./runtimes/node/runtime.js";
import { inlineRuntime, otherRuntime } from "./runtimes/other/runtime.js";
import { pythonRuntime, pythonSdks } from "./runtimes/python/runtime.js";
import { yamlRuntime } from "./runtimes/yaml/runtime.js";
import { isOnNode } from "./source-files.js";
import { editFile, whileWritable } from "./text-edit.js";

const RUNTIMES = new Map<string, Runtime>([
  ["nodejs", withLocalSdks(nodeRuntime, nodeSdks)],
  ["bun", withLocalSdks(nodeRuntime, nodeSdks)],
  ["python", withLocalSdks(pythonRuntime, pythonSdks)],
  ["go", goRuntime],
  ["yaml", yamlRuntime],
]);

/** The version that the program is on, for each provider. */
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
  /** The commit that the copy takes its tracked files from, in place of the working tree. */
  gitRef?: string;
  /** The versions that the copy will be moved to. Their old SDKs may be left out, so it cannot run before that move. */
  targets?: readonly Target[];
  /** Called once the sources are copied. The installed packages come after that, and take far longer. */
  onSources?: (copy: Program) => void;
}

/** A project's program and its dependencies, whatever the language. */
export class Program {
  private constructor(
    readonly checkout: Checkout,
    private readonly runtime: Runtime,
    /** Set if the program is a function of the calling process, and not files. */
    readonly inline?: InlineProgram,
    /** In a copy, these name the parts of the original that it lacks. */
    readonly notices: readonly Notice[] = [],
  ) {}

  static async open(project: Project, tools: RuntimeTools, inline?: InlineProgram): Promise<Program> {
    const runtime = inline ? inlineRuntime : (RUNTIMES.get(project.runtime.name) ?? otherRuntime);
    const { processes, pulumi } = tools;
    const folders = await runtime.locate(project);
    return new Program({ processes, pulumi, project, ...folders }, runtime, inline);
  }

  /** Opens a project whose manifest cannot be read, as a program with no dependencies. */
  static withoutManifest(project: Project, { processes, pulumi }: RuntimeTools): Program {
    return new Program({ processes, pulumi, project, ...foldersAt(project.folder) }, otherRuntime);
  }

  get project(): Project {
    return this.checkout.project;
  }

  /** Opens the program again. An instance keeps the project's settings and folders as they were when it was opened. */
  async reread(): Promise<Program> {
    return Program.open(await readProject(this.project.file), this.checkout, this.inline);
  }

  dependencies(): Promise<Dependency[]> {
    return this.runtime.dependencies(this.checkout);
  }

  /** The versions that the project's files ask for. */
  async declaredVersions(): Promise<Versions> {
    const versions = new Map<string, string>();
    for (const { provider, version } of await this.dependencies()) {
      if (version) versions.set(provider, version);
    }
    return versions;
  }

  files(): Promise<string[]> {
    return this.runtime.files(this.checkout);
  }

  installFolders(): string[] {
    return this.runtime.installFolders(this.checkout);
  }

  /** The folders that an install builds within the project's generated SDKs. */
  buildFolders(): string[] {
    return this.runtime.buildFolders?.(this.checkout) ?? [];
  }

  async install(): Promise<void> {
    return whileWritable(await this.files(), () => this.runtime.install(this.checkout));
  }

  async published(provider: string): Promise<string[]> {
    const dependency = dependencyOn(await this.dependencies(), provider);
    return this.runtime.published(this.checkout, provider, dependency);
  }

  /** The releases of the provider's Node SDK, whatever the program's language. */
  async releasesOnNpm(provider: string): Promise<string[]> {
    return npmReleases(this.checkout, provider, await this.#npmDependencyOn(provider));
  }

  /** A provider's SDKs come out together, so npm's dates serve every language. */
  async releaseDates(provider: string): Promise<Record<string, number>> {
    return npmReleaseDates(this.checkout, provider, await this.#npmDependencyOn(provider));
  }

  /** A component package's SDKs for all languages depend on the same versions, so npm's metadata serves each. */
  async componentReleases(name: string, range: string): Promise<ComponentRelease[]> {
    return npmComponentReleases(this.checkout, name, range, await this.#npmDependencyOn(name));
  }

  async #npmDependencyOn(provider: string): Promise<Dependency | undefined> {
    return isOnNode(this.project) ? dependencyOn(await this.dependencies(), provider) : undefined;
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
    const notices = checkout.copyRoot ? await namingMovedNeighbours(checkout, runtime, edit) : await edit();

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
    const changes: VersionChange[] = [];
    for (const { provider, to } of targets) {
      const dependency = dependencyOn(dependencies, provider);
      if (dependency && !isPinned(dependency, to)) changes.push({ dependency, version: to });
    }
    return changes;
  }

  async isInstalled(targets: readonly Target[]): Promise<boolean> {
    const dependencies = await this.dependencies();
    return targets.every(({ provider, to }) => dependencyOn(dependencies, provider)?.installed === to);
  }

  /** Whether an install reads any of these files, so that an edit to them would call for another one. */
  async isInstalledFrom(paths: readonly string[]): Promise<boolean> {
    const { checkout, runtime, project } = this;
    if (await runtime.hasInstallScripts?.(checkout)) return true;
    const inputs = [...checkout.localPackages, ...(await this.files())];
    return paths.some((path) => inputs.some((input) => isWithin(input, resolve(project.folder, path))));
  }

  /** Makes a copy in `copyRoot` that can be edited and installed without touching this program. */
  async copyTo(copyRoot: string, options: CopyOptions = {}): Promise<Program> {
    if (this.inline) return this;
    const packages = await this.runtime.packagesForCopy?.(this.checkout, options.targets ?? []);
    const { notices, copyPackages } = await copyRepository(this.checkout, {
      folders: await this.#workingFolders(),
      added: packages?.added ?? [],
      omitted: packages?.omitted ?? [],
      installFolders: this.installFolders(),
      copyRoot,
      scope: options.scope ?? {},
      gitRef: options.gitRef,
    });
    await editSources(copyRoot, this.project, options.edits ?? []);
    const copy = await this.#openCopy(copyRoot, notices);
    options.onSources?.(copy);
    await copyPackages();
    await packages?.prepare(copy.checkout);
    return copy;
  }

  /** Fails if work on the copy would reach the original. */
  async #openCopy(copyRoot: string, notices: readonly Notice[]): Promise<Program> {
    const { main } = this.project;
    const projectFile = join(copyRoot, this.project.file);
    if (main && isAbsolute(main)) {
      await changeSettings(projectFile, (settings) => settings.set("main", join(copyRoot, main)));
    }
    const { checkout, runtime } = await Program.open(await readProject(projectFile), this.checkout);
    const copy = new Program({ ...checkout, copyRoot }, runtime, undefined, notices);
    await checkContained(copyRoot, [checkout.workspaceRoot, ...checkout.localPackages, ...(await copy.files())]);
    return copy;
  }

  /** The folders that the program and its package manager work in. */
  async #workingFolders(): Promise<string[]> {
    const { project, workspaceRoot, manifestFolder, localPackages } = this.checkout;
    const folders = [workspaceRoot, project.folder, project.programFolder, manifestFolder, ...localPackages];
    const configFolder = configFolderOf(project);
    if (await exists(configFolder)) folders.push(configFolder);
    // A manifest may include a file from outside the workspace.
    const foldersOfFiles = (await this.files()).map(dirname);
    return [...folders, ...foldersOfFiles.filter((folder) => !isWithin(workspaceRoot, folder))];
  }
}

/** Makes the edits in a copy of the project. */
export async function editSources(copyRoot: string, original: Project, edits: readonly SourceEdit[]): Promise<void> {
  const fileInCopy = ({ path }: SourceEdit): string => join(copyRoot, resolve(original.folder, path));
  await checkContained(copyRoot, edits.map(fileInCopy));
  for (const edit of edits) await editFile(fileInCopy(edit), () => edit.text);
}

export function dependencyOn(dependencies: readonly Dependency[], provider: string): Dependency | undefined {
  return dependencies.find((dependency) => dependency.provider === provider);
}

function isPinned(dependency: Dependency, version: string): boolean {
  return dependency.settled && dependency.version === version;
}
