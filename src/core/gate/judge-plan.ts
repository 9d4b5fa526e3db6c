// The plan on the target, against the plan on the old version.

import { groupBy } from "../collections.js";
import type { Notice } from "../report.js";
import { overlap } from "../state/property-path.js";
import { packageOf } from "../state/providers.js";
import { hasProperty } from "../state/schema.js";
import { typeOf } from "../state/urn.js";
import { changeAnomalies, driftAnomalies, type Findings, joined, mayBeOutput, plannedExposure } from "./anomalies.js";
import { type Baseline, findBaseline, noBaseline, previewAfterOldRefresh, unlessFailed } from "./baseline.js";
import { type Difference, differencesIn, type Masking, namePaths } from "./changes.js";
import { comparePlans, type PlanComparison } from "./compare-plans.js";
import type { CopyEffects } from "./copy-effects.js";
import type { EngineLog } from "./engine-log.js";
import { type Allowing, allow, andThen, byLeaf, type Excused } from "./excuses.js";
import { type Explained, explainByBaseline, knownFrom, previewOnTarget } from "./explain-by-baseline.js";
import { renamesOf } from "./hop-findings.js";
import { ask, type Deciding, type Observed, type Upgrade, type View } from "./observations.js";
import { inTermsOf } from "./planned.js";
import { STEADY, type Variation, variationBetween, variesIn } from "./varying.js";

export interface Terms extends Upgrade {
  acceptDrift: boolean;
}

export interface JudgedPlan {
  findings: Findings;
  /** The preview that was judged in the end, and what it was a preview of. */
  preview: EngineLog;
  view: View;
  variation: Variation;
}

/** Finds which of a preview's differences the upgrade brings. The cheapest explanations are tried first. */
export function* judgePlan(preview: EngineLog, view: View, terms: Terms): Deciding<JudgedPlan> {
  const allowing = yield* allowingFor(preview, view, terms);
  const steps = allow(differencesIn(preview), allowing);
  const fromState = comparePlans(preview);
  const options = allow(fromState.differences, allowing);

  const withoutBaseline = (notices: Notice[]): JudgedPlan => {
    const findings = joined({
      unjudged: [
        ...changeAnomalies([...steps.rest, ...options.rest], terms),
        ...fromState.exposed.map((each) => plannedExposure(each, terms)),
      ],
      excused: [...steps.excused, ...options.excused],
      notices: [...notices, ...recordedNotices(fromState.recorded, terms)],
    });
    return { findings, preview, view, variation: STEADY };
  };
  const changesNothing = steps.rest.length + options.rest.length + fromState.exposed.length === 0;
  if (changesNothing && !fromState.recorded.some(({ mayHideEdit }) => mayHideEdit)) return withoutBaseline([]);

  const baseline = yield* findBaseline(view, terms);
  if (!baseline.value) return withoutBaseline([noBaseline(baseline.missing)]);
  const explained = yield* explainByBaseline({ preview, view, steps }, baseline.value, terms);
  const inCopy =
    explained.copyEffects && (yield* judgeInCopy(explained, { ...view, copyEffects: explained.copyEffects }, terms));
  if (inCopy) return inCopy;

  const findings = yield* judgeTheRest(explained, { preview, baseline: baseline.value }, { ...terms, ...allowing });
  return {
    findings: joined({ notices: baseline.value.notices }, findings),
    preview,
    view,
    variation: explained.variation,
  };
}

/** A rule cannot name a value that is new on every run. If only that value keeps it from holding, a second run tells. */
function* allowingFor(preview: EngineLog, view: View, upgrade: Upgrade): Deciding<Allowing> {
  const { rest } = allow(differencesIn(preview), upgrade);
  if (allow(rest, { ...upgrade, varies: () => true }).excused.length === 0) return upgrade;
  const { value: again } = yield* previewOnTarget("secondTarget", view, upgrade);
  return { ...upgrade, varies: variesIn(again ? variationBetween(preview, again) : STEADY) };
}

/** Judges anew, on a state into which the values that follow from the copy's folder have been moved. */
function* judgeInCopy(
  { steps, variation }: Explained,
  view: View & { copyEffects: CopyEffects },
  terms: Terms,
): Deciding<JudgedPlan | undefined> {
  const { value: preview } = yield* previewOnTarget("target", view, terms);
  if (!preview) return undefined;
  const judged = yield* judgePlan(preview, view, terms);
  const notices = groupBy(view.copyEffects.values, ({ urn }) => urn).map(([{ urn }]): Notice => {
    const message = "Not checked: whether the upgrade changes the values that the program makes from its own folder.";
    return { kind: "not-checked", urn, message };
  });
  // If the stack was deployed from another folder, the preview of the real stack shows these after all.
  const foreseen = steps.excused.map((each) => ({ ...each, isOnlyForeseen: true }));
  return { ...judged, findings: joined(judged.findings, { notices, excused: foreseen }), variation };
}

