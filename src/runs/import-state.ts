import { join } from "node:path";
import { type Failure, messageOf, UpgradeError, unlessInterrupted } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { fingerprint, isSameExport } from "../core/state/compare-states.js";
import { parseStackName } from "../core/state/stack-references.js";
import type { State } from "../core/state/state.js";
import { firstLine } from "../core/text.js";
import type { Backend } from "../pulumi/backend.js";
import { type Bookmark, bookmarkOf, type OtherWrites, otherWritesSince } from "../pulumi/other-writers.js";
import type { StackStore } from "../pulumi/stack-store.js";
import type { CommandLines } from "../system/command-lines.js";
import { writePrivate } from "../system/files.js";
import type { Journal } from "./journal.js";
import type { StackRecord } from "./record.js";
import type { StoredRun } from "./run-store.js";

/** A real stack, under the name that a run's record has for it. */
export interface RunStack {
  backend: Backend;
  store: StackStore;
  journal: Journal;
  name: string;
}

export interface ReadBack {
  state: State;
  fingerprint: string;
  /** Someone else wrote just before or after the import, so an unexpected state may be theirs. */
  hasOtherWriter: boolean;
  notices: Notice[];
}

/**
 * Imports `state` unless the stack no longer holds `raw`, and reads it back. Pulumi's import has no compare-and-swap,
 * so the backend's history is consulted afterwards for a write that came in between.
 */
export async function importOver(
  target: RunStack,
  { raw, state, expected }: { raw: string; state: State | string; expected: string },
): Promise<ReadBack> {
  const { backend, store, journal, name } = target;
  const wasWritten = journal.stack(name).written;
  let hasStarted = false;
  const callOff = (): void => {
    if (hasStarted) journal.apply({ name: "import-called-off", stack: name, wasWritten });
    hasStarted = false;
  };
  const beforeEachTry = async (): Promise<void> => {
    // Any earlier try met a lock, and so wrote nothing.
    callOff();
    // The bookmark comes before the check, so that any write is caught by one or the other.
    const bookmark = await bookmarkOf(store, backend).catch(unlessInterrupted(() => undefined));
    await requireUnchanged(store, raw);
    journal.apply({ name: "import-started", stack: name, importing: { expected, bookmark } });
    hasStarted = true;
  };
  try {
    await store.import(state, beforeEachTry);
  } catch (error) {
    if (isConflict(error)) callOff();
    throw error;
  }
  return readBack(target);
}

/**
 * Reads the stack's state. If an import has not been checked for other writers yet, as after a kill, it does that too.
 */
export async function readBack(target: RunStack): Promise<ReadBack> {
  const { store, journal, name } = target;
  const read = async (): Promise<Pick<ReadBack, "state" | "fingerprint">> => {
    const state = await store.exportDecrypted();
    return { state, fingerprint: fingerprint(state, journal.record.salt) };
  };
  let found = await read();
  const { importing } = journal.stack(name);
  if (!importing) return { ...found, hasOtherWriter: false, notices: [] };

  const { others, notices } = await findOtherWrites(store, importing.bookmark);
  // The other write may have come after the import and after the read above. It has then lost nothing, which a second
  // read shows.
  if (others?.earlier) found = await read();
  const lost = found.fingerprint === importing.expected ? others?.earlier : undefined;
  const overwritten = lost ? await keepOverwritten(target, lost) : undefined;
  journal.apply({ name: "import-checked", stack: name, overwritten });
  return { ...found, hasOtherWriter: others !== undefined, notices };
}

async function findOtherWrites(
  store: StackStore,
  mark: Bookmark | undefined,
): Promise<{ others?: OtherWrites; notices: Notice[] }> {
  const unchecked = (why: string): { notices: Notice[] } => {
    const message = `Not checked: whether someone else wrote ${store.name} just before the import. ${why}`;
    return { notices: [{ kind: "not-checked", message }] };
  };
  if (!mark) return unchecked("Its history could not be read.");
  return otherWritesSince(store, mark).then(
    (others) => ({ others, notices: [] }),
    unlessInterrupted((error) => unchecked(firstLine(messageOf(error)))),
  );
}

/** Saves the other writer's state at once, because the next import replaces the backend's own copy of it. */
async function keepOverwritten(
  { journal, name }: RunStack,
  { description, state }: NonNullable<OtherWrites["earlier"]>,
): Promise<StackRecord["overwritten"]> {
  if (!state) return { description };
  const { record, directory } = journal;
  const file = `overwritten-${record.journal.length}-${parseStackName(name).stack}.json`;
  await writePrivate(join(directory, file), state);
  return { description, file };
}

async function requireUnchanged(store: StackStore, raw: string): Promise<void> {
  if (isSameExport(await store.exportRaw(), raw)) return;
  throw new UpgradeError(
    "concurrent-write",
    `Someone else has written ${store.name} meanwhile. Their write is intact.`,
    "Run the command again.",
  );
}

/** True if an import is known to have written nothing, because someone else holds the lock or has written the stack. */
export function isConflict(error: unknown): boolean {
  return error instanceof UpgradeError && (error.code === "locked" || error.code === "concurrent-write");
}

/** Says what the run's imports have overwritten, and how to get it back. */
export function overwriteFailure({ directory, record }: StoredRun, commands: CommandLines): Failure | undefined {
  const losses = record.stacks.flatMap(({ name, overwritten }) => (overwritten ? [{ name, ...overwritten }] : []));
  if (losses.length === 0) return undefined;
  const instructions = losses.flatMap(({ name, file }) => {
    if (file) return [`To put their state of ${name} back:`, `  ${commands.importState(name, join(directory, file))}`];
    const history = `.pulumi/history/${record.project}/${parseStackName(name).stack}/`;
    return [
      `Their state of ${name} is the newest checkpoint in the bucket's ${history}. Download it as theirs.json, and run:`,
      `  jq '{version, features, deployment: .checkpoint.latest}' theirs.json | ${commands.pulumi(["stack", "import"], name)}`,
      `On Pulumi Cloud, \`${commands.pulumi(["stack", "history"], name)}\` gives their version, for \`stack export --version\`.`,
    ];
  });
  const lostWrites = losses.map(({ name, description }) => `${description} to ${name}`).join("; ");
  return {
    code: "concurrent-write",
    message: `Someone else wrote between the last check and the import, which has overwritten ${lostWrites}. The state may lack resources that they made.`,
    hint: [...instructions, `Then \`${commands.status()}\` shows whether the program suits that state.`].join("\n"),
  };
}
