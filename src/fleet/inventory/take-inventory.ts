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
import { resourcesOf, type State, savedAt, typesIn } from "../../core/state/state.js";
import { firstLine } from "../../core/text.js";
import { findProject } from "../../project/project.js";
import { PROJECT_FILE_NAMES } from "../../project/project-file.js";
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

/** Says how much to find out about a provider's releases. Versions and dates each cost a request to a registry. */
export type ReleaseLookup = (provider: string) => "nothing" | "versions" | "dates";

/**
 * Reads every stack of a fleet without decrypting it. A failure to read one is recorded, and the others are still read.
 */
export function takeInventory(
  fleet: Fleet,
  lookup: ReleaseLookup,
  soughtUrns: readonly string[] = [],
): Promise<Inventory> {
  return new InventoryReader(fleet, lookup, new Set(soughtUrns)).take();
}

class InventoryReader {
  readonly #releases = new Map<string, KnownReleases>();
  readonly #notices: Notice[] = [];

  constructor(
    private readonly fleet: Fleet,
    private readonly lookup: ReleaseLookup,
    private readonly soughtUrns: ReadonlySet<string>,
  ) {}

  async take(): Promise<Inventory> {
    const folders = await discoverProjects(this.fleet);
    const projects = await pLimit(availableParallelism()).map(folders, (folder) => this.#readProject(folder));
    if (this.fleet.options.signal?.aborted) throw cancellation();
    return { projects, releases: this.#releases, notices: this.#notices };
  }

  async #readProject(folder: string): Promise<ProjectFacts> {
    const { root, file } = this.fleet;
    const facts: ProjectFacts = { folder, project: folder, workspace: folder, stacks: [], runs: [] };
    try {
      facts.project = (await findProject(resolve(root, folder))).name;
      const options = await optionsForProject(this.fleet, facts);
      return await withProject(options, {}, async (opened) => {
        const { program, backend, releases } = opened;
        const listed = await backend.list();
        const names = listed.map(({ name }) => name).filter((name) => isIncluded(file, facts.project, name));
        const stacks = await backend.readEach(names, (name) => this.#readStack(opened, facts, name));
        this.#notices.push(...releases.notices);
        const workspace = relative(root, program.checkout.workspaceRoot) || ".";
        return { ...facts, workspace, stacks, runs: await history(options) };
      });
    } catch (error) {
      return { ...facts, error: toFailure(error) };
    }
  }

  async #readStack(opened: OpenProject, project: ProjectFacts, name: string): Promise<StackFacts> {
    const { program, backend, processes } = opened;
    try {
      const { env } = await optionsForProject(this.fleet, project, name);
      const state = await backend.stack(name, env).exportEncrypted();
      const declared = await program.declaredVersions();
      const providers = await processes.all(
        usesIn(state).map((use) => this.#readProvider(opened, state, use, declared.get(use.plugin.name))),
      );
      const references = stackReferencesIn(state).map((reference) => reference.name);
      const fullName = await backend.cloudName(name);
      const soughtUrns = resourcesOf(state).flatMap(({ urn }) => (this.soughtUrns.has(urn) ? urn : []));
      return { name, ...(fullName && { fullName }), providers, references, soughtUrns, savedAt: savedAt(state) };
    } catch (error) {
      return { name, providers: [], references: [], error: toFailure(error) };
    }
  }

  async #readProvider(
    opened: OpenProject,
    state: State,
    { plugin, versions }: ProviderUse,
    program?: string,
  ): Promise<ProviderFacts> {
    const { catalogue } = opened;
    const provider = plugin.name;
    const rules = await catalogue.rulesFor(plugin, [state]);
    await this.#learnReleases(opened, plugin, rules);
    return {
      provider,
      versions,
      program,
      blocked: rules.blocked,
      faults: faultsOf(rules, typesIn(state), versions[0]),
      hazards: hazardsOf(state, { provider, inState: versions, inProgram: program, rules }),
    };
  }

  /** Only the first project that uses a provider asks its registry, and the answer serves the whole fleet. */
  async #learnReleases({ program, releases }: OpenProject, plugin: Plugin, rules: Rules): Promise<void> {
    const wanted = this.lookup(plugin.name);
    if (wanted === "nothing") return;
    const isFirst = !this.#releases.has(plugin.name);
    const fleetReleases = this.#releases.get(plugin.name) ?? { versions: [] };
    this.#releases.set(plugin.name, fleetReleases);
    const found = isFirst ? await releases.of(plugin, rules) : releasesIn(rules);
    fleetReleases.versions = [...new Set([...fleetReleases.versions, ...found])];
    if (!isFirst || wanted !== "dates" || plugin.bridge) return;
    try {
      fleetReleases.dates = await program.releaseDates(plugin.name);
    } catch (error) {
      if (isInterruption(error)) throw error;
      const cause = firstLine(messageOf(error));
      this.#notices.push({ kind: "path", message: `The registry gave no release dates of ${plugin.name}. ${cause}` });
    }
  }
}

/** These are not searched, because installed packages can contain example projects. */
const INSTALLED = ["**/node_modules/**", "**/site-packages/**"];

/** The folders of the fleet's projects, relative to its root, in order. */
async function discoverProjects({ root, file }: Fleet): Promise<string[]> {
  const filesIn = (folders: string): string[] => PROJECT_FILE_NAMES.map((name) => posix.join(folders, name));
  const wanted = file.projects.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = file.projects.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const searched = wanted.length > 0 ? wanted : ["**"];
  const files = await glob(searched.flatMap(filesIn), {
    cwd: root,
    ignore: [...INSTALLED, ...unwanted.map((folders) => posix.join(folders, "**"))],
    expandDirectories: false,
    followSymbolicLinks: false,
  });
  if (files.length > 0) return [...new Set(files.map((path) => posix.dirname(path)))].sort();
  throw usageError(`No Pulumi project in ${root} matches ${file.projects.join(", ")}.`);
}
