import type { Notice } from "../report.js";
import { packageOf } from "../state/providers.js";
import { hasProperty } from "../state/schema.js";
import { typeOf } from "../state/urn.js";
import {
  changeAnomalies,
  driftAnomalies,
  type Findings,
  joined,
  mayBeOutput,
  unknownStepAnomaly,
} from "./anomalies.js";
import { type Difference, differencesIn, noticesIn, unknownSteps } from "./changes.js";
import type { EngineLog } from "./engine-log.js";
import { allow, byLeaf, type Excuse, type Excused, hasSameValue, type Partition, subtract } from "./excuses.js";
import { renamesOf } from "./hop-findings.js";
import { isNeed, type Need, type Observations, type Observed, type Upgrade } from "./observations.js";
import { onOldVersion, previewAfterRefresh, unlessFailed } from "./old-version.js";
import { checkVersions, type VersionCheck } from "./version-check.js";

/** What stands whatever the baseline. */
export function examinePreview(preview: EngineLog, checks: readonly VersionCheck[]): Findings {
  const bumps = checks.map(({ bump }) => bump);
  const message = "No provider is known to move, so nothing shows that the preview ran on the target.";
  const hint = "Name the upgrade with --provider and --to.";
  return joined(
    { anomalies: checks.length === 0 ? [{ kind: "stale-version", paths: [], message, hint }] : [] },
    { anomalies: unknownSteps(preview).map((step) => unknownStepAnomaly(step, bumps)), notices: noticesIn(preview) },
    ...checks.map((check) => checkVersions(preview, check)),
  );
}

/** Whether a preview, or the part of it so far, shows a difference that no allowance covers. */
export function needsBaseline(preview: EngineLog, bumps: Upgrade["bumps"]): boolean {
  // Until its `replace` step has come, half of a replacement would pass for a create or a delete.
  const steps = preview.steps.filter(({ op }) => op !== "create-replacement" && op !== "delete-replaced");
  return allow(differencesIn({ ...preview, steps }), bumps).rest.length > 0;
}

/** Finds which of a preview's differences the upgrade brings. The cheapest explanations are tried first. */
export function judgeDifferences(
  preview: EngineLog,
  upgrade: Upgrade & { acceptDrift: boolean },
  seen: Observations,
): Need | Findings {
  const allowed = allow(differencesIn(preview), upgrade.bumps);
  if (allowed.rest.length === 0) return joined({ excused: allowed.excused });

  const baseline = baselineFor(allowed.rest, upgrade, seen);
  if (isNeed(baseline)) return baseline;
  if (!baseline.value) {
    const unjudged = changeAnomalies(allowed.rest, upgrade);
    return joined({ excused: allowed.excused, unjudged, notices: [noBaseline(baseline.missing)] });
  }
  let parts = andThen(allowed, baseline.value);
  const notices = unsureExcuses(parts.excused);

  if (parts.rest.length > 0) {
    const drift = driftOf(upgrade, seen);
    if (isNeed(drift)) return drift;
    if (drift.value) parts = andThen(parts, drift.value);
    else notices.push({ kind: "not-checked", message: `Not checked: whether this is drift. ${drift.missing}` });
  }

  const own = parts.rest;
  const isRefused = ({ excuse }: Excused): boolean => excuse.because === "drift" && !upgrade.acceptDrift;
  if (own.some(mayBeOutput) && !seen.schemas) return { needs: "schemas" };
  const isOutput = (difference: Difference): boolean => {
    const type = typeOf(difference.urn);
    const schema = mayBeOutput(difference) && seen.schemas?.get(packageOf(type));
    const has = (side: "inputs" | "outputs"): boolean =>
      !!schema && hasProperty(schema, type, side, difference.leaf?.path ?? []);
    return has("outputs") && !has("inputs");
  };
  const refused = parts.excused.filter(isRefused);
  return joined({
    anomalies: [...driftAnomalies(refused, upgrade), ...changeAnomalies(own, upgrade, isOutput)],
    excused: parts.excused.filter((each) => !isRefused(each)),
    notices,
  });
}

function andThen({ excused, rest }: Partition<Difference>, known: readonly Excused[]): Partition<Difference> {
  const next = subtract(rest, known);
  return { excused: [...excused, ...next.excused], rest: next.rest };
}

/**
 * What the next `up` would have done anyway. If one of `differences` has another value there, or if they are not known
 * yet, a second baseline tells which values are new on every run.
 */
export function baselineFor(
  differences: readonly Difference[] | undefined,
  upgrade: Upgrade,
  seen: Observations,
): Need | Observed<Excused[]> {
  if (!seen.baseline) return { needs: "baseline" };
  const first = knownFrom(onOldVersion(seen.baseline, upgrade), "baseline", upgrade);
  if (!first.value) return first;
  const knownAt = byLeaf(first.value);
  const isInDoubt = differences
    ? subtract(differences, first.value).rest.some((each) => knownAt(each).length > 0)
    : first.value.some(({ leaf }) => leaf);
  if (!isInDoubt) return first;

  if (!seen.secondBaseline) return { needs: "secondBaseline" };
  const againAt = byLeaf(knownFrom(onOldVersion(seen.secondBaseline, upgrade), "baseline", upgrade).value ?? []);
  const varies = (known: Excused): boolean => againAt(known).some((again) => !hasSameValue(known, again));
  return {
    value: first.value.map((each) => (varies(each) ? { ...each, excuse: { ...each.excuse, varies: true } } : each)),
  };
}

export function driftOf(upgrade: Upgrade, seen: Observations): Need | Observed<Excused[]> {
  const preview = previewAfterRefresh(upgrade, seen);
  return isNeed(preview) ? preview : knownFrom(preview, "drift", upgrade);
}

/** The differences on the old version, under the URNs that the upgrade has given their resources. */
function knownFrom(observed: Observed<EngineLog>, because: Excuse["because"], { hops }: Upgrade): Observed<Excused[]> {
  const preview = unlessFailed(observed);
  if (!preview.value) return preview;
  const renames = renamesOf(hops);
  const excuse = { because };
  return {
    value: differencesIn(preview.value).map((each) => ({ ...each, urn: renames.get(each.urn) ?? each.urn, excuse })),
  };
}

export function noBaseline(why: string): Notice {
  return { kind: "no-baseline", message: `No baseline could be taken. ${why}` };
}

/** Where the baseline has the same leaf, but nothing shows that it has the same value. */
export function unsureExcuses(excused: readonly Excused[]): Notice[] {
  return excused.flatMap(({ urn, leaf, excuse }): Notice[] => {
    const why = excuse.varies ? "has another value in every preview" : leaf?.isMasked && "holds a secret";
    const message = `Not checked: whether the upgrade also changes ${leaf?.shownPath}, which ${why}.`;
    return why && !excuse.allowance ? [{ kind: "not-checked", urn, message }] : [];
  });
}
