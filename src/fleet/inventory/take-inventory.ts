import { availableParallelism } from "node:os";
import { posix, relative, resolve } from "node:path";
import pLimit from "p-limit";
import { glob } from "tinyglobby";
import { history } from "../../actions/history.js";
import { type OpenProject, withProject } from "../../actions/open-project.js";
import { cancellation, isInterruption, messageOf, toFailure, usageError } from "../../core/errors.js";
import { hazardsOf } from "../../core/path/hazards.js";
import { releasesIn } from "../../core/path/requests.js";
import type { Notice } from "../../core/report.js";
import type { Rules } from "../../core/rules/rules.js";
import { type Plugin, type ProviderUse, usesIn } from "../../core/state/providers.js";
import { stackReferencesIn } from "../../core/state/stack-references.js";
import { type State, savedAt, typesIn } from "../../core/state/state.js";
import { firstLine } from "../../core/text.js";
import { findProject } from "../../project/project.js";
import { PROJECT_FILE_NAMES } from "../../project/project-file.js";
import type { Backend } from "../../pulumi/backend.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";
import { isIncluded } from "../config/selection.js";
import {
  faultsOf,
  type Inventory,
  type KnownReleases,
  type ProjectFacts,
  type ProviderFacts,
  type StackFacts,
} from "./inventory.js";

/** What to find out about a provider's releases. Each costs a request to a registry. */
export type ReleaseLookup = (provider: string) => "nothing" | "versions" | "dates";

/** Reads every stack of a fleet, secrets left encrypted. What cannot be read is recorded, and the rest goes on. */
export function takeInventory(fleet: Fleet, lookup: ReleaseLookup): Promise<Inventory> {
  return new InventoryReader(fleet, lookup).take();
}

type Sources = Pick<OpenProject, "program" | "catalogue" | "releases">;

class InventoryReader {
  readonly #releases = new Map<string, KnownReleases>();
  readonly #notices: Notice[] = [];

  constructor(
    private readonly fleet: Fleet,
    private readonly lookup: ReleaseLookup,
  ) {}

  async take(): Promise<Inventory> {
    const folders = await discoverProjects(this.fleet);
    const projects = await pLimit(availableParallelism()).map(folders, (folder) => this.#project(folder));
    if (this.fleet.options.signal?.aborted) throw cancellation();
    return { projects, releases: this.#releases, notices: this.#notices };
  }

  async #project(folder: string): Promise<ProjectFacts> {
    const { root, file } = this.fleet;
    const facts: ProjectFacts = { folder, project: folder, workspace: folder, stacks: [], runs: [] };
    try {
      facts.project = (await findProject(resolve(root, folder))).name;
      const options = await optionsForProject(this.fleet, facts);
      return await withProject(options, {}, async ({ program, backend, catalogue, releases }) => {
        const listed = await backend.list();
        const names = listed.map(({ name }) => name).filter((name) => isIncluded(file, facts.project, name));
        const stacks = await backend.readEach(names, (name) =>
          this.#stack(backend, { program, catalogue, releases }, facts, name),
        );
        this.#notices.push(...releases.notices);
        const workspace = relative(root, program.checkout.workspaceRoot) || ".";
        return { ...facts, workspace, stacks, runs: await history(options) };
      });
    } catch (error) {
      return { ...facts, error: toFailure(error) };
    }
  }

  async #stack(backend: Backend, sources: Sources, project: ProjectFacts, name: string): Promise<StackFacts> {
    try {
      const { env } = await optionsForProject(this.fleet, project, name);
      const state = await backend.stack(name, env).exportEncrypted();
      const declared = await sources.program.declaredVersions();
      const providers = await backend.pulumi.processes.all(
        usesIn(state).map((use) => this.#provider(sources, state, use, declared.get(use.plugin.name))),
      );
      const references = stackReferencesIn(state).map((reference) => reference.name);
      const fullName = await backend.cloudName(name);
      return { name, ...(fullName && { fullName }), providers, references, savedAt: savedAt(state) };
    } catch (error) {
      return { name, providers: [], references: [], error: toFailure(error) };
    }
  }

  async #provider(
    sources: Sources,
    state: State,
    { plugin, versions }: ProviderUse,
    program?: string,
  ): Promise<ProviderFacts> {
    const provider = plugin.name;
    const rules = await sources.catalogue.rulesFor(plugin, [state]);
    await this.#learnReleases(sources, plugin, rules);
    return {
      provider,
      versions,
      program,
      blocked: rules.blocked,
      faults: faultsOf(rules, typesIn(state), versions[0]),
      hazards: hazardsOf(state, { provider, inState: versions, inProgram: program, rules }),
    };
  }

  /** The first project to meet a provider asks its registry for the whole fleet. */
  async #learnReleases(sources: Sources, plugin: Plugin, rules: Rules): Promise<void> {
    const wanted = this.lookup(plugin.name);
    if (wanted === "nothing") return;
    const isFirst = !this.#releases.has(plugin.name);
    const known = this.#releases.get(plugin.name) ?? { versions: [] };
    this.#releases.set(plugin.name, known);
    const found = isFirst ? await sources.releases.of(plugin, rules) : releasesIn(rules);
    known.versions = [...new Set([...known.versions, ...found])];
    if (!isFirst || wanted !== "dates" || plugin.bridge) return;
    try {
      known.dates = await sources.program.releaseDates(plugin.name);
    } catch (error) {
      if (isInterruption(error)) throw error;
      const cause = firstLine(messageOf(error));
      this.#notices.push({ kind: "path", message: `The registry gave no release dates of ${plugin.name}. ${cause}` });
    }
  }
}

/** Installed packages can ship example projects. */
const INSTALLED = ["**/node_modules/**", "**/site-packages/**"];

/** The folders of the fleet's projects, relative to its root, in order. */
async function discoverProjects({ root, file }: Fleet): Promise<string[]> {
  const filesIn = (folders: string): string[] => PROJECT_FILE_NAMES.map((name) => posix.join(folders, name));
  const wanted = file.projects.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = file.projects.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const files = await glob((wanted.length > 0 ? wanted : ["**"]).flatMap(filesIn), {
    cwd: root,
    ignore: [...INSTALLED, ...unwanted.map((folders) => posix.join(folders, "**"))],
    expandDirectories: false,
    followSymbolicLinks: false,
  });
  if (files.length > 0) return [...new Set(files.map((path) => posix.dirname(path)))].sort();
  throw usageError(`No Pulumi project in ${root} matches ${file.projects.join(", ")}.`);
}
