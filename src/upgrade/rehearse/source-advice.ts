// What a report says of the source: with `--rewrite` the sites that remain, and without it every edit that is needed.
import { describeSite } from "../../core/advice/advise.js";
import { messageOf, unlessInterrupted } from "../../core/errors.js";
import type { Anomaly, Notice, SourceSite } from "../../core/report.js";
import type { ListedSite } from "../../core/rewrite/messages.js";
import { counted } from "../../core/text.js";
import { isTypeChecked } from "../../project/source-files.js";
import { mayNeedEdit } from "./explain.js";
import type { RehearsalTools } from "./rehearsal-tools.js";
import type { Rehearsal } from "./rehearse-stack.js";
import { type EditedRehearsal, type EditTrials, rehearseWithEdits } from "./rewrite-source.js";
import { type SourceRewriter, sitesIn } from "./source-rewriter.js";

export interface SourceAdvice {
  rehearsals: Rehearsal[];
  sites: ListedSite[];
  notices: Notice[];
}

/** No rehearsal can vouch for a site that was not rewritten, since the SDK may drop an old name in silence. */
export function blockedBySites(rehearsal: Rehearsal, remaining: readonly SourceSite[]): Rehearsal {
  if (remaining.length === 0 || rehearsal.error) return rehearsal;
  const { report } = rehearsal;
  const sites = remaining.map(
    ({ file, line, reason, advice }): Anomaly => ({
      kind: "source-edit",
      cause: "program",
      paths: [],
      message: `${file}:${line}: ${reason}`,
      hint: advice,
    }),
  );
  const anomalies = [...sites, ...report.anomalies.filter((anomaly) => !isProgramError(anomaly))];
  return { ...rehearsal, change: undefined, report: { ...report, status: "blocked", reason: undefined, anomalies } };
}

/**
 * For a run without `--rewrite` that did not pass. It does in its copies what the flag would do, so that it lists the same
 * edits, knows whether they are enough, and shows the changes that a compile error has hidden.
 */
export async function adviseOnSource(
  tools: RehearsalTools,
  rewriter: SourceRewriter,
  unedited: Rehearsal[],
  rehearseAll: EditTrials["rehearseAll"],
): Promise<SourceAdvice> {
  const program = tools.copies.original;
  const anomalies = unedited.flatMap(({ report }) => report.anomalies);
  if (program.inline || !anomalies.some(mayNeedEdit)) return { rehearsals: unedited, sites: [], notices: [] };

  const areUneditedFinal = !anomalies.some(isProgramError) || !(await isTypeChecked(program.project));
  return rehearseWithEdits(tools, rewriter, { rehearseAll, unedited, areUneditedFinal }).then(
    (trial) => adviceFrom(trial, unedited),
    unlessInterrupted((error) => {
      const notices = anomalies.some(isProgramError) ? [uncheckedSource(error)] : [];
      return { rehearsals: unedited, sites: [], notices };
    }),
  );
}

export function siteNotice(site: SourceSite): Notice {
  return { kind: "source-edit", message: describeSite(site) };
}

export function uncheckedSource(error: unknown): Notice {
  return { kind: "not-checked", message: `Not checked: what the program must change. ${messageOf(error)}` };
}

function adviceFrom(trial: EditedRehearsal, unedited: readonly Rehearsal[]): SourceAdvice {
  const sites = sitesIn(trial.rewritten);
  const rehearsals = unedited.map((rehearsal, index) => {
    const { report, observed } = rehearsal;
    if (!report.anomalies.some(mayNeedEdit)) return rehearsal;
    const notices = [...report.notices, ...sites.map(siteNotice)];
    const edited = trial.rehearsals[index];
    const hidden = report.anomalies.some(isProgramError) ? anomaliesBehindError(edited, rehearsal) : [];
    if (hidden.length === 0) return { ...rehearsal, report: { ...report, notices } };
    return {
      ...rehearsal,
      report: { ...report, notices, anomalies: [...report.anomalies, ...hidden] },
      observed: observed && { ...observed, preview: edited?.observed?.preview },
    };
  });
  return { rehearsals, sites, notices: offerRewrite(trial) };
}

/** No allowance is suggested for these, since the program that would bring them is yet to be written. */
function anomaliesBehindError(edited: Rehearsal | undefined, unedited: Rehearsal): Anomaly[] {
  const isKnown = ({ kind, urn }: Anomaly): boolean =>
    unedited.report.anomalies.some((known) => known.kind === kind && known.urn === urn);
  const others = (edited?.report.anomalies ?? []).filter((anomaly) => !isProgramError(anomaly) && !isKnown(anomaly));
  return others.map(({ allowance, ...anomaly }) => ({
    ...anomaly,
    message: `${anomaly.message}\nThis shows once the program runs on the target.`,
  }));
}

function offerRewrite({ rewritten: { made, remaining, edits }, rehearsals }: EditedRehearsal): Notice[] {
  if (edits.length === 0) return [];
  const isEnough = remaining.length === 0 && rehearsals.every(({ change }) => change);
  const outcome = isEnough ? "A rehearsal with them was clean." : "They are not enough by themselves.";
  return [
    { kind: "rewrite", message: `With --rewrite, the run makes ${counted(made.length, "edit")} for you. ${outcome}` },
  ];
}

function isProgramError({ kind, cause }: Anomaly): boolean {
  return kind === "error" && cause === "program";
}
