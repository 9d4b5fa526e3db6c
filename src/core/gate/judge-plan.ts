// Judges the preview on the target against the preview on the old version.

import type { Notice } from "../report.js";
import { overlap } from "../state/property-path.js";
import { packageOf } from "../state/providers.js";
import { hasProperty } from "../state/schema.js";
import { typeOf } from "../state/urn.js";
import { changeAnomalies, driftAnomalies, mayBeOutput, plannedExposure } from "./anomalies.js";
import { type Baseline, findBaseline, noBaseline } from "./baseline.js";
import { type Difference, differencesByUrn, differencesIn } from "./changes.js";
import { comparePlans } from "./compare-plans.js";
import type { CopyEffects } from "./copy-effects.js";
import { apartFromDrift, driftOf } from "./drift.js";
import type { EngineLog } from "./engine-log.js";
import { type AllowanceContext, allow, andThen, type Excused } from "./excuses.js";
import { type BaselineExplanation, explainByBaseline, previewOnTarget } from "./explain-by-baseline.js";
import { type GateFindings, joined } from "./gate-findings.js";
import { ask, type Deciding, type Upgrade, type UpgradeToJudge, type View } from "./observations.js";
import { copyEffectNotices, droppedNotices, recordedNotices, unsureExcuses } from "./preview-notices.js";
import { STEADY, type Variation, variationBetween, variesIn } from "./varying.js";

export interface JudgedPlan {
  findings: GateFindings;
  /** The preview that was judged in the end. It is a later one than was given if the copy's folder had an effect. */
  preview: EngineLog;
  view: View;
  variation: Variation;
}

/** Finds which of a preview's differences the upgrade brings. The cheapest explanations are tried first. */
export function* judgePlan(preview: EngineLog, view: View, upgrade: UpgradeToJudge): Deciding<JudgedPlan> {
  const allowanceContext = yield* allowanceContextFor(preview, view, upgrade);
  const steps = allow(differencesIn(preview), allowanceContext);
  const againstState = comparePlans(preview);
  const options = allow(againstState.differences, allowanceContext);
  const unexplained = [...steps.rest, ...options.rest];

  const withoutBaseline = (notices: Notice[]): JudgedPlan => {
    const findings = joined({
      unjudged: [
        ...changeAnomalies(unexplained, upgrade),
        ...againstState.exposed.map((exposure) => plannedExposure(exposure, upgrade)),
      ],
      excused: [...steps.excused, ...options.excused],
      notices: [...notices, ...recordedNotices(againstState.recorded, upgrade)],
    });
    return { findings, preview, view, variation: STEADY };
  };
  const changesNothing = unexplained.length === 0 && againstState.exposed.length === 0;
  const mayHideEdit = againstState.recorded.some((change) => change.mayHideEdit);
  if (changesNothing && !mayHideEdit) return withoutBaseline([]);

  const { value: baseline, missing } = yield* findBaseline(view, upgrade);
  if (!baseline) return withoutBaseline([noBaseline(missing)]);
  const explanation = yield* explainByBaseline({ preview, view, steps }, baseline, upgrade);
  const { copyEffects, variation } = explanation;
  if (copyEffects) {
    const judgedAgain = yield* judgeWithCopyEffects(explanation, { ...view, copyEffects }, upgrade);
    if (judgedAgain) return judgedAgain;
  }

  const findings = yield* judgeUnexplained(explanation, preview, baseline, { ...upgrade, ...allowanceContext });
  return { findings: joined({ notices: baseline.notices }, findings), preview, view, variation };
}

/**
 * An allowance cannot name a value that is new on every run. If an allowance fails to match only because of a new
 * value, this previews the target again to find out which values vary.
 */
function* allowanceContextFor(preview: EngineLog, view: View, upgrade: Upgrade): Deciding<AllowanceContext> {
  const { rest } = allow(differencesIn(preview), upgrade);
  const allowedIfVarying = allow(rest, { ...upgrade, varies: () => true }).excused;
  if (allowedIfVarying.length === 0) return upgrade;
  const { value: secondPreview } = yield* previewOnTarget("secondTarget", view, upgrade);
  const variation = secondPreview ? variationBetween(preview, secondPreview) : STEADY;
  return { ...upgrade, varies: variesIn(variation) };
}

