import type { Progress, Session } from "../../actions/open-project.js";
import { UpgradeError } from "../../core/errors.js";
import {
  type PathValues,
  pathValuesIn,
  withCopyPaths,
  withOriginalPaths,
  withoutCopyRoot,
} from "../../core/gate/copy-paths.js";
import type { EngineError } from "../../core/gate/engine-errors.js";
import type { EngineLog } from "../../core/gate/engine-log.js";
import type { Refreshed } from "../../core/gate/observations.js";
import { ciphertextsIn, withPlaintexts, withSecretValues } from "../../core/gate/secret-values.js";
import { isEmpty, isObject, type JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { withCurrentCredentials } from "../../core/state/credentials.js";
import { isReadable, providerResources } from "../../core/state/providers.js";
import { containsSecret } from "../../core/state/secrets.js";
import { parseStackName, rootResource } from "../../core/state/stack-references.js";
import {
  asJson,
  type Resource,
  resourcesOf,
  type State,
  stackOutputsOf,
  withoutProtection,
  withResources,
  withSecretsProvider,
} from "../../core/state/state.js";
import { withBackend } from "../../project/copy/backend-setting.js";
import type { Program } from "../../project/program.js";
import { copyOfConfig, type ExportedStack, newUpdatePlanFile } from "../../pulumi/backend.js";
import { Engine } from "../../pulumi/engine.js";
import { ScratchBackend } from "../../pulumi/scratch/file-backend.js";
import { seedReferences } from "../../pulumi/scratch/scratch-references.js";
import { type ScratchSettings, scratchSettings } from "../../pulumi/scratch/scratch-settings.js";
import { StackStore } from "../../pulumi/stack-store.js";

export interface RefreshRequest {
  provider: string;
  resources: readonly Resource[];
  /** Set to run the program in the refresh. */
  program?: Program;
  configText?: string;
  progress?: Progress;
}

/** A stand-alone twin of a real stack, under the same project and stack name, that can be given any state. */
export class ScratchStack {
  #loaded?: State;
  /** Those found so far. Each finding costs a second preview. */
  #pathValues: PathValues = new Map();

  private constructor(
    private readonly session: Session,
    private readonly real: ExportedStack,
    private readonly store: StackStore,
    private readonly backendUrl: string,
    private readonly copy: Program,
    private readonly settings: ScratchSettings,
  ) {}

  /** Providers run in the program's folder in `copy`, where relative paths in their settings lead. */
  static async create(session: Session, real: ExportedStack, copy: Program): Promise<ScratchStack> {
    const backend = await ScratchBackend.create(session);
    const { project } = session;
    const name = parseStackName(real.name).stack;
    const config = isObject(project.config) ? project.config : undefined;
    const created = await backend.addStack({ name: project.name, main: copy.project.programFolder, config }, name);
    const settings = await scratchSettings(session, real, { ...created, backend, name });
    const store = new StackStore(session.pulumi, { cwd: created.folder, env: settings.env }, name);
    const notices = [...settings.notices, ...(await seedReferences(session, real, backend, settings))];
    return new ScratchStack(session, real, store, backend.url, copy, { ...settings, notices });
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
    const current = withCurrentCredentials(state, provider, program ? {} : this.real.config);
    await this.#load(current.state);
    this.#loaded = undefined;

    // With no targets a refresh would read everything.
    if (resources.length > 0) {
      const errors = await this.#read(state, request);
      if (errors.length > 0) return { errors };
    }
    this.#loaded = await this.store.exportDecrypted();
    const { copyRoot } = (program ?? this.copy).checkout;
    return { state: current.restoreStored(copyRoot ? withoutCopyRoot(this.#loaded, copyRoot) : this.#loaded) };
  }

  /** What a preview at home would show, with the values of the secrets that differ. */
  async preview(state: State, program: Program, configText = this.configText): Promise<EngineLog> {
    const { copyRoot } = program.checkout;
    if (!copyRoot) return this.#preview(state, program, configText);
    const previewWith = (values: PathValues): Promise<EngineLog> =>
      this.#preview(withCopyPaths(state, values, copyRoot), program, configText);

    const first = await previewWith(this.#pathValues);
    const values = new Map([...this.#pathValues, ...pathValuesIn(first, copyRoot, state)]);
    const isNews = values.size > this.#pathValues.size;
    this.#pathValues = values;
    return withOriginalPaths(isNews ? await previewWith(values) : first, copyRoot);
  }

  async #preview(given: State, program: Program, configText: string | undefined): Promise<EngineLog> {
    // The engine would cut the preview short, and it is to show all that it would do.
    const state = withoutProtection(given);
    await this.#load(state);
    const hasSecrets = containsSecret(asJson(state)) || Object.values(this.real.config).some(({ secret }) => secret);
    const updatePlanFile = hasSecrets ? await newUpdatePlanFile(this.session.scratch) : undefined;
    const { log, plan } = await this.#withEngine(program, configText, (engine) =>
      engine.preview({ program: program.inline, updatePlanFile }),
    );
    if (!plan) return log;
    const sealed = withSecretValues(log, state, plan);
    return withPlaintexts(sealed, await this.#decrypt(ciphertextsIn(sealed)));
  }

  /** The CLI decrypts nothing but a stack's own state and config. */
  async #decrypt(secrets: JsonObject): Promise<JsonObject> {
    if (isEmpty(secrets)) return secrets;
    await this.#load(
      withResources(this.real.state, [rootResource(this.session.project.name, this.store.name, secrets)]),
    );
    return stackOutputsOf(await this.store.exportDecrypted());
  }

  /** An inline program has no folder of its own, and runs in the stub project like a plain refresh. */
  async #withEngine<T>(
    program: Program | undefined,
    configText: string | undefined,
    work: (engine: Engine) => Promise<T>,
  ): Promise<T> {
    const { place, name } = this.store;
    const configFile = await copyOfConfig(this.session, this.real.configFile, this.settings.withInherited(configText));
    const workIn = (cwd: string): Promise<T> =>
      work(new Engine(this.session.pulumi, { place: { ...place, cwd }, name, configFile }));
    if (!program?.checkout.copyRoot) return workIn(place.cwd);
    return withBackend(program.project, this.backendUrl, () => workIn(program.project.folder));
  }

  async #read(
    state: State,
    { provider, resources, program, configText = this.configText, progress }: RefreshRequest,
  ): Promise<EngineError[]> {
    const urns = new Set(resources.map(({ urn }) => urn));
    const isEverything = resourcesOf(state).every((resource) => !isReadable(resource) || urns.has(resource.urn));
    // The program's settings reach a provider only if that is a target too.
    const providers = program ? providerResources(state, provider).map(({ urn }) => urn) : [];

    const done = new Set<string>();
    const targets = isEverything ? undefined : [...providers, ...urns];
    const logs = await this.#withEngine(program, configText, (engine) =>
      engine.refresh(targets, program !== undefined, (urn) => {
        if (urns.has(urn)) progress?.(done.add(urn).size, urns.size);
      }),
    );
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
}
