import { packageProvidedBy } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { type Baseline, previewOnOldVersion, unlessFailed } from "./baseline.js";
import { type Difference, differencesIn } from "./changes.js";
import { comparePlans, type PlanComparison } from "./compare-plans.js";
import type { CopyEffects } from "./copy-effects.js";
import { type DroppedChanges, droppedChanges } from "./dropped-changes.js";
import type { EngineLog } from "./engine-log.js";
import { andThen, byLeaf, type Excuse, type Excused, type Partition } from "./excuses.js";
import { endOf, renamesOf } from "./hop-findings.js";
import { ask, type Deciding, type Observed, type Upgrade, type View } from "./observations.js";
import { inTermsOf, pairCreates, withUrns } from "./planned.js";
import {
  copyEffectsIn,
  isAmong,
  isSteady,
  namesIn,
  ofDeployed,
  STEADY,
  type Variation,
  variationBetween,
  variesIn,
  withNames,
} from "./varying.js";

interface TargetPreview {
  preview: EngineLog;
  view: View;
  /** The differences in its steps, split into those that an allowance accepts and the rest. */
  steps: Partition<Difference>;
}

/** How far a baseline explains a preview. */
export interface BaselineExplanation {
  steps: Partition<Difference>;
  records: PlanComparison;
  dropped: DroppedChanges;
  /** The values and names that the program gives anew on every run, or in every copy. */
  variation: Variation;
  /** Present if part of the variation comes from the folder of the copy. */
  copyEffects?: CopyEffects;
}

/**
 * Compares a preview with its baseline. If the two have different values for one thing, each program is run once more,
 * to tell an effect of the upgrade from one of the clock, of chance, or of the folder that the program runs in.
 */
export function* explainByBaseline(
  target: TargetPreview,
  baseline: Baseline,
  upgrade: Upgrade,
): Deciding<BaselineExplanation> {
  const { preview, view } = target;
  const aligned = (log: EngineLog): EngineLog => inTermsOf(preview, log, renamesOf(upgrade.hops));
  const firstBaseline = aligned(baseline.preview);
  const assumingSteady = compare(target, firstBaseline, baseline, STEADY);
  if (!mayBeVariation(assumingSteady, preview, firstBaseline)) return assumingSteady;

  // The second baseline runs in another copy, so it shows what varies with the folder as well as with each run.
  const { value: secondBaseline } = unlessFailed(yield* previewOnOldVersion("secondBaseline", baseline.view, upgrade));
  const amongBaselines = secondBaseline ? variationBetween(firstBaseline, aligned(secondBaseline)) : STEADY;
  const namesOnTarget = namesIn(preview, firstBaseline, amongBaselines);
  const reference = withUrns(firstBaseline, namesOnTarget);
  const betweenCopies = withNames(amongBaselines, namesOnTarget);
  const explanation = compare(target, reference, baseline, betweenCopies);
  const mayBeFolder = !view.copyEffects && !isSteady(ofDeployed(betweenCopies, preview));
  if (!mayBeFolder && !mayBeVariation(explanation, preview, reference)) return explanation;

  // The second preview on the target runs in the same copy as the first, so it shows only what varies with each run.
  const { value: secondPreview } = yield* previewOnTarget("secondTarget", view, upgrade);
  if (!secondPreview) return explanation;
  const betweenRuns = variationBetween(preview, secondPreview);
  // If a value has changed and now agrees with the baselines, it holds a date or a time that moved on before they ran.
  const stillDiffers = isAmong(variationBetween(secondPreview, reference).places);
  const movedOn = betweenRuns.places.filter((place) => !stillDiffers(place));
  const variation = { ...betweenCopies, places: [...betweenCopies.places, ...movedOn] };
  const copyEffects = mayBeFolder ? copyEffectsIn(preview, betweenCopies, betweenRuns) : undefined;
  return { ...compare(target, reference, baseline, variation), copyEffects };
}

function compare(
  { preview, steps }: TargetPreview,
  reference: EngineLog,
  { isSameSource }: Baseline,
  variation: Variation,
): BaselineExplanation {
  const varies = variesIn(variation);
  const withoutVarying = (differences: readonly Difference[]): Difference[] =>
    differences.filter((difference) => !varies(difference));
  const records = comparePlans(preview, { preview: reference, isSameSource });
  const { edits, unasked } = isSameSource ? droppedChanges(preview, reference) : { edits: [], unasked: [] };
  return {
    steps: andThen(steps, knownFrom(reference, "baseline", variation)),
    records: { ...records, differences: withoutVarying(records.differences) },
    dropped: { edits: withoutVarying(edits), unasked: withoutVarying(unasked) },
    variation,
  };
}

/** Whether the baseline has one of the unexplained differences too, only with another value or under another name. */
function mayBeVariation(
  { steps, records, dropped, variation }: BaselineExplanation,
  preview: EngineLog,
  baseline: EngineLog,
): boolean {
  const inBaseline = differencesIn(baseline);
  const inBaselineAt = byLeaf(inBaseline);
  if (steps.rest.some((difference) => inBaselineAt(difference).length > 0)) return true;

  // A provider's settings and a pending step's inputs are values from the program, which may vary.
  const pendingUrns = new Set(inBaseline.map(({ urn }) => urn));
  const isProgramValue = ({ kind, urn }: Difference): boolean =>
    kind === "option" ? Boolean(packageProvidedBy(typeOf(urn))) : pendingUrns.has(urn);
  if (records.differences.some(isProgramValue)) return true;
  if (dropped.edits.some(({ leaf }) => leaf)) return true;

  const hasComparedRuns = variation !== STEADY;
  return !hasComparedRuns && pairCreates(baseline, preview).size > 0;
}

/** The differences of a preview on the old version, as excuses for the same ones on the target. */
export function knownFrom(preview: EngineLog, because: Excuse["because"], variation = STEADY): Excused[] {
  const varies = variesIn(variation);
  return differencesIn(preview).map((each) => ({ ...each, excuse: { because, varies: varies(each) } }));
}

/** Asks for a further preview of the upgraded state. A preview that fails counts as missing. */
export function* previewOnTarget(
  purpose: "target" | "secondTarget",
  view: View,
  upgrade: Upgrade,
): Deciding<Observed<EngineLog>> {
  const observed = yield* ask({ about: "preview", purpose, view, state: endOf(upgrade) });
  return unlessFailed(observed, "the target");
}
