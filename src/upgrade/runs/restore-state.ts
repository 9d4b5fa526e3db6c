import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import { fingerprint } from "../../core/state/fingerprint.js";
import type { StackStore } from "../../pulumi/stack-store.js";
import type { Session } from "../session.js";
import type { Journal } from "./journal.js";
import type { StackRecord } from "./record.js";

/** A stack that the run may have written, as it is now. */
export interface Surveyed {
  stack: StackRecord;
  raw: string;
  isRestored: boolean;
}

/** Refuses, before anything is changed, if any stack holds a state that is neither the backup nor the run's own. */
export async function surveyStacks(session: Session, { record }: Journal): Promise<Surveyed[]> {
  const surveyed: Surveyed[] = [];
  for (const stack of record.stacks.filter(({ written }) => written)) {
    const store = session.store(stack.name);
    const raw = await store.exportRaw();
    const now = fingerprint(await store.exportDecrypted(), record.salt);
    if (now !== stack.before && now !== stack.intended) {
      const way =
        record.outcome === "unfinished"
          ? "Check it with `pulumi preview`, and then close the run with `upgrade-stack rollback --abandon`."
          : "Roll later upgrades back first, if there are any. Otherwise go forward to a fixed release, or step back within the major with --allow-downgrade.";
      throw new UpgradeError(
        "rollback-refused",
        `${stack.name} has been written since run ${record.id}. The old state would lose that, and could orphan resources.`,
        way,
      );
    }
    surveyed.push({ stack, raw, isRestored: now === stack.before });
  }
  return surveyed;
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

/** `wasCutOff`: an import of this stack was killed, and may have left its lock. */
export async function restoreStack(
  session: Session,
  journal: Journal,
  { stack, raw, isRestored }: Surveyed,
  wasCutOff: boolean,
): Promise<Notice[]> {
  const store = session.store(stack.name);
  const notices: Notice[] = [];
  await journal.step("restore-state", stack.name, async () => {
    // Only an import notices a lock.
    if (isRestored && !wasCutOff) return;
    try {
      await store.import(await readFile(join(journal.directory, stack.backup), "utf8"), unchangedSince(store, raw));
    } catch (error) {
      if (!isRestored || !(error instanceof UpgradeError && error.code === "locked")) throw error;
      notices.push({ kind: "recovery", message: `${stack.name} is as it began, but ${error.message}\n${error.hint}` });
    }
    if (fingerprint(await store.exportDecrypted(), journal.record.salt) !== stack.before) {
      throw new UpgradeError("command-failed", `After the import, ${stack.name} does not match its backup.`);
    }
  });
  stack.written = false;
  return notices;
}
