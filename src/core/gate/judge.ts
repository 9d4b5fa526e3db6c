import { distinctBy } from "../collections.js";
import type { Anomaly, Notice, StackReport, Status } from "../report.js";
import { type Findings, joined, unknownStepAnomaly } from "./anomalies.js";
import { findBaseline, noBaseline, previewOnOldVersion, unlessFailed } from "./baseline.js";
import { type Masking, noticesIn, unknownSteps } from "./changes.js";
import type { Reference } from "./compare-plans.js";
import type { EngineLog } from "./engine-log.js";
import { allowancesUsed, type Excused, pendingChangesOf, subtract } from "./excuses.js";
import { knownFrom } from "./explain-by-baseline.js";
import { hiddenIn } from "./hidden.js";
import { renamesOf, versionChecksOf } from "./hop-findings.js";
import { judgeHidden, leftHidden } from "./judge-hidden.js";
import { driftOf, judgePlan, type Terms, unsureExcuses } from "./judge-plan.js";
import { judgeState, keptInVain } from "./judge-state.js";
import type { Deciding, Upgrade } from "./observations.js";
import { markRefreshOnly } from "./plain-bump.js";
import { plannedAs, withUrns } from "./planned.js";
import { STEADY, type Variation, variationBetween } from "./varying.js";
import { checkVersions, type VersionCheck } from "./version-check.js";

/** An upgrade whose hops have all been made. */
export interface Rehearsed extends Terms {
  /** `in-place` if the confirming preview is to decide. */
  preview: EngineLog | "in-place";
}

/** A verdict as reports have it. */
export type Judged = Pick<StackReport, "anomalies" | "pendingChanges" | "allowances" | "notices">;

/** What the confirming preview is held against. It holds secrets, and so is in no report. */
export interface Expectations {
  upgrade: Upgrade;
  /** One for each provider that moves. */
  checks: readonly VersionCheck[];
  excused: readonly Excused[];
  /** The rehearsal's preview or, if there was none, the baseline. */
  reference?: Reference & { isRehearsal: boolean };
  variation: Variation;
}

export interface Verdict extends Judged {
  status: Extract<Status, "rehearsed" | "blocked" | "inconclusive">;
  reason?: string;
  expectations: Expectations;
}

type Foreseen = Pick<Expectations, "reference" | "variation"> & { findings: Findings };

/**
 * Decides whether the next `up`, `refresh` or `destroy` would do what it would have done on the old version. It holds
 * the whole plan against the whole plan, and the whole state against the whole state.
 */
export function* judge(rehearsed: Rehearsed): Deciding<Verdict> {
  const { preview, ...upgrade } = rehearsed;
  const checks = versionChecksOf(upgrade);
  const { findings: ofPlan, ...foreseen } =
    preview === "in-place" ? yield* foreseeInPlace(upgrade) : yield* judgePreview(preview, checks, upgrade);
  const findings = joined(ofPlan, { anomalies: keptInVain(ofPlan.anomalies, upgrade) }, yield* judgeState(upgrade));

  const expectations = { upgrade, checks, excused: findings.excused, ...foreseen };
  const verdict = { ...described(findings, upgrade), expectations };
  if (findings.anomalies.length > 0) return { ...verdict, status: "blocked" };
  if (findings.unjudged.length === 0) return { ...verdict, status: "rehearsed" };
  return { ...verdict, status: "inconclusive", reason: whyInconclusive(findings) };
}

function* judgePreview(first: EngineLog, checks: readonly VersionCheck[], terms: Terms): Deciding<Foreseen> {
  const { findings: shown, preview, view, variation } = yield* judgePlan(first, {}, terms);
  const anomalies = yield* markRefreshOnly(shown.anomalies, terms, { view });
  const visible = joined(examinePreview(preview, checks), { ...shown, anomalies });
  // Whatever is hidden may be hidden by one of the anomalies.
  const isClean = visible.anomalies.length + visible.unjudged.length === 0;
  const findings = isClean ? joined(visible, yield* judgeHidden(preview, view, terms)) : visible;
  return { findings, reference: { preview, isSameSource: false, isRehearsal: true }, variation };
}

