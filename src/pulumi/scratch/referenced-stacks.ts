import { cached } from "../../core/collections.js";
import { UpgradeError, unlessInterrupted } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { parseStackName, rootResource, stackReferencesIn } from "../../core/state/stack-references.js";
import { stackOutputsOf, withResources, withSecretsProvider } from "../../core/state/state.js";
import type { Backend, ExportedStack } from "../backend.js";
import { StackStore } from "../stack-store.js";
import type { ScratchBackend } from "./scratch-backend.js";
import type { ScratchSettings } from "./scratch-settings.js";

/** Returns the outputs that a preview is to see in place of those that the referenced stack has. */
export type OutputEditor = (stackName: string, outputs: JsonObject) => JsonObject;

/** Gives a rehearsal the current outputs of other stacks, because those are what the confirming preview will see. */
export class ReferencedStacks {
  readonly #projectName: string;
  readonly #exports = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly real: Backend,
    private readonly stack: ExportedStack,
    private readonly backend: ScratchBackend,
    private readonly settings: ScratchSettings,
    private readonly editOutputs: OutputEditor = (_, outputs) => outputs,
  ) {
    this.#projectName = real.project.name;
  }

  /** For a self-managed backend: copies the outputs of each stack that the state references to the scratch backend. */
  async addRecorded(): Promise<Notice[]> {
    const notices: Notice[] = [];
    const added = new Set([`${this.#projectName}/${parseStackName(this.stack.name).stack}`]);
    for (const reference of stackReferencesIn(this.stack.state)) {
      const { project = this.#projectName, stack } = parseStackName(reference.name);
      if (added.has(`${project}/${stack}`)) continue;
      added.add(`${project}/${stack}`);
      const outputs = await this.#outputsOf(reference.name).catch(unlessInterrupted(() => undefined));
      if (!outputs) {
        const message = `Not checked: today's outputs of ${reference.name}, which could not be read. The rehearsal took those of this stack's last update.`;
        notices.push({ kind: "not-checked", message });
      }
      await this.#add(project, stack, this.editOutputs(reference.name, outputs ?? reference.outputs));
    }
    return notices;
  }

  /** For Pulumi Cloud: exports the outputs of any stack that the user can read, encrypted with the rehearsal's key. */
  export(fullName: string): Promise<string | undefined> {
    return cached(this.#exports, fullName, () => this.#export(fullName, `stack-${this.#exports.size}`));
  }

  /** The copy is stored under `scratchName`, because stacks in different organizations can have the same name. */
  async #export(fullName: string, scratchName: string): Promise<string | undefined> {
    try {
      const outputs = this.editOutputs(fullName, await this.#outputsOf(fullName));
      const store = await this.#add(`${this.#projectName}-references`, scratchName, outputs);
      return await store.exportRaw();
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      if (error.code === "no-such-stack") return undefined;
      // A real preview could not decrypt these secrets either, so the CLI gets them encrypted, as it would there.
      if (error.code === "secrets") return this.real.stack(fullName).exportRaw();
      throw error;
    }
  }

  async #outputsOf(name: string): Promise<JsonObject> {
    return stackOutputsOf(await this.real.stack(name).exportDecrypted());
  }

  async #add(project: string, name: string, outputs: JsonObject): Promise<StackStore> {
    const { env, secretsProvider } = this.settings;
    const { folder } = await this.backend.addStack({ name: project }, name);
    const store = new StackStore(this.real.pulumi, { cwd: folder, env }, name);
    const onlyOutputs = withResources(this.stack.state, [rootResource(project, name, outputs)]);
    await store.import(withSecretsProvider(onlyOutputs, secretsProvider));
    return store;
  }
}
