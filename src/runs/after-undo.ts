// Checks that follow an undo, and tell the user what is left to do. None of them can make the undo fail.

import { isInterruption, messageOf } from "../core/errors.js";
import { differencesIn } from "../core/gate/changes.js";
import type { EngineLog } from "../core/gate/engine-log.js";
import { isGenerated, type Notice } from "../core/report.js";
import { parseUrn } from "../core/state/urn.js";
import { firstLine, sha256 } from "../core/text.js";
import { askGit } from "../project/git.js";
import { dependencyOn, type Program } from "../project/program.js";
import { concurrently } from "../system/concurrently.js";
import type { Journal } from "./journal.js";
import type { UndoTools } from "./plan-undo.js";
import { type RunRecord, type StackRecord, startingVersionsOf } from "./record.js";
import type { CheckedFiles } from "./restore-files.js";
import { configFileIn } from "./run-store.js";

/** The limit for all previews together. The rollback itself is finished by then, and must not seem to hang. */
const TIMEOUT_MS = 120_000;
const MAX_NAMED = 5;

/**
 * Warns if the program is still on the new version, as when a bot bumped the SDK before the run. The next `pulumi up`
 * would then make the direct jump that the upgrade was meant to avoid.
 */
export async function programLeftAhead(program: Program, record: RunRecord): Promise<Notice[]> {
  // The rollback is done, and stands even if the manifest cannot be read.
  const declared = await program.declaredVersions().catch(() => undefined);
  return record.targets.flatMap(({ provider, to }): Notice[] => {
    const from = record.stacks.map((stack) => stack.from[provider] ?? to).find((version) => version !== to);
    if (!from || declared?.get(provider) !== to) return [];
    const message = `The program is still on ${provider} ${to}, and the state is back on ${from}. Revert the bump, with any edits that were made for it, or upgrade again, before the next \`pulumi up\`.`;
    return [{ kind: "recovery", message }];
  });
}

/**
 * Warns if HEAD has the upgrade's edits. An undo makes no commit, so a deployment from git would use the new version.
 */
export async function bumpInHead({ checkout }: Program, { due }: CheckedFiles): Promise<Notice[]> {
  const committed: string[] = [];
  for (const { file } of due) {
    const { path, after } = file;
    if (isGenerated(path)) continue;
    const text = await askGit(checkout, "cat-file", "--filters", `HEAD:./${path}`).catch(() => undefined);
    if (text !== undefined && sha256(text) === after) committed.push(path);
  }
  const message = `HEAD still has the upgrade's edits to ${committed.join(", ")}. Commit the restored files before anyone deploys from the repository.`;
  return committed.length > 0 ? [{ kind: "recovery", message }] : [];
}

/**
 * Previews each restored stack on the old SDK. A rollback undoes only the run's own edits, and the user may have
 * adapted the source to the new version too, which only a preview can reveal. It never rejects, and Ctrl-C stops it.
 */
export function previewRestored(tools: UndoTools, journal: Journal): Promise<Notice[]> {
  const { processes, concurrency } = tools;
  return processes.cancellable(TIMEOUT_MS, async () => {
    const notices = await concurrently(journal.record.stacks, concurrency, (stack) =>
      previewStack(tools, journal, stack),
    );
    return notices.flat();
  });
}

async function previewStack(tools: UndoTools, journal: Journal, stack: StackRecord): Promise<Notice[]> {
  const { program, backend, events } = tools;
  const { record, project, commands } = journal;
  const { name } = stack;
  const configFile = await configFileIn(project, record, stack);
  const command = commands.with({ configFile }).pulumi(["preview"], name);
  const oldVersions = startingVersionsOf(stack).join(" and ");
  const label = "Preview the program on the old version";
  try {
    const restoredProgram = await program.reread();
    if (!(await hasSdks(restoredProgram, record))) throw new Error("Its packages are not installed.");
    const log = await events.task({ name: "confirm", stack: name, label }, async (progress) => {
      const exported = await backend.export(name, configFile);
      return backend.preview(exported, restoredProgram, { configText: exported.configText, progress });
    });
    const [error] = log.errors;
    if (error?.isPolicyViolation) {
      const message = `${name} is back on ${oldVersions}, where a policy refuses it: ${error.message}\nCheck with \`${command}\`.`;
      return [{ kind: "recovery", message }];
    }
    const problem = describeProblem(log);
    if (!problem) return [];
    const advice = `If the program was edited for the new version, revert those edits before the next \`pulumi up\`. Check with \`${command}\`.`;
    return [{ kind: "source-edit", message: `${name} is back on ${oldVersions}, where ${problem}\n${advice}` }];
  } catch (error) {
    const why = isInterruption(error) ? "The preview was cut short." : firstLine(messageOf(error));
    const message = `Not checked: whether the program works on ${oldVersions}. ${why} Check with \`${command}\`.`;
    return [{ kind: "not-checked", message }];
  }
}

/** `undefined` if the preview succeeded and shows no changes. */
function describeProblem(log: EngineLog): string | undefined {
  const [error] = log.errors;
  if (error) return `the program fails: ${error.message}`;
  const changes = [...new Set(differencesIn(log).map(({ kind, urn }) => `${kind} ${parseUrn(urn).name}`))];
  if (changes.length === 0) return undefined;
  const named = changes.slice(0, MAX_NAMED);
  if (changes.length > MAX_NAMED) named.push("…");
  return `the next \`up\` would make changes: ${named.join(", ")}.`;
}

async function hasSdks(program: Program, { targets }: RunRecord): Promise<boolean> {
  if (program.installFolders().length === 0) return true;
  const dependencies = await program.dependencies();
  return targets.some(({ provider }) => dependencyOn(dependencies, provider)?.installed !== undefined);
}
