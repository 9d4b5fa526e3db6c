import type { Notice } from "../report.js";
import { renamed, reversed } from "../state/urn.js";
import { changeAnomalies } from "./anomalies.js";
import { describeCommit, previewOnOldVersion, unlessFailed } from "./baseline.js";
import type { EngineLog } from "./engine-log.js";
import { allow, isAllowed } from "./excuses.js";
import { previewOnTarget } from "./explain-by-baseline.js";
import { type GateFindings, joined } from "./gate-findings.js";
import { changesDeployedOutputs, type HiddenItem, hidden, hiddenIn } from "./hidden.js";
import { renamesOf } from "./hop-findings.js";
import { judgePlan } from "./judge-plan.js";
import { ask, type Deciding, type UpgradeToJudge, type View } from "./observations.js";
import { aliasesIn, inTermsOf, plannedAs } from "./planned.js";

interface Uncovered {
  findings: GateFindings;
  stillHidden: HiddenItem[];
}

/**
 * Judges the resources and values that pending changes hide, by previewing only those resources with `--target`. The
 * other resources then give the program the outputs that the state has. Whatever the working source hides even so is
 * judged in the deployed commit.
 */
export function* judgeHidden(preview: EngineLog, view: View, upgrade: UpgradeToJudge): Deciding<GateFindings> {
  const items = hiddenIn(preview);
  const canUncover = items.some(({ isDeployed }) => isDeployed) || changesDeployedOutputs(preview);
  const inWorkingSource = canUncover ? yield* uncover(items, preview, view, upgrade) : nothingUncovered(items);
  if (inWorkingSource.findings.anomalies.length > 0) return inWorkingSource.findings;

  const deployed = inWorkingSource.stillHidden.filter(({ isDeployed }) => isDeployed);
  const undeployed = inWorkingSource.stillHidden.filter(({ isDeployed }) => !isDeployed);
  const inDeployedCommit = yield* uncoverInDeployedCommit(deployed, preview, view, upgrade);
  const findings = joined(inWorkingSource.findings, inDeployedCommit.findings);
  if (inDeployedCommit.findings.anomalies.length > 0) return findings;

  const stillHidden = [...inDeployedCommit.stillHidden, ...undeployed];
  const unreached = yield* neverReached(preview, stillHidden, view, upgrade);
  return joined(findings, leftHidden([...stillHidden, ...unreached], upgrade));
}

function nothingUncovered(items: HiddenItem[]): Uncovered {
  return { findings: joined(), stillHidden: items };
}

/**
 * One hidden resource can hide the next with a pending change of its own, so this repeats for as long as it uncovers
 * more.
 */
function* uncover(
  items: HiddenItem[],
  fullPreview: EngineLog,
  view: View,
  upgrade: UpgradeToJudge,
): Deciding<Uncovered> {
  if (items.length === 0) return nothingUncovered(items);
  const only = urnsToTarget(items, fullPreview, view);
  const { value: preview } = yield* previewOnTarget("target", { ...view, only }, upgrade);
  if (!preview) return nothingUncovered(items);
  const judged = yield* judgePlan(preview, { ...view, only }, upgrade);
  const { anomalies, unjudged, excused, notices } = judged.findings;
  if (unjudged.length > 0) return nothingUncovered(items);

  // The full preview has listed the baseline's pending changes already. Only an allowance or drift can add to them.
  const added = excused.filter(({ excuse }) => excuse.because !== "baseline");
  const findings = joined({ anomalies, excused: added.map((each) => ({ ...each, isBetweenPlans: true })), notices });

  const hiddenUrns = storedUrnsHiddenIn(judged.preview, only);
  const beforeAlias = reversed(aliasesIn(fullPreview));
  const stillHidden = items.filter(({ urn }) => hiddenUrns.has(renamed(urn, beforeAlias)));
  if (stillHidden.length === items.length || anomalies.length > 0) return { findings, stillHidden };
  const next = yield* uncover(stillHidden, fullPreview, view, upgrade);
  return { findings: joined(findings, next.findings), stillHidden: next.stillHidden };
}

