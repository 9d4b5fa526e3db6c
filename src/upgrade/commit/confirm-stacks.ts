// The last step of a commit: a preview of each real stack, judged against its rehearsal.
import type { Judged } from "../../core/gate/judge.js";
import type { Program } from "../../project/program.js";
import { type Changeset, digestOfProgram, type StackChange } from "../../runs/changeset.js";
import type { Journal } from "../../runs/journal.js";
import type { UndoTools } from "../../runs/plan-undo.js";
import { concurrently } from "../../system/concurrently.js";
import type { TaskProgress } from "../../system/event-sender.js";

/** Whether the project now has the very source and lockfile that have passed the type check in the rehearsal. */
export async function hasPassedTypeCheck(program: Program, { typeChecked }: Changeset): Promise<boolean> {
  return typeChecked !== undefined && typeChecked === (await digestOfProgram(program));
}

/** The verdict on each stack, by its name. Once one has an anomaly, no more are started. */
export async function confirmStacks(
  tools: UndoTools,
  journal: Journal,
  stackChanges: readonly StackChange[],
  isTypeChecked: boolean,
): Promise<Map<string, Judged>> {
  const verdicts = await concurrently(stackChanges, tools.concurrency, async (change, _, stop) => {
    const verdict = await confirm(tools, journal, change, isTypeChecked);
    if (!isClean(verdict)) stop();
    return [change.stack.name, verdict] as const;
  });
  return new Map(verdicts);
}

function confirm(
  { backend, program, events }: UndoTools,
  journal: Journal,
  { stack, configText, confirm: judge }: StackChange,
  isTypeChecked: boolean,
): Promise<Judged> {
  const previewAndJudge = async (progress: TaskProgress): Promise<Judged> => {
    if (isTypeChecked) {
      const quick = await judge(
        await backend.preview(stack, program, { configText, progress, skipTypeCheck: true }),
        journal,
      );
      // Without types, the compiler treats a few things differently, such as a package's `const enum`. So only a
      // preview like the user's own can reject the upgrade.
      if (isClean(quick)) return quick;
    }
    return judge(await backend.preview(stack, program, { configText, progress }), journal);
  };
  const label = "Confirm with a preview of the real stack";
  return events.task({ name: "confirm", stack: stack.name, label, succeeded: isClean }, (progress) =>
    journal.step("confirm", stack.name, () => previewAndJudge(progress)),
  );
}

function isClean({ anomalies }: Judged): boolean {
  return anomalies.length === 0;
}
