import { packageProvidedBy } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { type Baseline, previewOnOldVersion, unlessFailed } from "./baseline.js";
import { type Difference, differencesIn } from "./changes.js";
import { comparePlans, type PlanComparison } from "./compare-plans.js";
import type { CopyEffects, Place } from "./copy-effects.js";
import { type Dropped, droppedChanges } from "./dropped-changes.js";
import type { EngineLog } from "./engine-log.js";
import { andThen, byLeaf, type Excuse, type Excused, type Partition } from "./excuses.js";
import { endOf, renamesOf } from "./hop-findings.js";
import { ask, type Deciding, type Observed, type Upgrade, type View } from "./observations.js";
import { inTermsOf, pairCreates, withUrns } from "./planned.js";
import {
  copyEffectsIn,
  isAmong,
  namesIn,
  ofDeployed,
  STEADY,
  type Variation,
  variationBetween,
  variesIn,
  withNames,
} from "./varying.js";

interface Previewed {
  preview: EngineLog;
  view: View;
  /** Its steps, parted by the allowances. */
  steps: Partition<Difference>;
}

/** How far a baseline explains a preview. */
export interface Explained {
  steps: Partition<Difference>;
  records: PlanComparison;
  dropped: Dropped;
  /** What the program gives anew on every run. */
  variation: Variation;
  /** Found if part of that comes from the folder of the copy. */
  copyEffects?: CopyEffects;
}

/**
 * Holds a preview against its baseline. If the two have different values for one thing, each program is run once more,
 * to tell the upgrade's doing from a clock, from chance and from the folder that the program runs in.
 */
export function* explainByBaseline(previewed: Previewed, baseline: Baseline, upgrade: Upgrade): Deciding<Explained> {
  const { preview, view } = previewed;
  const aligned = (log: EngineLog): EngineLog => inTermsOf(preview, log, renamesOf(upgrade.hops));
  const first = aligned(baseline.preview);
  const steady = compare(previewed, first, baseline, STEADY);
  if (!isInDoubt(steady, preview, first)) return steady;

  const { value: second } = unlessFailed(yield* previewOnOldVersion("secondBaseline", baseline.view, upgrade));
  const amongBaselines = second ? variationBetween(first, aligned(second)) : STEADY;
  const names = namesIn(preview, first, amongBaselines);
  const [reference, inCopies] = [withUrns(first, names), withNames(amongBaselines, names)];
  const explained = compare(previewed, reference, baseline, inCopies);
  const deployed = ofDeployed(inCopies, preview);
  const mayBeFolder = !view.copyEffects && deployed.places.length + deployed.names.length > 0;
  if (!mayBeFolder && !isInDoubt(explained, preview, reference)) return explained;

  const { value: again } = yield* previewOnTarget("secondTarget", view, upgrade);
  if (!again) return explained;
  const inRuns = variationBetween(preview, again);
  // A coarse clock has turned between the first preview and the baselines if the target now agrees with those.
  const disagrees = isAmong(variationBetween(again, reference).places);
  const turned: Place[] = inRuns.places.filter((place) => !disagrees(place));
  const variation = { ...inCopies, places: [...inCopies.places, ...turned] };
  const copyEffects = mayBeFolder ? copyEffectsIn(preview, inCopies, inRuns) : undefined;
  return { ...compare(previewed, reference, baseline, variation), copyEffects };
}

function compare(
  { preview, steps }: Previewed,
  reference: EngineLog,
  { isSameSource }: Baseline,
  variation: Variation,
): Explained {
  const varies = variesIn(variation);
  const steadyOnes = (differences: readonly Difference[]): Difference[] => differences.filter((each) => !varies(each));
  const records = comparePlans(preview, { preview: reference, isSameSource });
  const { edits, unasked } = isSameSource ? droppedChanges(preview, reference) : { edits: [], unasked: [] };
  return {
    steps: andThen(steps, knownFrom(reference, "baseline", variation)),
    records: { ...records, differences: steadyOnes(records.differences) },
    dropped: { edits: steadyOnes(edits), unasked: steadyOnes(unasked) },
    variation,
  };
}

/** Whether the baseline has what is unexplained too, only with another value or under another name. */
function isInDoubt(
  { steps, records, dropped, variation }: Explained,
  preview: EngineLog,
  baseline: EngineLog,
): boolean {
  const known = differencesIn(baseline);
  const knownAt = byLeaf(known);
  const pending = new Set(known.map(({ urn }) => urn));
  return (
    steps.rest.some((each) => knownAt(each).length > 0) ||
    records.differences.some(({ kind, urn }) =>
      kind === "option" ? packageProvidedBy(typeOf(urn)) : pending.has(urn),
    ) ||
    dropped.edits.some(({ leaf }) => leaf) ||
    (variation === STEADY && pairCreates(baseline, preview).size > 0)
  );
}

/** The differences of a preview on the old version, as excuses for the same ones on the target. */
export function knownFrom(preview: EngineLog, because: Excuse["because"], variation = STEADY): Excused[] {
  const varies = variesIn(variation);
  return differencesIn(preview).map((each) => ({ ...each, excuse: { because, varies: varies(each) } }));
}

/** A further preview of the upgraded state. One that fails shows nothing. */
export function* previewOnTarget(
  purpose: "target" | "secondTarget",
  view: View,
  upgrade: Upgrade,
): Deciding<Observed<EngineLog>> {
  return unlessFailed(yield* ask({ about: "preview", purpose, view, state: endOf(upgrade) }), "the target");
}