/** Previews and judges again, on a state that has the values which the program makes from the copy's folder. */
function* judgeWithCopyEffects(
  { steps, variation }: BaselineExplanation,
  view: View & { copyEffects: CopyEffects },
  upgrade: UpgradeToJudge,
): Deciding<JudgedPlan | undefined> {
  const { value: preview } = yield* previewOnTarget("target", view, upgrade);
  if (!preview) return undefined;
  const judged = yield* judgePlan(preview, view, upgrade);
  // If the stack was deployed from another folder, the preview of the real stack will show these differences after all.
  const foreseen = steps.excused.map((difference) => ({ ...difference, isOnlyForeseen: true }));
  const findings = joined(judged.findings, { notices: copyEffectNotices(view.copyEffects), excused: foreseen });
  return { ...judged, findings, variation };
}

/** Sorts the differences that the baseline has not explained into drift, allowed changes and anomalies. */
function* judgeUnexplained(
  explanation: BaselineExplanation,
  preview: EngineLog,
  baseline: Baseline,
  upgrade: UpgradeToJudge & AllowanceContext,
): Deciding<GateFindings> {
  const { records, dropped } = explanation;
  let { steps } = explanation;
  const driftNotices: Notice[] = [];
  if (steps.rest.length > 0) {
    const drift = yield* driftOf(preview, baseline.view, upgrade);
    if (drift.value) steps = andThen(steps, drift.value);
    else driftNotices.push({ kind: "not-checked", message: `Not checked: whether this is drift. ${drift.missing}` });
  }

  let inRecords: readonly Difference[] = records.differences;
  if (steps.excused.some(isDrift)) inRecords = yield* apartFromDrift(inRecords, preview, baseline, upgrade);
  const betweenPlans = allow([...besidePendingSteps(inRecords, steps.excused, preview), ...dropped.edits], upgrade);

  const isOutput = yield* outputTest([...steps.rest, ...betweenPlans.rest]);
  // The target may plan additional outputs for a resource that is yet to be created, which does no harm.
  const isNewOutput = (difference: Difference): boolean =>
    isOutput(difference) && difference.leaf?.before === undefined;
  const harmfulBetweenPlans = betweenPlans.rest.filter((difference) => !isNewOutput(difference));
  const isBlockingDrift = (difference: Excused): boolean => isDrift(difference) && !upgrade.acceptDrift;
  return joined({
    anomalies: [
      ...driftAnomalies(steps.excused.filter(isBlockingDrift), upgrade),
      ...changeAnomalies(steps.rest, upgrade, isOutput),
      ...changeAnomalies(harmfulBetweenPlans, upgrade, isOutput),
      ...records.exposed.map((exposure) => plannedExposure(exposure, upgrade)),
    ],
    excused: [...steps.excused.filter((difference) => !isBlockingDrift(difference)), ...betweenPlans.excused],
    notices: [
      ...unsureExcuses(steps.excused),
      ...driftNotices,
      ...recordedNotices(records.recorded, upgrade),
      ...droppedNotices(dropped.unasked),
    ],
  });
}

function isDrift({ excuse }: Excused): boolean {
  return excuse.because === "drift";
}

/**
 * Picks the differences between two plans that still need judging. A changed option always does. A changed value does
 * if the baseline or drift has excused its resource's step, and no step names the value, since it is otherwise judged
 * there.
 */
export function besidePendingSteps(
  differences: readonly Difference[],
  excused: readonly Excused[],
  preview: EngineLog,
): Difference[] {
  const pendingUrns = new Set(excused.filter(({ excuse }) => !excuse.allowance).map(({ urn }) => urn));
  const inSteps = differencesByUrn(preview);
  const isNamedByStep = ({ urn, leaf }: Difference): boolean => {
    if (!leaf) return false;
    return (inSteps.get(urn) ?? []).some((step) => step.leaf && overlap(step.leaf.path, leaf.path));
  };
  return differences.filter((difference) => {
    if (difference.kind === "option") return true;
    return pendingUrns.has(difference.urn) && !isNamedByStep(difference);
  });
}

/** Returns a test of whether a difference is in an output. The schemas are asked for only if one may be. */
function* outputTest(differences: readonly Difference[]): Deciding<(difference: Difference) => boolean> {
  if (!differences.some(mayBeOutput)) return () => false;
  const schemas = yield* ask({ about: "targetSchemas" });
  return (difference) => {
    const type = typeOf(difference.urn);
    const schema = schemas.get(packageOf(type));
    if (!schema || !mayBeOutput(difference)) return false;
    const path = difference.leaf?.path ?? [];
    return hasProperty(schema, type, "outputs", path) && !hasProperty(schema, type, "inputs", path);
  };
}