/** Completes the anomalies of a rehearsal that a failure has stopped. */
export function* judgeStop(
  anomalies: readonly Anomaly[],
  upgrade: Upgrade,
  { preview }: { preview?: EngineLog },
): Deciding<Anomaly[]> {
  // A program that fails before its first resource, as one that does not compile, has read nothing of the state.
  const hasReadState = !preview || preview.steps.some(({ provider }) => provider);
  const marked = hasReadState ? yield* markRefreshOnly(anomalies, upgrade, { hasRefreshFailed: !preview }) : anomalies;
  return [...marked, ...keptInVain(anomalies, upgrade)];
}

/** What stands whatever the baseline. */
export function examinePreview(preview: EngineLog, checks: readonly VersionCheck[]): Findings {
  const bumps = checks.map(({ bump }) => bump);
  const message = "No provider is known to move, so nothing shows that the preview ran on the target.";
  const hint = "Name the upgrade with --provider and --to.";
  const lacksOptions: Notice[] = preview.steps.some((step) => step.new.fields)
    ? []
    : [{ kind: "not-checked", message: "Not checked: the options of the resources, which Pulumi could not print." }];
  return joined(
    { anomalies: checks.length === 0 ? [{ kind: "stale-version", cause: "unknown", paths: [], message, hint }] : [] },
    { anomalies: unknownSteps(preview).map((step) => unknownStepAnomaly(step, bumps)) },
    { notices: [...noticesIn(preview), ...lacksOptions] },
    ...checks.map((check) => checkVersions(preview, check)),
  );
}

/** Without a rehearsed preview, all that would excuse a difference must be known before the import. */
function* foreseeInPlace(terms: Terms): Deciding<Foreseen> {
  const { value: baseline, missing } = yield* findBaseline({}, terms);
  if (!baseline) return { findings: joined({ notices: [noBaseline(missing)] }), variation: STEADY };
  const afterPatches = (log: EngineLog): EngineLog => withUrns(log, renamesOf(terms.hops));
  const preview = afterPatches(baseline.preview);

  const hasValues = knownFrom(preview, "baseline").some(({ leaf }) => leaf) || plannedAs("create", preview).length > 0;
  const second = hasValues
    ? unlessFailed(yield* previewOnOldVersion("secondBaseline", baseline.view, terms))
    : undefined;
  const variation = second?.value ? variationBetween(preview, afterPatches(second.value)) : STEADY;
  const known = knownFrom(preview, "baseline", variation);
  const drift = terms.acceptDrift ? ((yield* driftOf(preview, baseline.view, terms)).value ?? []) : [];

  const findings = joined(
    { excused: [...known, ...subtract(drift, known).rest], notices: [...baseline.notices, ...unsureExcuses(known)] },
    // A value that varies with the copy's folder hides nothing in the user's own.
    leftHidden(variation.places.length + variation.names.length > 0 ? [] : hiddenIn(preview), terms),
  );
  return { findings, reference: { preview, isSameSource: baseline.isSameSource, isRehearsal: false }, variation };
}

function whyInconclusive({ unjudged, notices }: Findings): string {
  if (unjudged.every(({ kind }) => kind === "hidden")) {
    return [
      "The pending changes hide resources or values from the preview, and no deployed commit shows them.",
      "Deploy those changes first, or name the commit that is deployed with --baseline GIT_REF.",
      "To upgrade without a check of what is hidden, accept that with --allow REASON.",
    ].join(" ");
  }
  const lacksBaseline = notices.some(({ kind }) => kind === "no-baseline");
  return [
    "There are differences, and nothing to tell whether the upgrade causes them.",
    ...(lacksBaseline ? ["Name a commit whose program runs on the old version with --baseline GIT_REF."] : []),
    `If ${lacksBaseline ? "there is none, and " : ""}you find them harmless, accept them with --allow REASON.`,
  ].join(" ");
}

export function described({ anomalies, unjudged, excused, notices }: Findings, masking: Masking): Judged {
  const shown = excused.filter(({ isOnlyForeseen }) => !isOnlyForeseen);
  const allowances = allowancesUsed(shown, masking);
  return {
    anomalies: [...anomalies, ...unjudged],
    pendingChanges: pendingChangesOf(shown, masking),
    ...(allowances.length > 0 && { allowances }),
    notices: distinctBy(notices, (notice) => JSON.stringify(notice)),
  };
}
