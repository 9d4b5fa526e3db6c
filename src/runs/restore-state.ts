import { isDeepStrictEqual } from "node:util";
import { isDiskFull, toFailure, UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { fingerprint } from "../core/state/compare-states.js";
import type { State } from "../core/state/state.js";
import type { Backend } from "../pulumi/backend.js";
import type { CommandLines } from "../system/command-lines.js";
import { CommandError } from "../system/processes.js";
import { importOver, readBack } from "./import-state.js";
import type { Journal } from "./journal.js";
import type { StackRecord } from "./record.js";
import { configFileIn, readBackup } from "./run-store.js";

export const GO_FORWARD = "go forward to a fixed release, or step back within the major with --allow-downgrade.";

/** A stack that the run may have written or left locked, as it is now. */
export interface CheckedStack {
  name: string;
  raw: string;
  /** The text to import, unless the stack is as it began. */
  backup?: string;
}

/** It only reads, and refuses if any stack holds a state that is neither the backup nor the run's own. */
export async function checkStacks(backend: Backend, journal: Journal): Promise<CheckedStack[]> {
  const checked: CheckedStack[] = [];
  for (const stack of journal.record.stacks.filter(({ written, mayBeLocked }) => written || mayBeLocked)) {
    const found = await checkStack(backend, journal, stack);
    if (found) checked.push(found);
  }
  return checked;
}

async function checkStack(backend: Backend, journal: Journal, stack: StackRecord): Promise<CheckedStack | undefined> {
  const { id, outcome, salt } = journal.record;
  const { name } = stack;
  const store = backend.stack(name);
  const raw = await store.exportRaw();
  const state = await store.exportDecrypted();
  const now = fingerprint(state, salt);
  if (now === stack.before) return { name, raw };
  // It was restored, and whoever has written it since met no lock.
  if (!stack.written) return undefined;

  const refusal = async (message: string, way: string): Promise<UpgradeError> =>
    new UpgradeError("rollback-refused", message, outcome === "unfinished" ? await abandon(journal, stack) : way);
  if (now !== (stack.after ?? stack.intended)) {
    throw await refusal(
      `${name} has been written since run ${id}. The old state would lose that, and could orphan resources.`,
      `Roll later upgrades back first, if there are any. Otherwise ${GO_FORWARD}`,
    );
  }
  const backup = (await readBackup(journal, stack.backup, stack.digest)).toString();
  if (!hasKeyOf(state, backup)) {
    throw await refusal(
      `The secrets provider of ${name} has changed since run ${id}. The old state would bring back the old key.`,
      `Instead, ${GO_FORWARD}`,
    );
  }
  return { name, raw, backup };
}

async function abandon({ record, runs: { commands, project } }: Journal, stack: StackRecord): Promise<string> {
  const configFile = await configFileIn(project, record, stack);
  const preview = commands.with({ configFile }).pulumi(["preview"], stack.name);
  return `Check it with \`${preview}\`, and then close the run with \`${commands.rollback("--abandon", "--yes", record.id)}\`.`;
}

function hasKeyOf(state: State, backup: string): boolean {
  const key = keyOf(JSON.parse(backup));
  return !key || isDeepStrictEqual(keyOf(state), key);
}

/** Pulumi Cloud's own provider names the stack and holds no key, and an import may rewrite it. */
function keyOf({ deployment }: State): unknown {
  const provider = deployment?.secrets_providers;
  return provider?.type === "service" ? provider.type : provider;
}

export async function restoreStack(
  backend: Backend,
  journal: Journal,
  { name, raw, backup }: CheckedStack,
): Promise<Notice[]> {
  const { before, importing } = journal.stack(name);
  const target = { store: backend.stack(name), journal, name };
  // The next import would hide whose write an unchecked one has replaced.
  const earlier = importing ? (await readBack(target)).notices : [];
  let locks: Notice[] = [];
  const notices = await journal.step("restore-state", name, async (): Promise<Notice[]> => {
    const restoring = importOver(target, { raw, state: backup ?? raw, expected: before });
    // An import that was cut off may have left its lock, and only another import notices one.
    const found = await (backup === undefined ? restoring.catch((error: unknown) => ({ error })) : restoring);
    if ("error" in found) {
      locks = lockNotices(journal.runs.commands, name, found.error);
      return locks;
    }
    if (found.fingerprint === before && hasKeyOf(found.state, backup ?? raw)) return found.notices;
    throw new UpgradeError("command-failed", `After the import, ${name} does not match its backup.`);
  });
  journal.apply({ name: "state-restored", stack: name, mayBeLocked: locks.length > 0 });
  return [...earlier, ...notices];
}

function lockNotices(commands: CommandLines, name: string, error: unknown): Notice[] {
  const { code, message, hint = "" } = toFailure(error);
  const notice = (text: string): Notice[] => [{ kind: "recovery", message: `${name} is as it began, but ${text}` }];
  if (code === "locked") return notice(`${message}\n${hint}`);
  if (!isDiskFull({ message }) && !(error instanceof CommandError && error.wasKilled)) return [];
  const cancel = commands.pulumi(["cancel"], name);
  return notice(
    `an import that was cut off may have left its lock. If nobody else is using the stack, run \`${cancel}\`.`,
  );
}
