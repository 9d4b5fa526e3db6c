import { distinctBy } from "../collections.js";
import type { Anomaly, StackReport, Status } from "../report.js";
import { unknownStepAnomaly } from "./anomalies.js";
import { type Baseline, findBaseline, noBaseline, previewOnOldVersion, unlessFailed } from "./baseline.js";
import { differencesIn, type Masking, unknownSteps } from "./changes.js";
import type { ReferencePreview } from "./compare-plans.js";
import { driftOf } from "./drift.js";
import type { EngineLog } from "./engine-log.js";
import { allowancesUsed, type Excused, pendingChangesOf, subtract } from "./excuses.js";
import { knownFrom } from "./explain-by-baseline.js";
import { type GateFindings, joined } from "./gate-findings.js";
import { hiddenIn } from "./hidden.js";
import { renamesOf, versionChecksOf } from "./hop-findings.js";
import { mayComeFromState } from "./judge-failure.js";
import { judgeHidden, leftHidden } from "./judge-hidden.js";
import { judgePlan } from "./judge-plan.js";
import { judgeState, keptInVain } from "./judge-state.js";
import type { Deciding, Upgrade, UpgradeToJudge } from "./observations.js";
import { markRefreshOnly } from "./plain-bump.js";
import { plannedAs, withUrns } from "./planned.js";
import { noticesIn, unsureExcuses } from "./preview-notices.js";
import { isSteady, STEADY, type Variation, variationBetween } from "./varying.js";
import { checkVersions, type VersionCheck } from "./version-check.js";

/** An upgrade whose hops have all been made. */
export interface RehearsedUpgrade extends UpgradeToJudge {
  /** The preview on the target. With `--preview-in-place` there is none, and the confirming preview decides. */
  preview: EngineLog | "in-place";
}

/** The parts of a verdict that go into a report. */
export type Judged = Pick<StackReport, "anomalies" | "pendingChanges" | "allowances" | "notices">;

/** The rehearsal's results, with which the confirming preview is compared. They hold secrets, so no report has them. */
export interface Expectations {
  upgrade: Upgrade;
  /** One for each provider that moves. */
  checks: readonly VersionCheck[];
  excused: readonly Excused[];
  /** The rehearsal's preview or, if there was none, the baseline. */
  reference?: ReferencePreview & { isRehearsal: boolean };
  variation: Variation;
}

export interface Verdict extends Judged {
  status: Extract<Status, "rehearsed" | "blocked" | "inconclusive">;
  reason?: string;
  expectations: Expectations;
}

type PreviewJudgement = Pick<Expectations, "reference" | "variation"> & { findings: GateFindings };

/**
 * Decides whether the next `up`, `refresh` or `destroy` would do what it would have done on the old version. It
 * compares the whole plan with the old version's, and the whole upgraded state with the exported one.
 */
export function* judge(rehearsed: RehearsedUpgrade): Deciding<Verdict> {
  const { preview, ...upgrade } = rehearsed;
  const checks = versionChecksOf(upgrade);
  const ofPreview = yield* preview === "in-place" ? prepareInPlace(upgrade) : judgePreview(preview, checks, upgrade);
  const { findings: planFindings, ...forConfirming } = ofPreview;
  const keptValueAnomalies = keptInVain(planFindings.anomalies, upgrade);
  const stateFindings = yield* judgeState(upgrade);
  const findings = joined(planFindings, { anomalies: keptValueAnomalies }, stateFindings);

  const expectations = { upgrade, checks, excused: findings.excused, ...forConfirming };
  const verdict = { ...described(findings, upgrade), expectations };
  if (findings.anomalies.length > 0) return { ...verdict, status: "blocked" };
  if (findings.unjudged.length === 0) return { ...verdict, status: "rehearsed" };
  return { ...verdict, status: "inconclusive", reason: whyInconclusive(findings) };
}

function* judgePreview(
  firstPreview: EngineLog,
  checks: readonly VersionCheck[],
  upgrade: UpgradeToJudge,
): Deciding<PreviewJudgement> {
  const { findings: planFindings, preview, view, variation } = yield* judgePlan(firstPreview, {}, upgrade);
  const anomalies = yield* markRefreshOnly(planFindings.anomalies, upgrade, { view });
  let findings = joined(examinePreview(preview, checks), { ...planFindings, anomalies });
  // Hidden resources are looked into only if all else is clean, because an anomaly's own change may be what hides them.
  const isClean = findings.anomalies.length === 0 && findings.unjudged.length === 0;
  if (isClean) findings = joined(findings, yield* judgeHidden(preview, view, upgrade));
  return { findings, reference: { preview, isSameSource: false, isRehearsal: true }, variation };
}

/**
 * Completes the anomalies of a rehearsal that a failure has stopped. Without a `preview`, it was a refresh that failed.
 */
