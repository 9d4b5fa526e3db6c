import { extname, join } from "node:path";
import type { Session } from "../actions/open-project.js";
import { UpgradeError } from "../core/errors.js";
import { withOriginalPaths } from "../core/gate/copy-paths.js";
import type { EngineLog } from "../core/gate/engine-log.js";
import type { StackConfig } from "../core/state/credentials.js";
import { containsSecret } from "../core/state/secrets.js";
import { type State, stackOutputsOf } from "../core/state/state.js";
import type { Program } from "../project/program.js";
import { configFileOf } from "../project/project.js";
import { exists, readIfPresent, writePrivate } from "../system/files.js";
import type { Scratch } from "../system/scratch-folder.js";
import { Engine } from "./engine.js";
import type { StackStore } from "./stack-store.js";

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

export async function inspectStack(session: Session, name: string, config?: string): Promise<ExportedStack> {
  const store = session.store(name);
  const configFile = config ?? (await locateConfig(session, name));
  const configText = await readIfPresent(configFile);
  const reading = session.background(
    copyOfConfig(session, configFile, configText).then((copy) => store.readConfig(copy)),
  );
  // In this order, so that a write in between shows when the bytes are checked before the import.
  const raw = await store.exportRaw();
  const state = await store.exportDecrypted();
  return { name, store, raw, state, configFile, configText, config: await reading };
}

async function locateConfig(session: Session, stack: string): Promise<string> {
  const { configFile } = session.options;
  if (!configFile) return configFileOf(session.project, stack);
  if (await exists(session.resolve(configFile))) return session.resolve(configFile);
  throw new UpgradeError("bad-input", `${configFile}: no such file`);
}

export function requireNoPendingOperations({ name, state }: ExportedStack): void {
  const [first, ...more] = state.deployment?.pending_operations ?? [];
  if (!first) return;
  throw new UpgradeError(
    "unsafe-start",
    `${name} has ${more.length + 1} pending operation(s), which an import would erase: ${first.type} ${first.resource.urn}.`,
    `If an update is running, wait for it. Otherwise settle them with \`pulumi refresh --stack ${name}\`.`,
  );
}

/** The CLI writes to the config file that it is given, so it is only ever given a copy. */
export async function copyOfConfig(session: Session, configFile: string, text: string | undefined): Promise<string> {
  const copy = join(await session.scratch.newFolder("config"), `Pulumi.stack${extname(configFile)}`);
  await writePrivate(copy, text ?? "{}\n");
  return copy;
}

export async function newUpdatePlanFile(scratch: Scratch): Promise<string> {
  return join(await scratch.newFolder("plan"), "plan.json");
}

/** Previews the project, or a copy of it, against the real backend. */
export async function previewRealStack(
  session: Session,
  stack: ExportedStack,
  { project, checkout, inline }: Program,
  configText: string | undefined,
): Promise<EngineLog> {
  const configFile = await copyOfConfig(session, stack.configFile, configText);
  const updatePlanFile = containsSecret(stackOutputsOf(stack.state))
    ? await newUpdatePlanFile(session.scratch)
    : undefined;
  const engine = new Engine(session.pulumi, { place: { cwd: project.folder }, name: stack.name, configFile });
  const { log } = await engine.preview({ program: inline, updatePlanFile });
  return checkout.copyRoot ? withOriginalPaths(log, checkout.copyRoot) : log;
}
