import type { Notice } from "../report.js";
import { renamed, reversed } from "../state/urn.js";
import { changeAnomalies, type Findings, joined } from "./anomalies.js";
import { describeCommit, previewOnOldVersion, unlessFailed } from "./baseline.js";
import type { EngineLog } from "./engine-log.js";
import { allow, isAllowed } from "./excuses.js";
import { previewOnTarget } from "./explain-by-baseline.js";
import { changesDeployedOutputs, type Hidden, hidden, hiddenIn } from "./hidden.js";
import { renamesOf } from "./hop-findings.js";
import { judgePlan, type Terms } from "./judge-plan.js";
import { ask, type Deciding, type View } from "./observations.js";
import { aliasesIn, inTermsOf, plannedAs } from "./planned.js";

interface Uncovered {
  findings: Findings;
  /** What is hidden still. */
  left: Hidden[];
}

/**
 * Asks the target about what pending changes hide, in previews of those resources alone: the others then give the program
 * the outputs that the state has. What the working source hides even so is judged in the deployed one.
 */
export function* judgeHidden(preview: EngineLog, view: View, terms: Terms): Deciding<Findings> {
  const all = hiddenIn(preview);
  const isWorthAsking = all.some(({ isDeployed }) => isDeployed) || changesDeployedOutputs(preview);
  const working = isWorthAsking ? yield* uncover(all, preview, view, terms) : { findings: joined(), left: all };
  if (working.findings.anomalies.length > 0) return working.findings;

  const deployed = yield* uncoverInDeployedSource(
    working.left.filter(({ isDeployed }) => isDeployed),
    preview,
    view,
    terms,
  );
  if (deployed.findings.anomalies.length > 0) return joined(working.findings, deployed.findings);

  const undeployed = working.left.filter(({ isDeployed }) => !isDeployed);
  const unreached = yield* neverReached(preview, [...deployed.left, ...undeployed], view, terms);
  return joined(
    working.findings,
    deployed.findings,
    leftHidden([...deployed.left, ...undeployed, ...unreached], terms),
  );
}

/** One hidden resource can hide the next with a pending change of its own, so this goes on while it helps. */
function* uncover(wanted: Hidden[], whole: EngineLog, view: View, terms: Terms): Deciding<Uncovered> {
  const nothing = { findings: joined(), left: wanted };
  if (wanted.length === 0) return nothing;
  const beforeAlias = reversed(aliasesIn(whole));
  const storedUrns = wanted.map(({ urn }) => renamed(urn, beforeAlias));
  // The engine refuses to leave out the create of something that a resource in the preview needs.
  const inWorkingSource = [...wanted, ...plannedAs("create", whole)].map(({ urn }) => urn);
  const only = [...new Set([...storedUrns, ...(view.commit ? [] : inWorkingSource)])].sort();

  const { value: preview } = yield* previewOnTarget("target", { ...view, only }, terms);
  if (!preview) return nothing;
  const judged = yield* judgePlan(preview, { ...view, only }, terms);
  const { anomalies, unjudged, excused, notices } = judged.findings;
  if (unjudged.length > 0) return nothing;
  // The pending changes are those of the whole preview, and only an allowance or drift can add to them.
  const added = excused
    .filter(({ excuse }) => excuse.because !== "baseline")
    .map((each) => ({ ...each, isBetweenPlans: true }));
  const findings = joined({ anomalies, excused: added, notices });

  const stillHidden = urnsHiddenIn(judged.preview, only);
  const left = wanted.filter(({ urn }) => stillHidden.has(renamed(urn, beforeAlias)));
  if (left.length === wanted.length || anomalies.length > 0) return { findings, left };
  const rest = yield* uncover(left, whole, view, terms);
  return { findings: joined(findings, rest.findings), left: rest.left };
}

/** By the URNs that the state has. An older engine passes over a resource whose new name is not among `only`. */
function urnsHiddenIn(preview: EngineLog, only: readonly string[]): Set<string> {
  const aliases = aliasesIn(preview);
  const passedOver = [...aliases].filter(([, urn]) => !only.includes(urn)).map(([stored]) => stored);
  const beforeAlias = reversed(aliases);
  return new Set([...hiddenIn(preview).map(({ urn }) => renamed(urn, beforeAlias)), ...passedOver]);
}

function* uncoverInDeployedSource(wanted: Hidden[], whole: EngineLog, view: View, terms: Terms): Deciding<Uncovered> {
  const { baselineRef } = terms;
  if (wanted.length === 0) return { findings: joined(), left: wanted };
  if (baselineRef) return yield* uncover(wanted, whole, { ...view, commit: baselineRef }, terms);

  for (const commit of yield* ask({ about: "deployedCommits" })) {
    const { findings, left } = yield* uncover(wanted, whole, { ...view, commit: commit.id }, terms);
    if (left.length === wanted.length) continue;
    const message = `What the pending changes hide was judged in ${describeCommit(commit)}.`;
    return { findings: joined(findings, { notices: [{ kind: "baseline", message }] }), left };
  }
  return { findings: joined(), left: wanted };
}

/** A resource that even the deployed commit seems to delete is one that no preview reaches, and every `up` does. */
function* neverReached(preview: EngineLog, known: readonly Hidden[], view: View, terms: Terms): Deciding<Hidden[]> {
  const dealtWith = new Set(known.map(({ urn }) => urn));
  const only = plannedAs("delete", preview)
    .map(({ urn }) => urn)
    .filter((urn) => !dealtWith.has(urn) && !isAllowed({ kind: "delete", urn }, terms))
    .sort();
  if (only.length === 0) return [];
  const recorded = (yield* ask({ about: "deployedCommits" })).find(({ evidence }) => evidence === "history");
  if (!recorded) return [];

  const atCommit = { ...view, commit: recorded.id, only };
  const { value: deployed } = unlessFailed(yield* previewOnOldVersion("baseline", atCommit, terms));
  const deleted = deployed ? plannedAs("delete", inTermsOf(preview, deployed, renamesOf(terms.hops))) : [];
  return deleted.filter(({ urn }) => only.includes(urn)).map(({ urn }) => hidden(urn, true));
}

/** What is deployed and stays hidden cannot be judged, unless the user has accepted that. What is new is only named. */
export function leftHidden(left: readonly Hidden[], terms: Terms): Findings {
  const { excused, rest } = allow(
    left.filter(({ isDeployed }) => isDeployed),
    terms,
  );
  const undeployed = new Set(left.filter(({ isDeployed }) => !isDeployed).map(({ urn }) => urn));
  const message = "Not checked: what the target makes of the new values that only the next `up` can tell.";
  const notices = [...undeployed].map((urn): Notice => ({ kind: "not-checked", urn, message }));
  return joined({ excused, unjudged: changeAnomalies(rest, terms), notices });
}