/** The URNs for `--target`. A deployed commit knows its resources only by the URNs that the state has. */
function urnsToTarget(items: readonly HiddenItem[], fullPreview: EngineLog, view: View): string[] {
  const beforeAlias = reversed(aliasesIn(fullPreview));
  const urns = new Set(items.map(({ urn }) => renamed(urn, beforeAlias)));
  if (!view.commit) {
    // All creates are included, because the engine refuses to skip the create of something that a target needs.
    for (const { urn } of [...items, ...plannedAs("create", fullPreview)]) urns.add(urn);
  }
  return [...urns].sort();
}

/** The resources that a targeted preview still hides, by the URNs that the state has. */
function storedUrnsHiddenIn(preview: EngineLog, only: readonly string[]): Set<string> {
  const aliases = aliasesIn(preview);
  const beforeAlias = reversed(aliases);
  const urns = new Set(hiddenIn(preview).map(({ urn }) => renamed(urn, beforeAlias)));
  // An older engine skips an aliased resource whose new URN is not among the targets.
  for (const [storedUrn, newUrn] of aliases) {
    if (!only.includes(newUrn)) urns.add(storedUrn);
  }
  return urns;
}

function* uncoverInDeployedCommit(
  items: HiddenItem[],
  fullPreview: EngineLog,
  view: View,
  upgrade: UpgradeToJudge,
): Deciding<Uncovered> {
  const { baselineRef } = upgrade;
  if (items.length === 0) return nothingUncovered(items);
  if (baselineRef) return yield* uncover(items, fullPreview, { ...view, commit: baselineRef }, upgrade);

  for (const commit of yield* ask({ about: "deployedCommits" })) {
    const { findings, stillHidden } = yield* uncover(items, fullPreview, { ...view, commit: commit.id }, upgrade);
    if (stillHidden.length === items.length) continue;
    const message = `What the pending changes hide was judged in ${describeCommit(commit)}.`;
    return { findings: joined(findings, { notices: [{ kind: "baseline", message }] }), stillHidden };
  }
  return nothingUncovered(items);
}

/**
 * Finds the resources that the program declares only in a real `up`, and in no preview. They are recognized because a
 * preview of the deployed commit, which has created them, seems to delete them too.
 */
function* neverReached(
  preview: EngineLog,
  alreadyHidden: readonly HiddenItem[],
  view: View,
  upgrade: UpgradeToJudge,
): Deciding<HiddenItem[]> {
  const hiddenUrns = new Set(alreadyHidden.map(({ urn }) => urn));
  const deletedUrns = plannedAs("delete", preview).map(({ urn }) => urn);
  const only = deletedUrns.filter((urn) => !hiddenUrns.has(urn) && !isAllowed({ kind: "delete", urn }, upgrade)).sort();
  if (only.length === 0) return [];
  const commits = yield* ask({ about: "deployedCommits" });
  const deployedCommit = commits.find(({ evidence }) => evidence === "history");
  if (!deployedCommit) return [];

  const atCommit = { ...view, commit: deployedCommit.id, only };
  const { value: deployed } = unlessFailed(yield* previewOnOldVersion("baseline", atCommit, upgrade));
  if (!deployed) return [];
  const deletedThere = plannedAs("delete", inTermsOf(preview, deployed, renamesOf(upgrade.hops)));
  return deletedThere.filter(({ urn }) => only.includes(urn)).map(({ urn }) => hidden(urn, true));
}

/**
 * Findings for the items that stay hidden. A deployed one is unjudged unless it is allowed, and a new one gets a
 * notice.
 */
export function leftHidden(items: readonly HiddenItem[], upgrade: UpgradeToJudge): GateFindings {
  const deployed = items.filter(({ isDeployed }) => isDeployed);
  const { excused, rest } = allow(deployed, upgrade);
  const undeployedUrns = new Set(items.filter(({ isDeployed }) => !isDeployed).map(({ urn }) => urn));
  const message = "Not checked: what the target makes of the new values that only the next `up` can tell.";
  const notices = [...undeployedUrns].map((urn): Notice => ({ kind: "not-checked", urn, message }));
  return joined({ excused, unjudged: changeAnomalies(rest, upgrade), notices });
}
