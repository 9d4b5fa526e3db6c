import { isDeepStrictEqual } from "node:util";
import { isDiskFull, toFailure, UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import type { State } from "../core/state/state.js";
import type { Backend } from "../pulumi/backend.js";
import type { CommandLines } from "../system/command-lines.js";
import { CommandError } from "../system/processes.js";
import { importOver, readBack } from "./import-state.js";
import type { Journal } from "./journal.js";
import type { StackRecord } from "./record.js";
import { configFileIn, readBackup } from "./run-store.js";

const GO_FORWARD = "go forward to a fixed release, or step back within the major with --allow-downgrade.";

/** A stack that the run may have written, as it is now. */
export interface CheckedStack {
  stack: StackRecord;
  raw: string;
  /** The text to import, unless the stack is as it began. */
  backup?: string;
  notices: Notice[];
}

/** Refuses, before anything is changed, if any stack holds a state that is neither the backup nor the run's own. */
export async function checkStacks(backend: Backend, journal: Journal): Promise<CheckedStack[]> {
  const checked: CheckedStack[] = [];
  for (const stack of journal.record.stacks.filter(({ written }) => written))
    checked.push(await checkStack(backend, journal, stack));
  return checked;
}

async function checkStack(backend: Backend, journal: Journal, stack: StackRecord): Promise<CheckedStack> {
  const { id, outcome } = journal.record;
  const store = backend.stack(stack.name);
  const raw = await store.exportRaw();
  const { state, fingerprint: now, notices } = await readBack({ store, journal, stack });
  if (now === stack.before) return { stack, raw, notices };

  const refusal = async (message: string, way: string): Promise<UpgradeError> =>
    new UpgradeError("rollback-refused", message, outcome === "unfinished" ? await abandon(journal, stack) : way);
  if (now !== (stack.after ?? stack.intended)) {
    throw await refusal(
      `${stack.name} has been written since run ${id}. The old state would lose that, and could orphan resources.`,
      `Roll later upgrades back first, if there are any. Otherwise ${GO_FORWARD}`,
    );
  }
  const backup = (await readBackup(journal, stack.backup, stack.digest)).toString();
  if (!hasKeyOf(state, backup)) {
    throw await refusal(
      `The secrets provider of ${stack.name} has changed since run ${id}. The old state would bring back the old key.`,
      `Instead, ${GO_FORWARD}`,
    );
  }
  return { stack, raw, backup, notices };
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

export async function restoreStack(backend: Backend, journal: Journal, checked: CheckedStack): Promise<Notice[]> {
  const { stack, raw, backup } = checked;
  const target = { store: backend.stack(stack.name), journal, stack };
  let locks: Notice[] = [];
  const notices = await journal.step("restore-state", stack.name, async (): Promise<Notice[]> => {
    const importing = importOver(target, { raw, state: backup ?? raw, expected: stack.before });
    // An import that was cut off may have left its lock, and only another import notices one.
    const found = await (backup === undefined ? importing.catch((error: unknown) => ({ error })) : importing);
    if ("error" in found) {
      locks = lockNotices(journal.runs.commands, stack.name, found.error);
      return locks;
    }
    if (found.fingerprint === stack.before && hasKeyOf(found.state, backup ?? raw)) return found.notices;
    throw new UpgradeError("command-failed", `After the import, ${stack.name} does not match its backup.`);
  });
  // The user is told of a lock only once the whole rollback has finished.
  stack.written = locks.length > 0;
  journal.trySave();
  return [...checked.notices, ...notices];
}

function lockNotices(commands: CommandLines, name: string, error: unknown): Notice[] {
  const { code, message, hint = "" } = toFailure(error);
  const notice = (text: string): Notice[] => [{ kind: "recovery", message: `${name} is as it began, but ${text}` }];
  if (code === "locked") return notice(`${message}\n${commands.complete(hint)}`);
  if (!isDiskFull({ message }) && !(error instanceof CommandError && error.wasKilled)) return [];
  const cancel = commands.pulumi(["cancel"], name);
  return notice(
    `an import that was cut off may have left its lock. If nobody else is using the stack, run \`${cancel}\`.`,
  );
}
