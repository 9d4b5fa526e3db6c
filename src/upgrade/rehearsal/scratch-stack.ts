import { UpgradeError } from "../../core/errors.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { isObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { lendCredentials } from "../../core/state/credentials.js";
import { isReadable, providerResources } from "../../core/state/providers.js";
import { parseStackName } from "../../core/state/stack-references.js";
import { type Resource, resourcesOf, type State, withSecretsProvider } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import { Engine } from "../../pulumi/engine.js";
import { StackStore } from "../../pulumi/stack-store.js";
import { copyOfConfig } from "../config-copy.js";
import type { InspectedStack } from "../inspect.js";
import { previewProgram } from "../preview.js";
import type { Progress, Session } from "../session.js";
import { ScratchBackend } from "./scratch-backend.js";
import { seedReferences } from "./scratch-references.js";
import { type ScratchSettings, scratchSettings } from "./scratch-settings.js";

export interface RefreshRequest {
  provider: string;
  resources: readonly Resource[];
  /** Set to run the program in the refresh. */
  program?: Program;
  configText?: string;
  progress?: Progress;
}

export type Refreshed = { state: State; errors?: undefined } | { errors: EngineError[] };

/** A stand-alone twin of a real stack, under the same project and stack name, that can be given any state. */
export class ScratchStack {
  #loaded?: State;

  private constructor(
    private readonly session: Session,
    private readonly real: InspectedStack,
    private readonly store: StackStore,
    private readonly settings: ScratchSettings,
  ) {}

  /** Providers run in `programFolder`, where relative paths in their settings lead. */
  static async create(session: Session, real: InspectedStack, programFolder: string): Promise<ScratchStack> {
    const backend = await ScratchBackend.create(session);
    const { project } = session;
    const name = parseStackName(real.name).stack;
    const config = isObject(project.config) ? project.config : undefined;
    const created = await backend.addStack({ name: project.name, main: programFolder, config }, name);
    const settings = await scratchSettings(session, real, { ...created, backend, name });
    const store = new StackStore(session.pulumi, { cwd: created.folder, env: settings.env }, name);
    const notices = [...settings.notices, ...(await seedReferences(session, real, backend, settings))];
    return new ScratchStack(session, real, store, { ...settings, notices });
  }

  /** The stack's config, in the form that this backend can read. */
  get configText(): string | undefined {
    return this.settings.configText;
  }

  get notices(): Notice[] {
    return this.settings.notices;
  }

  /** The state after the provider has read the resources, on whatever version the state names. */
  async refresh(state: State, request: RefreshRequest): Promise<Refreshed> {
    const { provider, resources, program } = request;
    const loan = lendCredentials(state, provider, program ? {} : this.real.config);
    await this.#load(loan.state);
    this.#loaded = undefined;

    // With no targets a refresh would read everything.
    if (resources.length > 0) {
      const errors = await this.#read(state, request);
      if (errors.length > 0) return { errors };
    }
    this.#loaded = await this.store.exportDecrypted();
    return { state: loan.giveBack(this.#loaded) };
  }

  async preview(state: State, program: Program, configText = this.configText): Promise<EngineLog> {
    await this.#load(state);
    const place = { cwd: program.project.folder, env: this.settings.env };
    const configFile = await this.#configFile(configText);
    return previewProgram(this.session, { place, name: this.store.name, configFile }, program, state);
  }

  async #read(
    state: State,
    { provider, resources, program, configText = this.configText, progress }: RefreshRequest,
  ): Promise<EngineError[]> {
    const urns = new Set(resources.map(({ urn }) => urn));
    const isEverything = resourcesOf(state).every((resource) => !isReadable(resource) || urns.has(resource.urn));
    // The program's settings reach a provider only if that is a target too.
    const providers = program ? providerResources(state, provider).map(({ urn }) => urn) : [];
    const place = { ...this.store.place, ...(program && { cwd: program.project.folder }) };
    const configFile = await this.#configFile(configText);

    const done = new Set<string>();
    const engine = new Engine(this.session.pulumi, { place, name: this.store.name, configFile });
    const targets = isEverything ? undefined : [...providers, ...urns];
    const logs = await engine.refresh(targets, program !== undefined, (urn) => {
      if (urns.has(urn)) progress?.(done.add(urn).size, urns.size);
    });
    const errors = logs.flatMap((log) => log.errors);
    const read = new Set(logs.flatMap(({ steps }) => steps.filter(({ op }) => op === "refresh").map(({ urn }) => urn)));
    const missed = resources.find(({ urn, viewOf }) => !read.has(urn) && !viewOf);
    if (errors.length > 0 || !missed) return errors;
    throw new UpgradeError("command-failed", `The refresh passed over ${missed.urn}, so the hop cannot be trusted.`);
  }

  async #load(state: State): Promise<void> {
    if (state !== this.#loaded) await this.store.import(withSecretsProvider(state, this.settings.secretsProvider));
    this.#loaded = state;
  }

  #configFile(configText: string | undefined): Promise<string> {
    return copyOfConfig(this.session, this.real.configFile, this.settings.withInherited(configText));
  }
}
