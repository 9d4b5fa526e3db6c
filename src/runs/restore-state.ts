import { isDeepStrictEqual } from "node:util";
import { isDiskFull, toFailure, UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { fingerprint } from "../core/state/compare-states.js";
import type { State } from "../core/state/state.js";
import type { Backend } from "../pulumi/backend.js";
import type { CommandLines } from "../system/command-lines.js";
import { concurrently } from "../system/concurrently.js";
import { CommandError } from "../system/processes.js";
import { importOver, type ReadBack, type RunStack, readBack } from "./import-state.js";
import type { Journal } from "./journal.js";
import type { StackRecord } from "./record.js";
import { configFileIn, readBackup } from "./run-store.js";

/** What is left to do once a run's backup can no longer be restored. */
export function insteadOfUndo({ record, commands }: Journal): string {
  const names = record.stacks.map(({ name }) => name);
  const earlier = record.targets.flatMap(({ provider }) => {
    const to = record.stacks.map(({ from }) => from[provider]).find(Boolean);
    return to ? [{ provider, to }] : [];
  });
  const wayBack = commands.upgrade(names, earlier, "--allow-downgrade");
  return `go forward to a fixed release, or take the stack back as it is now, with \`${wayBack}\`.`;
}

/** A stack that the run may have written or left locked, as it is now. */
export interface CheckedStack {
  name: string;
  raw: string;
  /** The text to import, unless the stack is as it began. */
  backup?: string;
}

/** Reads the stacks to restore, and refuses if any holds a state that is neither the backup nor the run's own. */
export async function checkStacks(backend: Backend, journal: Journal, concurrency: number): Promise<CheckedStack[]> {
  const touched = journal.record.stacks.filter(({ written, mayBeLocked }) => written || mayBeLocked);
  const checked = await concurrently(touched, concurrency, (stack) => checkStack(backend, journal, stack));
  return checked.filter((stack) => stack !== undefined);
}

async function checkStack(backend: Backend, journal: Journal, stack: StackRecord): Promise<CheckedStack | undefined> {
  const { id, outcome, salt } = journal.record;
  const { name } = stack;
  const store = backend.stack(name);
  const raw = await store.exportRaw();
  const state = await store.exportDecrypted();
  const current = fingerprint(state, salt);
  if (current === stack.before) return { name, raw };
  // An earlier undo restored this stack, and someone has written it since, which proves that no lock was left.
  if (!stack.written) return undefined;

  const refusal = async (message: string, hintIfFinished: string): Promise<UpgradeError> => {
    const hint = outcome === "unfinished" ? await abandonHint(journal, stack) : hintIfFinished;
    return new UpgradeError("rollback-refused", message, hint);
  };
  if (current !== (stack.after ?? stack.intended)) {
    throw await refusal(
      `${name} has been written since run ${id}. The old state would lose that, and could orphan resources.`,
      `Roll later upgrades back first, if there are any. Otherwise ${insteadOfUndo(journal)}`,
    );
  }
  const backup = (await readBackup(journal, stack.backup, stack.digest)).toString();
  if (!hasSameKey(state, backup)) {
    throw await refusal(
      `The secrets provider of ${name} has changed since run ${id}. The old state would bring back the old key.`,
      `Instead, ${insteadOfUndo(journal)}`,
    );
  }
  return { name, raw, backup };
}

async function abandonHint({ record, commands, project }: Journal, stack: StackRecord): Promise<string> {
  const configFile = await configFileIn(project, record, stack);
  const preview = commands.with({ configFile }).pulumi(["preview"], stack.name);
  return `Check it with \`${preview}\`, and then close the run with \`${commands.rollback("--abandon", "--yes", record.id)}\`.`;
}

function hasSameKey(state: State, backup: string): boolean {
  const key = keyOf(JSON.parse(backup));
  return !key || isDeepStrictEqual(keyOf(state), key);
}

/**
 * Identifies a state's key. Pulumi Cloud's secrets provider holds none and an import may rewrite it, so only its type
 * counts.
 */
function keyOf({ deployment }: State): unknown {
  const provider = deployment?.secrets_providers;
  return provider?.type === "service" ? provider.type : provider;
}

export async function restoreStack(backend: Backend, journal: Journal, stack: CheckedStack): Promise<Notice[]> {
  const { name } = stack;
  const target = { backend, store: backend.stack(name), journal, name };
  // An import that was cut off is checked first, because the next import would hide any write that it has replaced.
  const earlierNotices = journal.stack(name).importing ? (await readBack(target)).notices : [];
  const { notices, mayBeLocked } = await journal.step("restore-state", name, () => importBackup(target, stack));
  journal.apply({ name: "state-restored", stack: name, mayBeLocked });
  return [...earlierNotices, ...notices];
}

/**
 * A stack that is already as it began gets its own state imported again. An import that was cut off may have left its
 * lock, and only another import notices that.
 */
async function importBackup(
  target: RunStack,
  { name, raw, backup }: CheckedStack,
): Promise<{ notices: Notice[]; mayBeLocked: boolean }> {
  const { journal } = target;
  const { before } = journal.stack(name);
  const state = backup ?? raw;
  let imported: ReadBack;
  try {
    imported = await importOver(target, { raw, state, expected: before });
  } catch (error) {
    if (backup !== undefined) throw error;
    const lock = describeLock(journal.commands, name, error);
    if (!lock) return { notices: [], mayBeLocked: false };
    return { notices: [{ kind: "recovery", message: `${name} is as it began, but ${lock}` }], mayBeLocked: true };
  }
  if (imported.fingerprint !== before || !hasSameKey(imported.state, state)) {
    throw new UpgradeError("command-failed", `After the import, ${name} does not match its backup.`);
  }
  return { notices: imported.notices, mayBeLocked: false };
}

/** `undefined` unless the failed import has met a lock, or may have left one. */
function describeLock(commands: CommandLines, name: string, error: unknown): string | undefined {
  const { code, message, hint = "" } = toFailure(error);
  if (code === "locked") return `${message}\n${hint}`;
  const wasKilled = error instanceof CommandError && error.wasKilled;
  if (!wasKilled && !isDiskFull({ message })) return undefined;
  const cancel = commands.pulumi(["cancel"], name);
  return `an import that was cut off may have left its lock. If nobody else is using the stack, run \`${cancel}\`.`;
}
