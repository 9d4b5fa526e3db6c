import { changeAnomaly, driftAnomaly } from "../../core/gate/anomalies.js";
import { allow, asKnown, subtract } from "../../core/gate/changes.js";
import { type Expectations, examinePreview, type Findings } from "../../core/gate/examine-preview.js";
import type { Status } from "../../core/report.js";
import { resourcesOn } from "../../core/state/providers.js";
import type { Baseline } from "./baseline.js";
import type { StackContext } from "./context.js";
import { type Candidate, lostOutputs } from "./lost-outputs.js";
import { renamesOf, sighted } from "./sightings.js";
import type { Arrived } from "./walked.js";

export interface Verdict extends Findings {
  status: Extract<Status, "rehearsed" | "blocked" | "inconclusive">;
  reason?: string;
  /** For the confirming preview. */
  expectations: Expectations;
}

/** Decides what the upgrade adds to what would have happened anyway. The cheapest explanations are tried first. */
export async function judge(context: StackContext, arrived: Arrived, baseline: Baseline): Promise<Verdict> {
  const { hops, preview } = arrived;
  const checks = versionChecks(context, arrived);
  const previewed = preview && examinePreview(preview, { checks, known: [] });
  const lost = await lostOutputs(context.session.plugins, arrived);
  const idChanges = sighted(hops, (made) => made.findings.idChanges);

  const allowed = allow<Candidate>([...(previewed?.changes ?? []), ...lost.candidates, ...idChanges], context.moves);
  const findings: Findings = {
    anomalies: previewed?.anomalies ?? [],
    pendingChanges: allowed.accepted,
    notices: [...(previewed?.notices ?? []), ...lost.notices],
  };
  const inquiry = { context, arrived, baseline, findings };
  const unexplained = await lessDrift(inquiry, await lessBaseline(inquiry, allowed.rest));

  const isCertain = findings.anomalies.length > 0 || unexplained.some(({ unjudged }) => !unjudged);
  const verdict = {
    ...findings,
    anomalies: [...findings.anomalies, ...unexplained.map(changeAnomaly)],
    expectations: { checks, known: findings.pendingChanges },
  };
  if (isCertain) return { ...verdict, status: "blocked" };
  if (unexplained.length === 0) return { ...verdict, status: "rehearsed" };
  const reason = "There are differences, and nothing to tell whether the upgrade causes them.";
  return { ...verdict, status: "inconclusive", reason };
}

/** Each step below adds what it explains to `findings`, and returns the rest. */
interface Inquiry {
  context: StackContext;
  arrived: Arrived;
  baseline: Baseline;
  findings: Findings;
}

const isFromPreview = ({ kind }: Candidate): boolean => kind !== "output-lost" && kind !== "id-change";

async function lessBaseline(
  { context, arrived, baseline, findings }: Inquiry,
  candidates: Candidate[],
): Promise<Candidate[]> {
  // Without a rehearsed preview, the baseline is what the confirming one will be held against.
  const isInPlace = !arrived.preview && context.options.previewInPlace;
  if (!candidates.some(isFromPreview) && !isInPlace) return candidates;

  const before = await baseline.changes();
  if (before.missing !== undefined) {
    findings.notices.push({ kind: "no-baseline", message: `No baseline could be taken. ${before.missing}` });
    return candidates.map((candidate) => (isFromPreview(candidate) ? { ...candidate, unjudged: true } : candidate));
  }
  const known = asKnown(before.value, "baseline", renamesOf(arrived.hops));
  const { accepted, rest } = subtract(candidates, known);
  findings.pendingChanges.push(...(isInPlace ? known : accepted));
  return rest;
}

async function lessDrift(
  { context, arrived, baseline, findings }: Inquiry,
  candidates: Candidate[],
): Promise<Candidate[]> {
  const hasNoBaseline = findings.notices.some(({ kind }) => kind === "no-baseline");
  if (hasNoBaseline || candidates.every(({ kind }) => kind === "id-change")) return candidates;

  const drift = await baseline.drift();
  if (drift.missing !== undefined) {
    findings.notices.push({ kind: "not-checked", message: `Not checked: whether this is drift. ${drift.missing}` });
    return candidates;
  }
  const known = asKnown(drift.value, "drift", renamesOf(arrived.hops));
  return candidates.flatMap((candidate) => {
    const own = known.filter(({ urn }) => urn === candidate.urn);
    const { accepted, rest } = subtract([candidate], own);
    if (context.options.acceptDrift) findings.pendingChanges.push(...accepted);
    else findings.anomalies.push(...accepted.map((change) => driftAnomaly(change, candidate.seen)));
    return rest;
  });
}

function versionChecks({ moves }: StackContext, { hops, state }: Arrived): Expectations["checks"] {
  const received = sighted(hops, ({ leg, patched }) =>
    patched.applied.map(({ id, urn }) => ({
      id,
      urn: patched.renames.get(urn) ?? urn,
      at: leg.move.rules.patches.find((patch) => patch.id === id)?.at ?? leg.version,
    })),
  );
  return moves.map((move) => ({
    move,
    patches: received.filter(({ seen }) => seen.move === move),
    hasResources: resourcesOn(state, move.plugin.name, move.to).length > 0,
  }));
}
