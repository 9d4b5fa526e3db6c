import { extname, join } from "node:path";
import pLimit from "p-limit";
import { UpgradeError, unlessInterrupted } from "../core/errors.js";
import type { StackConfig } from "../core/state/credentials.js";
import { isSameStack } from "../core/state/stack-references.js";
import type { State } from "../core/state/state.js";
import { configFileOf } from "../project/project.js";
import type { StackStore } from "../pulumi/stack-store.js";
import { exists, readIfPresent, writePrivate } from "../system/files.js";
import type { Session } from "./session.js";

/** Each read is a CLI process that mostly computes. */
const STACKS_READ_AT_ONCE = 4;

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

export async function selectStacks(session: Session): Promise<string[]> {
  const { stacks = [], allStacks, configFile } = session.options;
  if (allStacks && stacks.length > 0) throw new UpgradeError("usage", "Give --stack or --all-stacks, not both.");
  if (stacks.some((name) => !name.trim())) throw new UpgradeError("usage", "A stack's name is empty.");
  const named = [...new Set(stacks)];
  const [twin] = named.filter((name) => named.some((other) => other !== name && isSameStack(name, other)));
  if (twin) throw new UpgradeError("usage", `${twin} may be named twice.`, "Name each stack once, or all in full.");
  const names = named.length > 0 ? named : await listed(session, allStacks);
  if (configFile && names.length > 1) throw new UpgradeError("usage", "--config-file goes with one stack only.");
  return names;
}

async function listed(session: Session, all: boolean | undefined): Promise<string[]> {
  const fromEnvironment = session.processes.env.PULUMI_STACK;
  if (fromEnvironment && !all) return [fromEnvironment];
  const stacks = await session.stacks();
  const names = stacks.filter((stack) => all || stack.current).map((stack) => stack.name);
  if (names.length > 0) return names;
  if (stacks.length === 0)
    throw new UpgradeError("no-such-stack", `The project ${session.project.name} has no stack on this backend.`);
  throw new UpgradeError(
    "no-such-stack",
    "No stack is selected.",
    `Name one with --stack: ${stacks.map(({ name }) => name).join(", ")}.`,
  );
}

export function forEachStack<T>(
  session: Session,
  names: readonly string[],
  read: (name: string) => Promise<T>,
): Promise<T[]> {
  const limit = pLimit(STACKS_READ_AT_ONCE);
  return session.all(names.map((name) => limit(read, name)));
}

export async function inspectStack(session: Session, name: string): Promise<InspectedStack> {
  const store = session.store(name);
  const configFile = await locateConfig(session, name);
  const configText = await readIfPresent(configFile);
  const reading = session.background(
    scratchConfig(session, configFile, configText).then((copy) => store.readConfig(copy)),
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

/** The CLI writes to the config file that it is given, so it is only ever given a copy. */
export async function scratchConfig(session: Session, configFile: string, text: string | undefined): Promise<string> {
  const copy = join(await session.scratch.newFolder("config"), `Pulumi.stack${extname(configFile)}`);
  await writePrivate(copy, text ?? "{}\n");
  return copy;
}

export function requireNoPendingOperations({ name, state }: InspectedStack): void {
  const [first, ...more] = state.deployment?.pending_operations ?? [];
  if (!first) return;
  throw new UpgradeError(
    "unsafe-start",
    `${name} has ${more.length + 1} pending operation(s), which an import would erase: ${first.type} ${first.resource.urn}.`,
    "If an update is running, wait for it. Otherwise settle them with `pulumi refresh`.",
  );
}

/** The project's stacks apart from `names`. `state` is still encrypted, and absent if it could not be read. */
export async function otherStacks(
  session: Session,
  names: readonly string[],
): Promise<{ name: string; state?: State }[]> {
  const stacks = await session.stacks();
  const others = stacks.map(({ name }) => name).filter((name) => !names.some((own) => isSameStack(own, name)));
  return forEachStack(session, others, async (name) => {
    const state = await session
      .store(name)
      .exportEncrypted()
      .catch(unlessInterrupted(() => undefined));
    return { name, state };
  });
}