/** What the baseline has not explained is drift, or allowed, or the upgrade's doing. */
function* judgeTheRest(
  { steps: explained, records, dropped }: Explained,
  { preview, baseline }: { preview: EngineLog; baseline: Baseline },
  terms: Terms & Allowing,
): Deciding<Findings> {
  const drift = explained.rest.length > 0 ? yield* driftOf(preview, baseline.view, terms) : { value: [] };
  const steps = andThen(explained, drift.value ?? []);
  const hasDrift = steps.excused.some(({ excuse }) => excuse.because === "drift");
  const inRecords = hasDrift
    ? yield* apartFromDrift(records.differences, preview, baseline, terms)
    : records.differences;
  const betweenPlans = allow([...besidePendingSteps(inRecords, steps.excused, preview), ...dropped.edits], terms);

  const isOutput = yield* outputTest([...steps.rest, ...betweenPlans.rest]);
  // A resource that is yet to be created may gain outputs.
  const isNewOutput = (each: Difference): boolean => isOutput(each) && each.leaf?.before === undefined;
  const isRefused = ({ excuse }: Excused): boolean => excuse.because === "drift" && !terms.acceptDrift;
  const unchecked: Notice[] = drift.value
    ? []
    : [{ kind: "not-checked", message: `Not checked: whether this is drift. ${drift.missing}` }];
  return joined({
    anomalies: [
      ...driftAnomalies(steps.excused.filter(isRefused), terms),
      ...changeAnomalies(steps.rest, terms, isOutput),
      ...changeAnomalies(
        betweenPlans.rest.filter((each) => !isNewOutput(each)),
        terms,
        isOutput,
      ),
      ...records.exposed.map((each) => plannedExposure(each, terms)),
    ],
    excused: [...steps.excused.filter((each) => !isRefused(each)), ...betweenPlans.excused],
    notices: [
      ...unsureExcuses(steps.excused),
      ...unchecked,
      ...recordedNotices(records.recorded, terms),
      ...droppedNotices(dropped.unasked),
    ],
  });
}

/** Other values in an operation matter where the operation itself has passed as no news, and no step names them. */
export function besidePendingSteps(
  differences: readonly Difference[],
  excused: readonly Excused[],
  preview: EngineLog,
): Difference[] {
  const pending = new Set(excused.filter(({ excuse }) => !excuse.allowance).map(({ urn }) => urn));
  const named = new Map(groupBy(differencesIn(preview), ({ urn }) => urn).map((group) => [group[0].urn, group]));
  const isNamed = ({ urn, leaf }: Difference): boolean =>
    named.get(urn)?.some((step) => step.leaf && leaf && overlap(step.leaf.path, leaf.path)) ?? false;
  return differences.filter((each) => each.kind === "option" || (pending.has(each.urn) && !isNamed(each)));
}

/** The differences that a refresh brings on the old version too. */
export function* driftOf(target: EngineLog, view: View, upgrade: Upgrade): Deciding<Observed<Excused[]>> {
  const refreshed = unlessFailed(yield* previewAfterOldRefresh(view, upgrade));
  if (!refreshed.value) return refreshed;
  return { value: knownFrom(inTermsOf(target, refreshed.value, renamesOf(upgrade.hops)), "drift") };
}

/** Drift can change a record too, as when it hides a resource that another depends on. The old version then has that too. */
function* apartFromDrift(
  differences: readonly Difference[],
  target: EngineLog,
  { view, isSameSource }: Baseline,
  upgrade: Upgrade,
): Deciding<readonly Difference[]> {
  const { value: refreshed } = unlessFailed(yield* previewAfterOldRefresh(view, upgrade));
  if (!refreshed) return differences;
  const reference = { preview: inTermsOf(target, refreshed, renamesOf(upgrade.hops)), isSameSource };
  const stillAt = byLeaf(comparePlans(target, reference).differences);
  return differences.filter((each) => stillAt(each).length > 0);
}

/** Only the schema tells an output from an input that the program leaves to its default. */
function* outputTest(differences: readonly Difference[]): Deciding<(difference: Difference) => boolean> {
  const schemas = differences.some(mayBeOutput) ? yield* ask({ about: "targetSchemas" }) : undefined;
  return (difference) => {
    const type = typeOf(difference.urn);
    const schema = mayBeOutput(difference) && schemas?.get(packageOf(type));
    const has = (side: "inputs" | "outputs"): boolean =>
      !!schema && hasProperty(schema, type, side, difference.leaf?.path ?? []);
    return has("outputs") && !has("inputs");
  };
}

function recordedNotices(recorded: PlanComparison["recorded"], masking: Masking): Notice[] {
  return groupBy(recorded, ({ urn }) => urn).map((group) => {
    const paths = namePaths(
      group.map(({ leaf }) => leaf),
      masking,
    );
    const message = `The next \`up\` records these anew in the state, with no effect on the cloud: ${paths}.`;
    return { kind: "recorded", urn: group[0].urn, message };
  });
}

function droppedNotices(dropped: readonly Difference[]): Notice[] {
  const message =
    "On the old version, the next `up` would make a change to this resource. The target has no need of it.";
  return [...new Set(dropped.map(({ urn }) => urn))].map((urn) => ({ kind: "recorded", urn, message }));
}

/** Where the baseline has the same leaf, but nothing shows that it has the same value. */
export function unsureExcuses(excused: readonly Excused[]): Notice[] {
  return excused.flatMap(({ urn, leaf, excuse }): Notice[] => {
    const why = excuse.varies ? "has another value in every preview" : leaf?.isMasked && "holds a secret";
    const message = `Not checked: whether the upgrade also changes ${leaf?.shownPath}, which ${why}.`;
    return why && !excuse.allowance ? [{ kind: "not-checked", urn, message }] : [];
  });
}
