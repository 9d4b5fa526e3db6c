import { UpgradeError, unlessInterrupted } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { parseStackName, rootResource, stackReferencesIn } from "../../core/state/stack-references.js";
import { stackOutputsOf, withResources, withSecretsProvider } from "../../core/state/state.js";
import type { Backend, ExportedStack } from "../backend.js";
import { StackStore } from "../stack-store.js";
import type { ScratchBackend } from "./scratch-backend.js";
import type { ScratchSettings } from "./scratch-settings.js";

/** Hands a rehearsal today's outputs of other stacks, which are the ones that the confirming preview will see. */
export class ReferencedStacks {
  readonly #exports = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly real: Backend,
    private readonly stack: ExportedStack,
    private readonly backend: ScratchBackend,
    private readonly settings: ScratchSettings,
  ) {}

  /** For a self-managed backend: puts each stack that the state refers to on the scratch one. */
  async addRecorded(): Promise<Notice[]> {
    const { real } = this;
    const notices: Notice[] = [];
    const added = new Set([`${real.project.name}/${parseStackName(this.stack.name).stack}`]);
    for (const reference of stackReferencesIn(this.stack.state)) {
      const { project = real.project.name, stack } = parseStackName(reference.name);
      if (added.has(`${project}/${stack}`)) continue;
      added.add(`${project}/${stack}`);
      const outputs = await this.#outputsOf(reference.name).catch(unlessInterrupted(() => undefined));
      if (!outputs) {
        const message = `Not checked: today's outputs of ${reference.name}, which could not be read. The rehearsal took those of this stack's last update.`;
        notices.push({ kind: "not-checked", message });
      }
      await this.#add(project, stack, outputs ?? reference.outputs);
    }
    return notices;
  }

  /** For Pulumi Cloud: any stack that the user can read, under the rehearsal's key. Each is read once. */
  export(fullName: string): Promise<string | undefined> {
    const exported = this.#exports.get(fullName) ?? this.#export(fullName, `stack-${this.#exports.size}`);
    this.#exports.set(fullName, exported);
    return exported;
  }

  /** `scratchName` keeps namesakes in different organizations apart. */
  async #export(fullName: string, scratchName: string): Promise<string | undefined> {
    try {
      const outputs = await this.#outputsOf(fullName);
      return await (await this.#add(`${this.real.project.name}-references`, scratchName, outputs)).exportRaw();
    } catch (error) {
      const code = error instanceof UpgradeError && error.code;
      if (code === "no-such-stack") return undefined;
      // A real preview cannot open these secrets either, and the CLI decides what comes of that.
      if (code === "secrets") return this.real.stack(fullName).exportRaw();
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
