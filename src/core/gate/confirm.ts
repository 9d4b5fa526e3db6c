import { renamed } from "../state/urn.js";
import { changeAnomalies, plannedExposure } from "./anomalies.js";
import { findBaseline } from "./baseline.js";
import { type Difference, differencesIn } from "./changes.js";
import { comparePlans, type PlanComparison } from "./compare-plans.js";
import { droppedChanges } from "./dropped-changes.js";
import type { EngineLog } from "./engine-log.js";
import { errorAnomaly } from "./error-anomaly.js";
import { allow, andThen, byLeaf, type Excused, hasSameValue, type Partition, subtract } from "./excuses.js";
import { knownFrom } from "./explain-by-baseline.js";
import { joined } from "./gate-findings.js";
import { renamesOf } from "./hop-findings.js";
import { described, type Expectations, examinePreview, type Judged } from "./judge.js";
import { besidePendingSteps } from "./judge-plan.js";
import { isSameValue, isSpecial } from "./leaves.js";
import type { Deciding } from "./observations.js";
import { inTermsOf, withUrns } from "./planned.js";
import { namesIn, variesIn, withNames } from "./varying.js";

/** Judges the preview of the real stack, after the import. Its verdict takes the place of the rehearsal's. */
export function* confirmPreview(preview: EngineLog, fromRehearsal: Expectations): Deciding<Judged> {
  const { upgrade, checks } = fromRehearsal;
  const carriedOver = fromRehearsal.excused.filter(isShownByNoStep);
  if (preview.errors.length > 0) {
    const failure = joined({ anomalies: [errorAnomaly(preview.errors, upgrade)], excused: carriedOver });
    return described(failure, upgrade);
  }

  const expectations = underNamesOf(preview, fromRehearsal);
  const shown = differencesIn(preview).filter((difference) => !isJudgedAlready(difference, expectations));
  const expected = subtract(shown, expectations.excused.map(withAnyArchiveHash));
  const allowed = allow(expected.rest, upgrade);
  const explained = { excused: [...expected.excused, ...allowed.excused], rest: allowed.rest };
  const steps = yield* explainByNewBaseline(explained, preview, expectations);

  const { differences, exposed } = compareRecords(preview, steps.excused, expectations);
  const records = allow(differences, upgrade);
  const findings = joined(examinePreview(preview, checks), {
    anomalies: [
      ...changeAnomalies(steps.rest, upgrade),
      ...changeAnomalies(records.rest, upgrade),
      ...exposed.map((each) => plannedExposure(each, upgrade)),
    ],
    excused: [...steps.excused, ...records.excused, ...carriedOver],
  });
  return described(findings, upgrade);
}

/** No step of a preview can show such a difference, so the rehearsal's excuse for it is carried over to the report. */
function isShownByNoStep({ kind, isBetweenPlans }: Difference): boolean {
  return isBetweenPlans || kind === "output-lost" || kind === "id-change";
}

/** Gives the resources whose names vary with every run the names that they have in this preview. */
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

/**
 * Whether the difference is a secret stack output that only seems to change. This preview cannot read secrets, but the
 * rehearsal could: its engine named the output too, and the value turned out to be the same.
 */
function isJudgedAlready({ kind, leaf }: Difference, { reference, excused }: Expectations): boolean {
  if (kind !== "output" || !leaf?.isMasked || !reference?.isRehearsal) return false;
  const name = String(leaf.path[0]);
  const isPending = excused.some((each) => each.kind === "output" && each.leaf?.path[0] === name);
  return !isPending && reference.preview.stackOutputs.paths.includes(name);
}

/** Lets an excuse accept any new value of an archive. One of the project's folder has the run's backup in it by now. */
function withAnyArchiveHash(expected: Excused): Excused {
  if (!isSpecial(expected.leaf?.after)) return expected;
  return { ...expected, excuse: { ...expected.excuse, varies: true } };
}

/**
 * An input can hold the minute or the day, which may have moved on since the rehearsal. So if an input has an
 * unexpected value, this takes a new baseline to see whether the old version has it too.
 */
function* explainByNewBaseline(
  steps: Partition<Difference>,
  preview: EngineLog,
  { upgrade, excused }: Expectations,
): Deciding<Partition<Difference>> {
  const isNewInput = ({ leaf }: Difference): boolean => Boolean(leaf?.isInput && !isSameValue(leaf.before, leaf.after));
  if (!steps.rest.some(isNewInput)) return steps;
  const { value: baseline } = yield* findBaseline({}, upgrade);
  if (!baseline) return steps;

  const inEarlierBaselineAt = byLeaf(excused.filter(({ excuse }) => excuse.because === "baseline"));
  const aligned = inTermsOf(preview, baseline.preview, renamesOf(upgrade.hops));
  const pendingNow = knownFrom(aligned, "baseline").map((pending) => {
    const varies = inEarlierBaselineAt(pending).some((earlier) => !hasSameValue(earlier, pending));
    return { ...pending, excuse: { ...pending.excuse, varies } };
  });
  return andThen(steps, pendingNow);
}

/**
 * Compares the options, and looks for exposed secrets. The values that no step names and the dropped edits are compared
 * only with `--preview-in-place`, since the rehearsal has done that otherwise.
 */
function compareRecords(
  preview: EngineLog,
  excused: readonly Excused[],
  { reference, variation }: Expectations,
): Pick<PlanComparison, "differences" | "exposed"> {
  const { differences, exposed } = comparePlans(preview, reference);
  const isInPlace = reference !== undefined && !reference.isRehearsal;
  const dropped = isInPlace && reference.isSameSource ? droppedChanges(preview, reference.preview).edits : [];
  const varies = variesIn(variation);
  const isComparable = (difference: Difference): boolean => !varies(difference) && !isSpecial(difference.leaf?.after);
  const inRecords = besidePendingSteps(differences, isInPlace ? excused : [], preview);
  return { differences: [...inRecords, ...dropped].filter(isComparable), exposed };
}
