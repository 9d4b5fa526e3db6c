// Rehearses with the rewriter's edits to the source, and with more of them for as long as a rehearsal gives evidence.
import { chooseEdits, type EditChoice, NO_CHOICE } from "../../core/advice/choose-edits.js";
import type { Evidence } from "../../core/advice/evidence.js";
import type { Rewritten } from "../../rewrite/rewrite-program.js";
import type { SourceBump } from "../../rewrite/start-job.js";
import { mayNeedEdit, schemaChangeOf } from "./explain.js";
import type { RehearsalTools } from "./rehearsal-tools.js";
import type { Rehearsal } from "./rehearse-stack.js";
import type { SourceRewriter } from "./source-rewriter.js";

export interface EditedRehearsal {
  rewritten: Rewritten;
  rehearsals: Rehearsal[];
}

export interface EditTrials {
  /** Rehearses every stack with the edits that the copies have. */
  rehearseAll(rewritten: Rewritten): Promise<Rehearsal[]>;
  /** Rehearsals of the source as it is, if the run has made those already. */
  unedited?: Rehearsal[];
  /** Whether those would be the same if they were made again with no edits. */
  areUneditedFinal?: boolean;
}

/** Each round can bring changes to light that an error, or another change, had hidden. */
const MAX_ROUNDS = 6;

/** Leaves the copies with the edits of the last round. */
export async function rehearseWithEdits(
  tools: RehearsalTools,
  rewriter: SourceRewriter,
  { rehearseAll, unedited, areUneditedFinal }: EditTrials,
): Promise<EditedRehearsal> {
  const { copies } = tools;
  const bumps = await rewriter.bumps();
  const byEdits = new Map<string, Rehearsal[]>();
  let choices = bumps.map(() => NO_CHOICE);
  if (unedited) choices = await nextChoices(tools, bumps, choices, unedited);

  for (let round = 1; ; round++) {
    const rewritten = await rewriter.rewrite(choices);
    await copies.useEdits(rewritten.edits);
    const key = JSON.stringify([rewritten.edits, rewritten.remaining.length === 0]);
    const known = rewritten.edits.length === 0 && areUneditedFinal ? unedited : byEdits.get(key);
    const rehearsals = known ?? (await rehearseAll(rewritten));
    byEdits.set(key, rehearsals);

    const isClean =
      rewritten.remaining.length === 0 && !rehearsals.some(({ report }) => report.anomalies.some(mayNeedEdit));
    if (isClean && choices.every((choice) => choice === NO_CHOICE)) return { rewritten, rehearsals };
    const next = await nextChoices(tools, bumps, choices, rehearsals);
    const isSettled = next.every((choice, index) => choice === choices[index]);
    // A clean rehearsal can still refute an edit, and each edit can be refuted only once.
    if (isSettled || (round >= MAX_ROUNDS && !isClean)) return { rewritten, rehearsals };
    choices = next;
  }
}

async function nextChoices(
  { plugins }: RehearsalTools,
  bumps: readonly SourceBump[],
  choices: readonly EditChoice[],
  rehearsals: readonly Rehearsal[],
): Promise<EditChoice[]> {
  const next: EditChoice[] = [];
  for (const [index, bump] of bumps.entries()) {
    const last = choices[index] ?? NO_CHOICE;
    const change = await schemaChangeOf(bump, plugins);
    const evidence = rehearsals.flatMap(({ stack, report, observed }): Evidence[] => {
      if (!change || !observed) return [];
      const { made: hops, preview } = observed;
      return [{ change, start: stack.stack.state, hops, preview, anomalies: report.anomalies }];
    });
    next.push(evidence.length > 0 ? chooseEdits(last, evidence) : last);
  }
  return next;
}
