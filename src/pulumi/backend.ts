import type { Session } from "../actions/open-project.js";
import { UpgradeError } from "../core/errors.js";
import type { StackConfig } from "../core/state/credentials.js";
import type { State } from "../core/state/state.js";
import { configFileOf } from "../project/project.js";
import { exists, readIfPresent } from "../system/files.js";
import { copyOfConfig } from "../upgrade/config-copy.js";
import type { StackStore } from "./stack-store.js";

/** A real stack as the run found it. */
export interface InspectedStack {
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

export async function inspectStack(session: Session, name: string, config?: string): Promise<InspectedStack> {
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

export function requireNoPendingOperations({ name, state }: InspectedStack): void {
  const [first, ...more] = state.deployment?.pending_operations ?? [];
  if (!first) return;
  throw new UpgradeError(
    "unsafe-start",
    `${name} has ${more.length + 1} pending operation(s), which an import would erase: ${first.type} ${first.resource.urn}.`,
    `If an update is running, wait for it. Otherwise settle them with \`pulumi refresh --stack ${name}\`.`,
  );
}
