import type { StackReport, Status } from "../report.js";
import { changeAnomalies, type Findings, joined } from "./anomalies.js";
import { differencesIn, type Masking } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { errorAnomaly } from "./error-anomaly.js";
import { allow, allowancesUsed, type Excused, isFromPreview, pendingChangesOf, subtract } from "./excuses.js";
import { idChangesOf, versionChecksOf } from "./hop-findings.js";
import { judgeLosses } from "./judge-losses.js";
import { baselineFor, driftOf, examinePreview, judgeDifferences, noBaseline, unsureExcuses } from "./judge-preview.js";
import { isSpecial } from "./leaves.js";
import { isNeed, type Need, type Observations, type Upgrade } from "./observations.js";
import type { VersionCheck } from "./version-check.js";

/** An upgrade whose hops have all been made. */
export interface Rehearsed extends Upgrade {
  /** `in-place` if the confirming preview is to decide. */
  preview: EngineLog | "in-place";
  acceptDrift: boolean;
}

/** A verdict as reports have it. */
export type Judged = Pick<StackReport, "anomalies" | "pendingChanges" | "allowances" | "notices">;

/** What the confirming preview is held against. It holds secrets, and so is in no report. */
export interface Expectations extends Masking {
  /** One for each provider that moves. */
  checks: readonly VersionCheck[];
  excused: readonly Excused[];
}

export interface Verdict extends Judged {
  status: Extract<Status, "rehearsed" | "blocked" | "inconclusive">;
  reason?: string;
  expectations: Expectations;
}

/** Decides what the upgrade adds to what would have happened anyway, or names the observation that it lacks for that. */
export function judge(rehearsed: Rehearsed, seen: Observations): Need | Verdict {
  const checks = versionChecksOf(rehearsed);
  const previewed = judgePreview(rehearsed, checks, seen);
  if (isNeed(previewed)) return previewed;
  const lost = judgeLosses(rehearsed, seen);
  if (isNeed(lost)) return lost;
  const ids = allow(idChangesOf(rehearsed), rehearsed.bumps);

  const findings = joined(previewed, lost, { anomalies: changeAnomalies(ids.rest, rehearsed), excused: ids.excused });
  const { redact } = rehearsed;
  const verdict = { ...described(findings, rehearsed), expectations: { checks, excused: findings.excused, redact } };
  if (findings.anomalies.length > 0) return { ...verdict, status: "blocked" };
  if (findings.unjudged.length === 0) return { ...verdict, status: "rehearsed" };
  const lacksBaseline = findings.notices.some(({ kind }) => kind === "no-baseline");
  const reason = [
    "There are differences, and nothing to tell whether the upgrade causes them.",
    ...(lacksBaseline ? ["Name a commit whose program runs on the old version with --baseline GIT_REF."] : []),
    `If ${lacksBaseline ? "there is none, and " : ""}you find them harmless, accept them with --allow REASON.`,
  ].join(" ");
  return { ...verdict, status: "inconclusive", reason };
}

function judgePreview(rehearsed: Rehearsed, checks: readonly VersionCheck[], seen: Observations): Need | Findings {
  const { preview } = rehearsed;
  if (preview === "in-place") return expectedInPlace(rehearsed, seen);
  const differences = judgeDifferences(preview, rehearsed, seen);
  return isNeed(differences) ? differences : joined(examinePreview(preview, checks), differences);
}

/** Without a rehearsed preview, all that would excuse a difference must be known before the import. */
function expectedInPlace(rehearsed: Rehearsed, seen: Observations): Need | Findings {
  const baseline = baselineFor(undefined, rehearsed, seen);
  if (isNeed(baseline)) return baseline;
  if (!baseline.value) return joined({ notices: [noBaseline(baseline.missing)] });
  const drift = rehearsed.acceptDrift ? driftOf(rehearsed, seen) : { value: [] };
  if (isNeed(drift)) return drift;
  const drifted = subtract<Excused>(drift.value ?? [], baseline.value).rest;
  return joined({ excused: [...baseline.value, ...drifted], notices: unsureExcuses(baseline.value) });
}

/** Judges the preview of the real stack. Its verdict takes the place of the rehearsal's. */
export function confirmPreview(preview: EngineLog, expectations: Expectations): Judged {
  const { checks, excused } = expectations;
  const bumps = checks.map(({ bump }) => bump);
  const fromHops = excused.filter((each) => !isFromPreview(each));
  if (preview.errors.length > 0)
    return described(joined({ anomalies: [errorAnomaly(preview.errors, { bumps })], excused: fromHops }), expectations);

  const known = subtract(differencesIn(preview), excused.map(unlessArchive));
  const allowed = allow(known.rest, bumps);
  const findings = joined(examinePreview(preview, checks), {
    anomalies: changeAnomalies(allowed.rest, { ...expectations, bumps }),
    excused: [...known.excused, ...allowed.excused, ...fromHops],
  });
  return described(findings, expectations);
}

/** An archive of the project's own folder holds the run's backup by now, so its hash says nothing. */
function unlessArchive(known: Excused): Excused {
  return isSpecial(known.leaf?.after) ? { ...known, excuse: { ...known.excuse, varies: true } } : known;
}

function described({ anomalies, unjudged, excused, notices }: Findings, masking: Masking): Judged {
  const allowances = allowancesUsed(excused, masking);
  return {
    anomalies: [...anomalies, ...unjudged],
    pendingChanges: pendingChangesOf(excused, masking),
    ...(allowances.length > 0 && { allowances }),
    notices: [...notices],
  };
}
