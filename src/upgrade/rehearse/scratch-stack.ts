import { isDeepStrictEqual } from "node:util";
import { UpgradeError } from "../../core/errors.js";
import { withCopyEffects } from "../../core/gate/copy-effects.js";
import {
  type PathValues,
  pathValuesIn,
  withCopyPaths,
  withOriginalPaths,
  withoutCopyRoot,
} from "../../core/gate/copy-paths.js";
import { type EngineLog, withProtectionOf } from "../../core/gate/engine-log.js";
import type { Refreshed, View } from "../../core/gate/observations.js";
import { withUrns } from "../../core/gate/planned.js";
import { takeRefresh } from "../../core/gate/take-refresh.js";
import { ciphertextsIn, withDefaultProviders, withPlaintexts, withSecretValues } from "../../core/gate/update-plan.js";
import { isEmpty, isObject, type JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { hasSameContent } from "../../core/state/compare-states.js";
import { type SettingsTranslation, withCurrentCredentials } from "../../core/state/credentials.js";
import { isReadable, providerResources, readableUrns } from "../../core/state/providers.js";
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
import { renamed, reversed } from "../../core/state/urn.js";
import { withBackend } from "../../project/copy/backend-setting.js";
import { requireInCopy } from "../../project/copy/missing-files.js";
import type { Program } from "../../project/program.js";
import { findProject } from "../../project/project.js";
import { type Backend, type ExportedStack, newUpdatePlanFile, type PreviewSettings } from "../../pulumi/backend.js";
import { Engine, type EngineTarget } from "../../pulumi/engine.js";
import { type Served, scratchLogin, withCloudServer } from "../../pulumi/scratch/cloud-server.js";
import { openFileBackend } from "../../pulumi/scratch/file-backend.js";
import { type OutputEditor, ReferencedStacks } from "../../pulumi/scratch/referenced-stacks.js";
import type { ScratchBackend } from "../../pulumi/scratch/scratch-backend.js";
import { type ScratchSettings, scratchSettings } from "../../pulumi/scratch/scratch-settings.js";
import { copyOfConfig, StackStore } from "../../pulumi/stack-store.js";
import { WITHOUT_TYPE_CHECK } from "../../pulumi/type-check.js";
import { countingAmong, type TaskProgress } from "../../system/event-sender.js";
import type { Environment } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";

export interface RefreshRequest {
  provider: string;
  resources: readonly Resource[];
  /** Applied to the credentials that the stack's config gives to default providers. */
  translate: SettingsTranslation;
  /** Set to run the program in the refresh. */
  program?: Program;
  configText?: string;
  progress?: TaskProgress;
}

export type PreviewRequest = PreviewSettings & Pick<View, "only" | "copyEffects">;

interface EngineUse {
  operation: Served["operation"];
  program: Program | undefined;
  configText: string | undefined;
  env?: Environment;
}

/** A stack on a scratch backend, under the real one's project and stack name, that can be given any state. */
export class ScratchStack {
  #loaded?: State;
  /** The stored values that are known to hold the project's path. They are kept, since finding one costs a second preview. */
  #pathValues: PathValues = new Map();

  private constructor(
    private readonly realBackend: Backend,
    private readonly scratch: Scratch,
    private readonly backend: ScratchBackend,
    private readonly real: ExportedStack,
    private readonly store: StackStore,
    private readonly copy: Program,
    private readonly settings: ScratchSettings,
    private readonly referenced: ReferencedStacks,
    readonly notices: readonly Notice[],
  ) {}

  /** Providers run in the program's folder in `copy`, where relative paths in their settings lead. */
  static async use<T>(
    realBackend: Backend,
    scratch: Scratch,
    { stack, copy, editOutputs }: { stack: ExportedStack; copy: Program; editOutputs?: OutputEditor },
    work: (scratchStack: ScratchStack) => Promise<T>,
  ): Promise<T> {
    const { pulumi } = realBackend;
    const backend = await openFileBackend(pulumi, scratch);
    try {
      const { name, programFolder, config } = copy.project;
      const project = { name, main: programFolder, config: isObject(config) ? config : undefined };
      const created = await backend.addStack(project, parseStackName(stack.name).stack);
      const settings = await scratchSettings(realBackend, stack, { backend, created, scratch });
      const store = new StackStore(pulumi, { cwd: created.folder, env: settings.env }, created.name);
      const referenced = new ReferencedStacks(realBackend, stack, backend, settings, editOutputs);
      const notices = stack.fullName ? [] : await referenced.addRecorded();
      return await work(
        new ScratchStack(realBackend, scratch, backend, stack, store, copy, settings, referenced, notices),
      );
    } finally {
      await backend.close();
    }
  }

  /** The stack's config, in the form that this backend can read. */
  get configText(): string | undefined {
    return this.settings.configText;
  }

  /** The state after the provider has read the resources, on whatever version the state names. */
  async refresh(state: State, request: RefreshRequest): Promise<Refreshed> {
    const { provider, resources, program, translate } = request;
    // With no targets a refresh would read everything.
    if (resources.length === 0) return { state, errors: [] };
    await this.#load(withCurrentCredentials(state, provider, program ? {} : this.real.config, translate));
    this.#loaded = undefined;

    const logs = await this.#read(state, request);
    const steps = logs.flatMap((log) => log.steps);
    const errors = logs.flatMap((log) => log.errors);
    const copy = program ?? this.copy;
    await requireInCopy(copy, errors);
    const read = new Set(steps.filter(({ op }) => op === "refresh").map(({ urn, old }) => old.urn ?? urn));
    const missed = resources.find(({ urn, viewOf }) => !read.has(urn) && !viewOf);
    if (missed && errors.length === 0)
      throw new UpgradeError("command-failed", `The refresh passed over ${missed.urn}, so the hop cannot be trusted.`);

    const exported = await this.store.exportDecrypted();
    const { copyRoot } = copy.checkout;
    const after = copyRoot ? withoutCopyRoot(exported, copyRoot) : exported;
    const taken = takeRefresh(state, after, steps, new Set(resources.map(({ urn }) => urn)));
    // If the scratch stack holds the resulting state already, the next step need not import it.
    if (hasSameContent(taken, exported)) this.#loaded = taken;
    return { state: taken, errors };
  }

  /** What a preview in the user's folder would show, with the values of the secrets that differ. */
  async preview(state: State, program: Program, { copyEffects, ...request }: PreviewRequest = {}): Promise<EngineLog> {
    if (!copyEffects) return this.#previewAsOriginal(state, program, request);
    const whole = await this.#previewAsOriginal(state, program, { ...request, only: undefined });
    const { state: moved, names } = withCopyEffects(state, whole, copyEffects);
    const only = request.only?.map((urn) => renamed(urn, names));
    return withUrns(await this.#previewAsOriginal(moved, program, { ...request, only }), reversed(names));
  }

  async #previewAsOriginal(state: State, program: Program, request: PreviewRequest): Promise<EngineLog> {
    const { copyRoot } = program.checkout;
    if (!copyRoot) return this.#preview(state, program, request);
    const previewInCopy = (): Promise<EngineLog> =>
      this.#preview(withCopyPaths(state, this.#pathValues, copyRoot), program, request);

    const first = await previewInCopy();
    await requireInCopy(program, first.errors);
    const known = this.#pathValues.size;
    this.#pathValues = new Map([...this.#pathValues, ...pathValuesIn(first, copyRoot, state)]);
    return withOriginalPaths(this.#pathValues.size > known ? await previewInCopy() : first, copyRoot);
  }

  async #preview(
    given: State,
    program: Program,
    { configText = this.configText, only, skipTypeCheck, progress }: PreviewRequest,
  ): Promise<EngineLog> {
    // The engine stops at the first protected resource that it would delete, and the gate needs the whole plan.
    const state = withoutProtection(given);
    await this.#load(state);
    const hasSecrets = containsSecret(asJson(state)) || Object.values(this.real.config).some(({ secret }) => secret);
    const updatePlanFile = hasSecrets ? await newUpdatePlanFile(this.scratch) : undefined;
    const env = skipTypeCheck ? WITHOUT_TYPE_CHECK : {};
    const onPlanned = countingAmong(readableUrns(state), progress);
    const { log, updatePlan } = await this.#withEngine({ operation: "preview", program, configText, env }, (engine) =>
      engine.preview({ program: program.inline, updatePlanFile, only, onPlanned }),
    );
    const masked = withProtectionOf(given, log);
    if (!updatePlan) return masked;
    const sealed = withDefaultProviders(withSecretValues(masked, state, updatePlan), state, updatePlan);
    return withPlaintexts(sealed, await this.#decrypt(ciphertextsIn(sealed)));
  }

  /** Decrypts values by storing them as the scratch stack's outputs, since the CLI decrypts only a stack's state and config. */
  async #decrypt(secrets: JsonObject): Promise<JsonObject> {
    if (isEmpty(secrets)) return secrets;
    await this.#load(withResources(this.real.state, [rootResource(this.copy.project.name, this.store.name, secrets)]));
    return stackOutputsOf(await this.store.exportDecrypted());
  }

  /** A program can see its organization and other stacks, so for Pulumi Cloud it runs under the stack's real name. */
  async #withEngine<T>(
    { operation, program, configText, env: forOperation }: EngineUse,
    work: (engine: Engine) => Promise<T>,
  ): Promise<T> {
    const { store, real } = this;
    const configFile = await copyOfConfig(this.scratch, real.configFile, this.settings.withInherited(configText));
    const workIn = (cwd: string, name: string, around?: EngineTarget["around"], env?: Environment): Promise<T> => {
      const place = { cwd, env: { ...store.place.env, ...forOperation, ...env } };
      return work(new Engine(this.realBackend.pulumi, { place, name, configFile, around }));
    };
    if (!program) return workIn(store.place.cwd, store.name);

    // An inline program has no folder of its own, and runs in the stub project like a plain refresh.
    const project = program.checkout.copyRoot ? program.project : await findProject(store.place.cwd);
    const { fullName } = real;
    if (!fullName)
      return workIn(project.folder, store.name, (command) => withBackend(project, this.backend.url, command));

    const otherStack = (name: string): Promise<string | undefined> => this.referenced.export(name);
    const served = { fullName, operation, state: await store.exportRaw(), otherStack };
    const { result, state } = await withCloudServer(served, async (url, token) => {
      const login = await scratchLogin(this.scratch, token);
      return workIn(project.folder, fullName, (command) => withBackend(project, url, command), login);
    });
    if (state !== served.state) await store.import(state);
    return result;
  }

  async #read(
    state: State,
    { provider, resources, program, configText = this.configText, progress }: RefreshRequest,
  ): Promise<EngineLog[]> {
    const urns = new Set(resources.map(({ urn }) => urn));
    const isEverything = resourcesOf(state).every((resource) => !isReadable(resource) || urns.has(resource.urn));
    // The program's settings reach a provider only if that is a target too.
    const providers = program ? providerResources(state, provider).map(({ urn }) => urn) : [];

    const targets = isEverything ? undefined : [...providers, ...urns];
    return this.#withEngine({ operation: "refresh", program, configText }, (engine) =>
      engine.refresh(targets, program !== undefined, countingAmong([...urns], progress)),
    );
  }

  async #load(state: State): Promise<void> {
    if (isDeepStrictEqual(state, this.#loaded)) return;
    await this.store.import(withSecretsProvider(state, this.settings.secretsProvider));
    this.#loaded = state;
  }
}