export function* judgeStop(
  anomalies: readonly Anomaly[],
  upgrade: Upgrade,
  { preview }: { preview?: EngineLog },
): Deciding<Anomaly[]> {
  const marked = mayComeFromState(preview)
    ? yield* markRefreshOnly(anomalies, upgrade, { hasRefreshFailed: !preview })
    : anomalies;
  return [...marked, ...keptInVain(anomalies, upgrade)];
}

/** The checks of a preview that need no baseline: the versions that it ran on, unknown operations, and notices. */
export function examinePreview(preview: EngineLog, checks: readonly VersionCheck[]): GateFindings {
  const anomalies: Anomaly[] = [];
  if (checks.length === 0) {
    const message = "No provider is known to move, so nothing shows that the preview ran on the target.";
    const hint = "Name the upgrade with --provider and --to.";
    anomalies.push({ kind: "stale-version", cause: "unknown", paths: [], message, hint });
  }
  const bumps = checks.map(({ bump }) => bump);
  for (const step of unknownSteps(preview)) anomalies.push(unknownStepAnomaly(step, bumps));

  const notices = noticesIn(preview);
  const hasOptions = preview.steps.some((step) => step.new.fields);
  if (!hasOptions) {
    const message = "Not checked: the options of the resources, which Pulumi could not print.";
    notices.push({ kind: "not-checked", message });
  }
  return joined({ anomalies, notices }, ...checks.map((check) => checkVersions(preview, check)));
}

/**
 * With `--preview-in-place`, the only preview on the target comes after the import, when the old state is gone. So this
 * collects beforehand all that could excuse one of its differences.
 */
function* prepareInPlace(upgrade: UpgradeToJudge): Deciding<PreviewJudgement> {
  const { value: baseline, missing } = yield* findBaseline({}, upgrade);
  if (!baseline) return { findings: joined({ notices: [noBaseline(missing)] }), variation: STEADY };
  const preview = withUrns(baseline.preview, renamesOf(upgrade.hops));

  const variation = yield* variationOfBaseline(preview, baseline, upgrade);
  const pending = knownFrom(preview, "baseline", variation);
  const drift = upgrade.acceptDrift ? yield* driftOf(preview, baseline.view, upgrade) : undefined;
  const onlyDrift = subtract(drift?.value ?? [], pending).rest;
  // A value that varies may come from the copy's folder, and would then hide nothing in the user's own folder.
  const hiddenItems = isSteady(variation) ? hiddenIn(preview) : [];

  const findings = joined(
    { excused: [...pending, ...onlyDrift], notices: [...baseline.notices, ...unsureExcuses(pending)] },
    leftHidden(hiddenItems, upgrade),
  );
  return { findings, reference: { preview, isSameSource: baseline.isSameSource, isRehearsal: false }, variation };
}

/** Takes a second baseline if the first has values or names that could vary. `preview` is the first, after renames. */
function* variationOfBaseline(preview: EngineLog, baseline: Baseline, upgrade: Upgrade): Deciding<Variation> {
  const changesValues = differencesIn(preview).some(({ leaf }) => leaf);
  if (!changesValues && plannedAs("create", preview).length === 0) return STEADY;
  const { value: second } = unlessFailed(yield* previewOnOldVersion("secondBaseline", baseline.view, upgrade));
  if (!second) return STEADY;
  return variationBetween(preview, withUrns(second, renamesOf(upgrade.hops)));
}

function whyInconclusive({ unjudged, notices }: GateFindings): string {
  if (unjudged.every(({ kind }) => kind === "hidden")) {
    return [
      "The pending changes hide resources or values from the preview, and no deployed commit shows them.",
      "Deploy those changes first, or name the commit that is deployed with --baseline GIT_REF.",
      "To upgrade without a check of what is hidden, accept that with --allow REASON.",
    ].join(" ");
  }
  const lead = "There are differences, and nothing to tell whether the upgrade causes them.";
  const lacksBaseline = notices.some(({ kind }) => kind === "no-baseline");
  if (!lacksBaseline) return `${lead} If you find them harmless, accept them with --allow REASON.`;
  return [
    lead,
    "Name a commit whose program runs on the old version with --baseline GIT_REF.",
    "If there is none, and you find them harmless, accept them with --allow REASON.",
  ].join(" ");
}

/** Turns findings into the form that a report has, with secrets masked. */
export function described({ anomalies, unjudged, excused, notices }: GateFindings, masking: Masking): Judged {
  const shown = excused.filter(({ isOnlyForeseen }) => !isOnlyForeseen);
  const allowances = allowancesUsed(shown, masking);
  return {
    anomalies: [...anomalies, ...unjudged],
    pendingChanges: pendingChangesOf(shown, masking),
    ...(allowances.length > 0 && { allowances }),
    notices: distinctBy(notices, (notice) => JSON.stringify(notice)),
  };
}
