import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { parseDocument } from "yaml";
import { UpgradeError } from "../core/errors.js";
import type { Notice, Target } from "../core/report.js";
import type { InlineProgram } from "../pulumi/engine.js";
import { isWithin, readIfPresent, replaceFile } from "../system/files.js";
import { checkOut } from "./git.js";
import { inlineRuntime } from "./inline/runtime.js";
import { mirror } from "./mirror.js";
import { nodeRuntime } from "./node/runtime.js";
import { otherRuntime } from "./other/runtime.js";
import { type Project, readProject } from "./project.js";
import type { Dependency, Runtime, Site, Tools } from "./runtime.js";
import { yamlRuntime } from "./yaml/runtime.js";

const RUNTIMES = new Map<string, Runtime>([
  ["nodejs", nodeRuntime],
  ["yaml", yamlRuntime],
]);

/** A project's program and its dependencies, whatever the language. */
export class Program {
  private constructor(
    readonly site: Site,
    private readonly runtime: Runtime,
    /** A function of the calling process, in place of files. */
    readonly inline?: InlineProgram,
  ) {}

  static async open(project: Project, tools: Tools, inline?: InlineProgram): Promise<Program> {
    const runtime = inline ? inlineRuntime : (RUNTIMES.get(project.runtime.name) ?? otherRuntime);
    const { processes, pulumi } = tools;
    return new Program({ processes, pulumi, project, ...(await runtime.locate(project)) }, runtime, inline);
  }

  get project(): Project {
    return this.site.project;
  }

  dependencies(): Promise<Dependency[]> {
    return this.runtime.dependencies(this.site);
  }

  files(): Promise<string[]> {
    return this.runtime.files(this.site);
  }

  installFolders(): string[] {
    return this.runtime.installFolders(this.site);
  }

  install(): Promise<void> {
    return this.runtime.install(this.site);
  }

  async published(provider: string): Promise<string[]> {
    return this.runtime.published(this.site, provider, dependencyOn(await this.dependencies(), provider));
  }

  /** Edits the files that are not on the targets yet. A provider that no file declares is the user's to move. */
  async setVersions(targets: readonly Target[]): Promise<Notice[]> {
    const dependencies = await this.dependencies();
    const changes = targets.flatMap(({ provider, to }) => {
      const dependency = dependencyOn(dependencies, provider);
      return dependency && !isPinned(dependency, to) ? [{ dependency, version: to }] : [];
    });
    return changes.length > 0 ? this.runtime.setVersions(this.site, changes) : [];
  }

  async isInstalled(targets: readonly Target[]): Promise<boolean> {
    const dependencies = await this.dependencies();
    return targets.every(({ provider, to }) => dependencyOn(dependencies, provider)?.installed === to);
  }

  /** A copy in `folder` that can be edited and installed without touching this one; of a commit, given a git ref. */
  async copyTo(folder: string, gitRef?: string): Promise<Program> {
    if (this.inline) return this;
    const { project, workspaceRoot, manifestFolder } = this.site;
    const inCopy = (path: string): string => join(folder, path);
    const needed = [project.folder, project.programFolder, manifestFolder, workspaceRoot];
    if (gitRef) await checkOut(this.site, gitRef, folder);
    else await mirror({ needed, omitted: this.installFolders(), destination: folder });

    if (project.main && isAbsolute(project.main)) await setMain(inCopy(project.file), inCopy(project.main));
    const copy = await Program.open(await readProject(inCopy(project.file)), this.site);
    for (const path of [copy.site.workspaceRoot, ...(await copy.files()).map(dirname)]) {
      const real = await realpath(path).catch(() => path);
      if (!isWithin(folder, real))
        throw new UpgradeError("unsafe-start", `An install in a copy of the project would reach ${real}.`);
    }
    await copy.runtime.prepareCopy(this.site, copy.site);
    return copy;
  }
}

export function dependencyOn(dependencies: readonly Dependency[], provider: string): Dependency | undefined {
  return dependencies.find((dependency) => dependency.provider === provider);
}

export function isPinned(dependency: Dependency, version: string): boolean {
  return dependency.settled && dependency.version === version;
}

async function setMain(projectFile: string, main: string): Promise<void> {
  const document = parseDocument((await readIfPresent(projectFile)) ?? "");
  document.set("main", main);
  await replaceFile(projectFile, projectFile.endsWith(".json") ? JSON.stringify(document) : document.toString());
}
