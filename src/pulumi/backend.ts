import { join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { unlessInterrupted } from "../core/errors.js";
import { withOriginalPaths } from "../core/gate/copy-paths.js";
import type { EngineLog } from "../core/gate/engine-log.js";
import type { StoredConfig } from "../core/path/stored-config.js";
import type { StackConfig } from "../core/state/credentials.js";
import { readableUrns } from "../core/state/providers.js";
import { containsSecret } from "../core/state/secrets.js";
import { fullNameOf } from "../core/state/stack-references.js";
import { type State, stackOutputsOf } from "../core/state/state.js";
import { countingAmong, type TaskProgress } from "../system/event-sender.js";
import { readSource } from "../system/files.js";
import type { Environment, Processes } from "../system/processes.js";
import type { Scratch } from "../system/scratch-folder.js";
import type { InlineProgram } from "./automation.js";
import { addressOf } from "./backend-address.js";
import type { PulumiCli } from "./cli.js";
import { Environments } from "./cloud/environments.js";
import { backendUrl, defaultOrganization, type ProjectOnBackend } from "./cloud/login.js";
import { readCloudConfig } from "./cloud/read-config.js";
import { Engine } from "./engine.js";
import { copyOfConfig, StackStore } from "./stack-store.js";
import { WITHOUT_COMPILER_CACHE, WITHOUT_TYPE_CHECK } from "./type-check.js";

/** Each read is a CLI process that is limited by the CPU, so more at once would gain nothing. */
const STACKS_READ_AT_ONCE = 4;

const stackListing = z.array(z.object({ name: z.string(), current: z.boolean() }));

type StackListing = z.output<typeof stackListing>;

/** A real stack as the run found it. */
export interface ExportedStack {
  name: string;
  /** `org/project/stack`, for a stack in Pulumi Cloud. */
  fullName?: string;
  store: StackStore;
  /** The export's exact bytes, secrets encrypted. */
  raw: string;
  /** Decrypted, and so never written anywhere. */
  state: State;
  configFile: string;
  /** `undefined` if there is no such file. */
  configText: string | undefined;
  config: StackConfig;
  storedConfig?: StoredConfig;
}

/** The program to preview, in the project's own folder or in a copy of it. */
interface Previewable {
  checkout: { project: { folder: string }; copyRoot?: string };
  inline?: InlineProgram;
}

export interface PreviewSettings {
  configText?: string;
  skipTypeCheck?: boolean;
  progress?: TaskProgress;
}

/** The real backend, as one project sees it. */
export class Backend {
  readonly environments: Environments;
  readonly #processes: Processes;
  #listed?: Promise<StackListing>;
  #organization?: Promise<string | undefined>;

  constructor(
    readonly pulumi: PulumiCli,
    readonly project: ProjectOnBackend,
    private readonly scratch: Scratch,
    private readonly usualConfigFile: (stack: string) => Promise<string>,
  ) {
    this.environments = new Environments(pulumi, project, scratch);
    this.#processes = pulumi.processes;
  }

  /** The URL may hold credentials. Use `address` for anything that is stored or shown. */
  url(): Promise<string> {
    return backendUrl(this.pulumi, this.project);
  }

  async address(): Promise<string> {
    return addressOf(await this.url(), this.pulumi.env);
  }

  /** `undefined` on a self-managed backend. */
  defaultOrganization(): Promise<string | undefined> {
    this.#organization ??= defaultOrganization(this.pulumi, this.project);
    return this.#organization;
  }

  async fullNames(names: readonly string[]): Promise<string[]> {
    const organization = await this.defaultOrganization();
    return names.map((name) => fullNameOf(name, this.project.name, organization));
  }

  /** The stack's full name, if it is in Pulumi Cloud. */
  async cloudName(name: string): Promise<string | undefined> {
    const organization = await this.defaultOrganization();
    return organization && fullNameOf(name, this.project.name, organization);
  }

  list(): Promise<StackListing> {
    const place = { cwd: this.project.folder };
    this.#listed ??= this.pulumi.readJson(place, ["stack", "ls", "--json"], stackListing, "the list of stacks");
    return this.#listed;
  }

  stack(name: string, env?: Environment): StackStore {
    return new StackStore(this.pulumi, { cwd: this.project.folder, env }, name);
  }

  readEach<T>(names: readonly string[], read: (name: string) => Promise<T>): Promise<T[]> {
    const limit = pLimit(STACKS_READ_AT_ONCE);
    return this.#processes.all(names.map((name) => limit(read, name)));
  }

  /** The project's stacks apart from `names`. `state` is still encrypted, and absent if it could not be read. */
  async otherStacks(names: readonly string[]): Promise<{ name: string; state?: State }[]> {
    const listed = (await this.list()).map(({ name }) => name);
    const excluded = await this.fullNames(names);
    const organization = await this.defaultOrganization();
    const others = listed.filter((name) => !excluded.includes(fullNameOf(name, this.project.name, organization)));
    return this.readEach(others, async (name) => {
      const exporting = this.stack(name).exportEncrypted();
      return { name, state: await exporting.catch(unlessInterrupted(() => undefined)) };
    });
  }

  /** `namedFile` is a config file that takes the place of the stack's own config, wherever that is kept. */
  async export(name: string, namedFile?: string): Promise<ExportedStack> {
    const store = this.stack(name);
    const configFile = namedFile ?? (await this.usualConfigFile(name));
    const configText = await readSource(configFile);
    const readingConfig = this.#processes.background(this.#readConfig(store, { configFile, configText }, namedFile));
    // The raw export comes first. If someone writes between the two exports, the check before the import then sees that
    // the bytes have changed.
    const raw = await store.exportRaw();
    const state = await store.exportDecrypted();
    return { name, store, raw, state, configFile, configText, ...(await readingConfig) };
  }

  async #readConfig(
    store: StackStore,
    { configFile, configText }: Pick<ExportedStack, "configFile" | "configText">,
    namedFile: string | undefined,
  ): Promise<Pick<ExportedStack, "fullName" | "config" | "storedConfig">> {
    const { pulumi, project, scratch } = this;
    const fullName = await this.cloudName(store.name);
    const configCopy = await copyOfConfig(scratch, configFile, configText);
    if (!fullName || namedFile) return { fullName, config: await store.readConfig(configCopy) };
    const cloudConfig = await readCloudConfig({ pulumi, project, scratch }, fullName, configCopy);
    return { fullName, ...cloudConfig };
  }

  async preview(
    stack: ExportedStack,
    { checkout, inline }: Previewable,
    { configText, skipTypeCheck, progress }: PreviewSettings,
  ): Promise<EngineLog> {
    const configFile = stack.storedConfig ? undefined : await copyOfConfig(this.scratch, stack.configFile, configText);
    // The run changes the SDK in the project's own folder, so what was compiled there earlier cannot be trusted.
    const env = { ...WITHOUT_COMPILER_CACHE, ...(skipTypeCheck && WITHOUT_TYPE_CHECK) };
    const place = { cwd: checkout.project.folder, env };
    await this.environments.learnSecrets(stack);
    const hasSecretOutputs = containsSecret(stackOutputsOf(stack.state));
    const updatePlanFile = hasSecretOutputs ? await newUpdatePlanFile(this.scratch) : undefined;
    const engine = new Engine(this.pulumi, { place, name: stack.name, configFile });
    const onPlanned = countingAmong(readableUrns(stack.state), progress);
    const { log } = await engine.preview({ program: inline, updatePlanFile, onPlanned });
    return checkout.copyRoot ? withOriginalPaths(log, checkout.copyRoot) : log;
  }
}

export async function newUpdatePlanFile(scratch: Scratch): Promise<string> {
  return join(await scratch.newFolder("plan"), "plan.json");
}
