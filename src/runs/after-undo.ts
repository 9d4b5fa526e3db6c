// What an undo leaves for the user to do. None of it can fail the undo.

import { isInterruption, messageOf } from "../core/errors.js";
import { differencesIn } from "../core/gate/changes.js";
import { isGenerated, type Notice } from "../core/report.js";
import { parseUrn } from "../core/state/urn.js";
import { firstLine, sha256 } from "../core/text.js";
import { askGit } from "../project/git.js";
import { dependencyOn, type Program } from "../project/program.js";
import type { Backend } from "../pulumi/backend.js";
import type { Events } from "../system/event-sender.js";
import type { Journal } from "./journal.js";
import type { RunRecord, StackRecord } from "./record.js";
import type { CheckedFiles } from "./restore-files.js";
import { configFileIn } from "./run-store.js";

/** The rollback is over by now, and must not seem to hang. */
const TIMEOUT_MS = 120_000;
const MAX_NAMED = 5;

/** A bump that was not the run's own stays, so the next `up` would make the jump that the upgrade was to avoid. */
export async function programLeftAhead(program: Program, record: RunRecord): Promise<Notice[]> {
  // The rollback is done, and stands even if the manifest cannot be read.
  const declared = await program.declaredVersions().catch(() => undefined);
  return record.targets.flatMap(({ provider, to }): Notice[] => {
    const from = record.stacks.map((stack) => stack.from[provider] ?? to).find((version) => version !== to);
    const message = `The program is still on ${provider} ${to}, and the state is back on ${from}. Revert the bump, with any edits that were made for it, or upgrade again, before the next \`pulumi up\`.`;
    return from && declared?.get(provider) === to ? [{ kind: "recovery", message }] : [];
  });
}

/** An undo makes no commit, so a deployment from the repository would still run the new version. */
export async function bumpInHead({ checkout }: Program, { due }: CheckedFiles): Promise<Notice[]> {
  const committed: string[] = [];
  for (const { path, after } of due.map(({ file }) => file).filter(({ path }) => !isGenerated(path))) {
    const text = await askGit(checkout, "cat-file", "--filters", `HEAD:./${path}`).catch(() => undefined);
    if (text !== undefined && sha256(text) === after) committed.push(path);
  }
  const message = `HEAD still has the upgrade's edits to ${committed.join(", ")}. Commit the restored files before anyone deploys from the repository.`;
  return committed.length > 0 ? [{ kind: "recovery", message }] : [];
}

/**
 * A rollback undoes only the run's own edits to the source, and others may have been made for the target, before the run
 * or since. Only a preview on the old SDK can tell. It never rejects, and Ctrl-C stops it.
 */
export function previewRestored(
  backend: Backend,
  program: Program,
  journal: Journal,
  events: Events,
): Promise<Notice[]> {
  return backend.pulumi.processes.cancellable(TIMEOUT_MS, async () => {
    const notices: Notice[] = [];
    for (const stack of journal.record.stacks)
      notices.push(...(await previewOne(backend, program, journal, events, stack)));
    return notices;
  });
}

async function previewOne(
  backend: Backend,
  earlier: Program,
  { record, runs }: Journal,
  events: Events,
  stack: StackRecord,
): Promise<Notice[]> {
  const { name } = stack;
  const configFile = await configFileIn(runs.project, record, stack);
  const command = runs.commands.with({ configFile }).pulumi(["preview"], name);
  const old = Object.entries(stack.from)
    .map((pair) => pair.join(" "))
    .join(" and ");
  const label = "Preview the program on the old version";
  try {
    const program = await earlier.reread();
    if (!(await hasSdks(program, record))) throw new Error("Its packages are not installed.");
    const log = await events.task({ name: "confirm", stack: name, label }, async () => {
      const exported = await backend.export(name, configFile);
      return backend.preview(exported, program, exported.configText);
    });
    const [error] = log.errors;
    const changes = [...new Set(differencesIn(log).map(({ kind, urn }) => `${kind} ${parseUrn(urn).name}`))];
    if (!error && changes.length === 0) return [];
    const named = changes.slice(0, MAX_NAMED);
    const finding = error
      ? `the program fails: ${error.message}`
      : `the next \`up\` would make changes: ${named.join(", ")}${changes.length > MAX_NAMED ? ", …" : ""}.`;
    const advice = `If the program was edited for the new version, revert those edits before the next \`pulumi up\`. Check with \`${command}\`.`;
    return [{ kind: "source-edit", message: `${name} is back on ${old}, where ${finding}\n${advice}` }];
  } catch (error) {
    const why = isInterruption(error) ? "The preview was cut short." : firstLine(messageOf(error));
    const message = `Not checked: whether the program works on ${old}. ${why} Check with \`${command}\`.`;
    return [{ kind: "not-checked", message }];
  }
}

async function hasSdks(program: Program, { targets }: RunRecord): Promise<boolean> {
  if (program.installFolders().length === 0) return true;
  const dependencies = await program.dependencies();
  return targets.some(({ provider }) => dependencyOn(dependencies, provider)?.installed !== undefined);
}
