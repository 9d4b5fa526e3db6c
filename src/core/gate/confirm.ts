import { renamed } from "../state/urn.js";
import { changeAnomalies, joined, plannedExposure } from "./anomalies.js";
import { findBaseline } from "./baseline.js";
import { type Difference, differencesIn } from "./changes.js";
import { comparePlans, type PlanComparison } from "./compare-plans.js";
import { droppedChanges } from "./dropped-changes.js";
import type { EngineLog } from "./engine-log.js";
import { errorAnomaly } from "./error-anomaly.js";
import { allow, andThen, byLeaf, type Excused, hasSameValue, type Partition, subtract } from "./excuses.js";
import { knownFrom } from "./explain-by-baseline.js";
import { renamesOf } from "./hop-findings.js";
import { described, type Expectations, examinePreview, type Judged } from "./judge.js";
import { besidePendingSteps } from "./judge-plan.js";
import { isSameValue, isSpecial } from "./leaves.js";
import type { Deciding } from "./observations.js";
import { inTermsOf, withUrns } from "./planned.js";
import { namesIn, variesIn, withNames } from "./varying.js";

/** Judges the preview of the real stack. Its verdict takes the place of the rehearsal's. */
export function* confirmPreview(preview: EngineLog, foreseen: Expectations): Deciding<Judged> {
  const { upgrade, checks } = foreseen;
  // No step of this preview could show these.
  const standing = foreseen.excused.filter(
    (each) => each.isBetweenPlans || ["output-lost", "id-change"].includes(each.kind),
  );
  if (preview.errors.length > 0)
    return described(joined({ anomalies: [errorAnomaly(preview.errors, upgrade)], excused: standing }), upgrade);

  const expectations = underNamesOf(preview, foreseen);
  const shown = differencesIn(preview).filter((each) => !isJudgedAlready(each, expectations));
  const known = subtract(shown, expectations.excused.map(unlessArchive));
  const allowed = allow(known.rest, upgrade);
  const steps = yield* withClockTurned(
    { excused: [...known.excused, ...allowed.excused], rest: allowed.rest },
    preview,
    expectations,
  );

  const { differences, exposed } = compareRecords(preview, steps.excused, expectations);
  const records = allow(differences, upgrade);
  const findings = joined(examinePreview(preview, checks), {
    anomalies: [
      ...changeAnomalies(steps.rest, upgrade),
      ...changeAnomalies(records.rest, upgrade),
      ...exposed.map((each) => plannedExposure(each, upgrade)),
    ],
    excused: [...steps.excused, ...records.excused, ...standing],
  });
  return described(findings, upgrade);
}

/** A resource that has another name on every run has yet another in this preview. */
function underNamesOf(preview: EngineLog, expectations: Expectations): Expectations {
  const { reference, variation, excused } = expectations;
  if (!reference) return expectations;
  const names = namesIn(preview, reference.preview, variation);
  return {
    ...expectations,
    reference: { ...reference, preview: withUrns(reference.preview, names) },
    variation: withNames(variation, names),
    excused: excused.map((each) => ({ ...each, urn: renamed(each.urn, names) })),
  };
}

/** The real stack's secrets cannot be read here. The rehearsal could, and saw that the output only seems to change. */
function isJudgedAlready({ kind, leaf }: Difference, { reference, excused }: Expectations): boolean {
  if (kind !== "output" || !leaf?.isMasked || !reference?.isRehearsal) return false;
  const name = String(leaf.path[0]);
  const isPending = excused.some((each) => each.kind === "output" && each.leaf?.path[0] === name);
  return !isPending && reference.preview.stackOutputs.paths.includes(name);
}

/** An archive of the project's own folder holds the run's backup by now, so its hash says nothing. */
function unlessArchive(known: Excused): Excused {
  return isSpecial(known.leaf?.after) ? { ...known, excuse: { ...known.excuse, varies: true } } : known;
}

/** An input can hold the minute or the day, which may have turned since the rehearsal. The old version then has it too. */
function* withClockTurned(
  steps: Partition<Difference>,
  preview: EngineLog,
  { upgrade, excused }: Expectations,
): Deciding<Partition<Difference>> {
  const isNewInput = ({ leaf }: Difference): boolean => Boolean(leaf?.isInput && !isSameValue(leaf.before, leaf.after));
  if (!steps.rest.some(isNewInput)) return steps;
  const { value: baseline } = yield* findBaseline({}, upgrade);
  if (!baseline) return steps;

  const earlierAt = byLeaf(excused.filter(({ excuse }) => excuse.because === "baseline"));
  const now = knownFrom(inTermsOf(preview, baseline.preview, renamesOf(upgrade.hops)), "baseline").map((known) => {
    const varies = earlierAt(known).some((earlier) => !hasSameValue(earlier, known));
    return { ...known, excuse: { ...known.excuse, varies } };
  });
  return andThen(steps, now);
}

/** The rehearsal has compared the values that no step names. Without one, that is done here. */
function compareRecords(
  preview: EngineLog,
  excused: readonly Excused[],
  { reference, variation }: Expectations,
): Pick<PlanComparison, "differences" | "exposed"> {
  const { differences, exposed } = comparePlans(preview, reference);
  const isInPlace = reference !== undefined && !reference.isRehearsal;
  const dropped = isInPlace && reference.isSameSource ? droppedChanges(preview, reference.preview).edits : [];
  const varies = variesIn(variation);
  const isSteady = (each: Difference): boolean => !varies(each) && !isSpecial(each.leaf?.after);
  const compared = besidePendingSteps(differences, isInPlace ? excused : [], preview);
  return { differences: [...compared, ...dropped].filter(isSteady), exposed };
}
