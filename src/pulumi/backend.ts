import { extname, join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { unlessInterrupted } from "../core/errors.js";
import { withOriginalPaths } from "../core/gate/copy-paths.js";
import type { EngineLog } from "../core/gate/engine-log.js";
import type { StackConfig } from "../core/state/credentials.js";
import { containsSecret } from "../core/state/secrets.js";
import { meantBy } from "../core/state/stack-references.js";
import { type State, stackOutputsOf } from "../core/state/state.js";
import { readIfPresent, writePrivate } from "../system/files.js";
import type { Environment } from "../system/processes.js";
import type { Scratch } from "../system/scratch-folder.js";
import type { InlineProgram } from "./automation.js";
import type { PulumiCli } from "./cli.js";
import { Engine } from "./engine.js";
import { StackStore } from "./stack-store.js";

/** Each read is a CLI process that mostly computes. */
const STACKS_READ_AT_ONCE = 4;

const stackListing = z.array(z.object({ name: z.string(), current: z.boolean() }));

type StackListing = z.output<typeof stackListing>;

/** A real stack as the run found it. */
export interface ExportedStack {
  name: string;
  store: StackStore;
  /** The export's exact bytes, secrets encrypted. */
  raw: string;
  /** Decrypted, and so never written anywhere. */
  state: State;
  configFile: string;
  /** `undefined` if there is no such file. */
  configText: string | undefined;
  config: StackConfig;
}

/** The project, or a copy of it. */
interface Previewable {
  checkout: { project: { folder: string }; copyRoot?: string };
  inline?: InlineProgram;
}

/** The real backend, as one project sees it. */
export class Backend {
  #listed?: Promise<StackListing>;

  constructor(
    readonly pulumi: PulumiCli,
    readonly project: { name: string; folder: string; backend?: { url?: string | null } | null },
    private readonly scratch: Scratch,
  ) {}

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
    return this.pulumi.processes.all(names.map((name) => limit(read, name)));
  }

  /** The project's stacks apart from `names`. `state` is still encrypted, and absent if it could not be read. */
  async otherStacks(names: readonly string[]): Promise<{ name: string; state?: State }[]> {
    const all = (await this.list()).map(({ name }) => name);
    const own = names.map((name) => meantBy(name, all));
    const others = all.filter((name) => !own.includes(name));
    const unread = unlessInterrupted(() => undefined);
    return this.readEach(others, async (name) => ({
      name,
      state: await this.stack(name).exportEncrypted().catch(unread),
    }));
  }

  async export(name: string, configFile: string): Promise<ExportedStack> {
    const store = this.stack(name);
    const configText = await readIfPresent(configFile);
    const reading = this.pulumi.processes.background(
      copyOfConfig(this.scratch, configFile, configText).then((copy) => store.readConfig(copy)),
    );
    // In this order, so that a write in between shows when the bytes are checked before the import.
    const raw = await store.exportRaw();
    const state = await store.exportDecrypted();
    return { name, store, raw, state, configFile, configText, config: await reading };
  }

  async preview(
    stack: ExportedStack,
    { checkout, inline }: Previewable,
    configText: string | undefined,
  ): Promise<EngineLog> {
    const configFile = await copyOfConfig(this.scratch, stack.configFile, configText);
    const updatePlanFile = containsSecret(stackOutputsOf(stack.state))
      ? await newUpdatePlanFile(this.scratch)
      : undefined;
    const engine = new Engine(this.pulumi, { place: { cwd: checkout.project.folder }, name: stack.name, configFile });
    const { log } = await engine.preview({ program: inline, updatePlanFile });
    return checkout.copyRoot ? withOriginalPaths(log, checkout.copyRoot) : log;
  }
}

/** The CLI writes to the config file that it is given, so it is only ever given a copy. */
export async function copyOfConfig(scratch: Scratch, configFile: string, text: string | undefined): Promise<string> {
  const copy = join(await scratch.newFolder("config"), `Pulumi.stack${extname(configFile)}`);
  await writePrivate(copy, text ?? "{}\n");
  return copy;
}

export async function newUpdatePlanFile(scratch: Scratch): Promise<string> {
  return join(await scratch.newFolder("plan"), "plan.json");
}
