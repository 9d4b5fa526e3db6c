import { confirmPreview } from "../../core/gate/confirm.js";
import type { Expectations } from "../../core/gate/judge.js";
import type { Answer, Question } from "../../core/gate/observations.js";
import type { Target } from "../../core/report.js";
import type { StackChange } from "../../runs/changeset.js";
import type { Rehearsing } from "./hop.js";
import { maskedForTargets } from "./mask-findings.js";
import { decide, Observer } from "./observer.js";
import type { RehearsalTools } from "./rehearsal-tools.js";
import { ScratchStack } from "./scratch-stack.js";

/** Judges the preview of the real stack. The rehearsal's stack and copies are gone by then, so a question needs new ones. */
export function confirmation(
  expectations: Expectations,
  rehearsing: Rehearsing,
  tools: RehearsalTools,
  targets: readonly Target[],
): StackChange["confirm"] {
  const copies = tools.copies.anew();
  const place = { stack: rehearsing.stack, copy: copies.original };
  return async (preview, run) => {
    const answer = (question: Question): Promise<Answer> =>
      ScratchStack.use(tools.backend, tools.scratch, place, (scratch) =>
        new Observer({ ...rehearsing, scratch }, { ...tools, copies }, { targets, run }).answer(question),
      );
    const judged = await decide(confirmPreview(preview, expectations), answer);
    return maskedForTargets(judged, rehearsing, tools.plugins);
  };
}
