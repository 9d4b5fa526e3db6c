import { isDeepStrictEqual } from "node:util";
import { UpgradeError } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import { fingerprint } from "../../core/state/fingerprint.js";
import type { State } from "../../core/state/state.js";
import type { StackStore } from "../../pulumi/stack-store.js";
import type { Session } from "../session.js";
import type { Journal } from "./journal.js";
import type { StackRecord } from "./record.js";
import { readBackup } from "./store.js";

const ABANDON = "Check it with `pulumi preview`, and then close the run with `upgrade-stack rollback --abandon`.";
const GO_FORWARD = "go forward to a fixed release, or step back within the major with --allow-downgrade.";

/** A stack that the run may have written, as it is now. */
export interface Surveyed {
  stack: StackRecord;
  raw: string;
  /** The text to import, unless the stack is as it began. */
  backup?: string;
}

/** Refuses, before anything is changed, if any stack holds a state that is neither the backup nor the run's own. */
export async function surveyStacks(session: Session, journal: Journal): Promise<Surveyed[]> {
  const surveyed: Surveyed[] = [];
  for (const stack of journal.record.stacks.filter(({ written }) => written))
    surveyed.push(await surveyStack(session, journal, stack));
  return surveyed;
}

async function surveyStack(session: Session, journal: Journal, stack: StackRecord): Promise<Surveyed> {
  const { id, salt, outcome } = journal.record;
  const store = session.store(stack.name);
  const raw = await store.exportRaw();
  const state = await store.exportDecrypted();
  const now = fingerprint(state, salt);
  if (now === stack.before) return { stack, raw };

  const refusal = (message: string, way: string): UpgradeError =>
    new UpgradeError("rollback-refused", message, outcome === "unfinished" ? ABANDON : way);
  if (now !== stack.intended) {
    throw refusal(
      `${stack.name} has been written since run ${id}. The old state would lose that, and could orphan resources.`,
      `Roll later upgrades back first, if there are any. Otherwise ${GO_FORWARD}`,
    );
  }
  const backup = (await readBackup(journal, stack.backup, stack.digest)).toString();
  const oldKey = keyOf(JSON.parse(backup));
  if (oldKey && !isDeepStrictEqual(keyOf(state), oldKey)) {
    throw refusal(
      `The secrets provider of ${stack.name} has changed since run ${id}. The old state would bring back the old key.`,
      `Instead, ${GO_FORWARD}`,
    );
  }
  return { stack, raw, backup };
}

/** Pulumi Cloud's own provider names the stack and holds no key, and an import may rewrite it. */
function keyOf({ deployment }: State): unknown {
  const provider = deployment?.secrets_providers;
  return provider?.type === "service" ? provider.type : provider;
}

/** The import has no compare-and-swap, so this is the nearest that one can get. */
export function unchangedSince(store: StackStore, raw: string): () => Promise<void> {
  return async () => {
    if ((await store.exportRaw()) === raw) return;
    throw new UpgradeError(
      "concurrent-write",
      `Someone else has written ${store.name} meanwhile. Their write is intact.`,
      "Run the command again.",
    );
  };
}

/** True for the errors with which an import is known to have written nothing, because the stack is someone else's. */
export function isYielded(error: unknown): boolean {
  return error instanceof UpgradeError && (error.code === "locked" || error.code === "concurrent-write");
}

export async function restoreStack(session: Session, journal: Journal, surveyed: Surveyed): Promise<Notice[]> {
  const { stack, raw, backup } = surveyed;
  const store = session.store(stack.name);
  const notices = await journal.step("restore-state", stack.name, async () => {
    if (backup === undefined) return nameAnyLock(store, raw);
    await store.import(backup, unchangedSince(store, raw));
    if (fingerprint(await store.exportDecrypted(), journal.record.salt) === stack.before) return [];
    throw new UpgradeError("command-failed", `After the import, ${stack.name} does not match its backup.`);
  });
  stack.written = false;
  journal.trySave();
  return notices;
}

/** An import that was cut off may have left its lock, and only another import notices one. */
async function nameAnyLock(store: StackStore, raw: string): Promise<Notice[]> {
  try {
    await store.import(raw, unchangedSince(store, raw));
  } catch (error) {
    if (error instanceof UpgradeError && error.code === "locked")
      return [{ kind: "recovery", message: `${store.name} is as it began, but ${error.message}\n${error.hint}` }];
  }
  return [];
}
