import { distinctBy } from "../collections.js";
import type { JsonObject } from "../json.js";
import type { Anomaly } from "../report.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import { renamed } from "../state/urn.js";
import { mentions } from "../text.js";
import { lastHopOf, placeOf } from "./anomalies.js";
import { previewAfterOldRefresh, previewOnOldVersion, stateAfterOldRefresh } from "./baseline.js";
import { asChanges } from "./changes.js";
import { compileErrorsIn, type EngineError, errorsBeyond, isResourceFailure } from "./engine-errors.js";
import type { EngineLog } from "./engine-log.js";
import { renamesOf } from "./hop-findings.js";
import { isBookkeeping, isSameValue, type ValueLeaf, visibleLeavesOf } from "./leaves.js";
import { ask, type Deciding, type Upgrade } from "./observations.js";
import { refreshOnOldVersion } from "./old-refresh.js";

/** A refresh or the preview has failed on the way to the target. */
export interface Failed extends Upgrade {
  errors: readonly EngineError[];
  during: "refresh" | "preview";
  /** Present if the failure was in the preview. */
  preview?: EngineLog;
}

export interface Blame {
  /** The errors that the upgrade brings. If there are none, and no drift either, the stack was failing already. */
  errors: EngineError[];
  /** Anomalies for the errors that the old version gives too, but only once the state is refreshed. */
  drift: Anomaly[];
}

/** Decides which errors the upgrade causes, by trying the same operation on the old version. */
export function* judgeFailure(failed: Failed): Deciding<Blame> {
  if (failed.during === "refresh") {
    const { value: oldRefresh } = yield* refreshOnOldVersion(failed);
    return { errors: errorsOfUpgrade(failed, oldRefresh?.errors), drift: [] };
  }

  if (yield* failsToCompileAtSite(failed.errors)) return { errors: [...failed.errors], drift: [] };
  const view = { commit: failed.baselineRef };
  const { value: baseline } = yield* previewOnOldVersion("baseline", view, failed);
  const mayBeDrift = baseline?.errors.length === 0 && mayComeFromState(failed.preview);
  if (!mayBeDrift) return { errors: errorsOfUpgrade(failed, baseline?.errors), drift: [] };

  const { value: afterOldRefresh } = yield* previewAfterOldRefresh(view, failed);
  const errors = errorsOfUpgrade(failed, afterOldRefresh?.errors);
  const fromDrift = failed.errors.filter((error) => !errors.includes(error));
  const { value: refreshed } = yield* stateAfterOldRefresh(failed);
  const drift = distinctBy(fromDrift, ({ urn }) => urn).map((error) =>
    driftAnomaly(error, refreshed ?? failed.start, failed),
  );
  return { errors, drift };
}

/**
 * A program that fails before its first resource, as one that does not compile, has read nothing of the state. Without a
 * `preview`, it was a refresh that failed.
 */
export function mayComeFromState(preview: EngineLog | undefined): boolean {
  return !preview || preview.steps.some(({ provider }) => provider);
}

/**
 * Whether the compiler complains of a name, on a line where the target changes that very name. The old version need not
 * be tried then, since it cannot have that error.
 */
function* failsToCompileAtSite(errors: readonly EngineError[]): Deciding<boolean> {
  const complaints = errors.flatMap(compileErrorsIn);
  if (complaints.length === 0) return false;
  const sites = yield* ask({ about: "sites" });
  return complaints.some(({ file, line, message }) =>
    sites.some(
      (site) =>
        site.line === line &&
        isSameFile(site.file, file) &&
        site.subject !== undefined &&
        mentions(message, site.subject),
    ),
  );
}

/** The compiler and the rewriter may count a path from different folders. */
function isSameFile(one: string, other: string): boolean {
  return `/${one}`.endsWith(`/${other}`) || `/${other}`.endsWith(`/${one}`);
}

/**
 * The errors that the old version does not have too. A provider's failure matches any failure on the same resource,
 * whatever its message. An error of the program has no resource, so it is matched by its message.
 */
function errorsOfUpgrade({ errors, hops, during }: Failed, onOldVersion: readonly EngineError[] = []): EngineError[] {
  const renames = renamesOf(hops);
  const failingOnOld = new Set(onOldVersion.filter(isResourceFailure).map(({ urn }) => renamed(urn, renames)));
  // A preview stops at its first errors, so two previews may meet the same fault on different resources. There, a
  // provider's failure is matched by its message as well.
  const matchedByMessage = onOldVersion.filter((error) => during === "preview" || !isResourceFailure(error));
  const withNewMessage = errorsBeyond(errors, matchedByMessage);
  return withNewMessage.filter((error) => !isResourceFailure(error) || !failingOnOld.has(error.urn));
}

/** The inputs whose outputs have moved away from them between the deployment and the refresh. */
function driftedInputs(deployed: Resource | undefined, refreshed: Resource | undefined): ValueLeaf[] {
  const inputs = deployed?.inputs ?? {};
  // An output that has always differed from its input, as by being normalized, has not drifted.
  const atDeployment = inputsThatDiffer(inputs, deployed?.outputs);
  const deployedOutputs = new Map(atDeployment.map((leaf) => [leaf.path.join(), leaf.before]));
  const afterRefresh = inputsThatDiffer(inputs, refreshed?.outputs);
  return afterRefresh.filter(({ path, before }) => !isSameValue(deployedOutputs.get(path.join()), before));
}

/** In each leaf, `before` is the output and `after` is the input. */
function inputsThatDiffer(inputs: JsonObject, outputs: JsonObject = {}): ValueLeaf[] {
  const diff = { urn: "", paths: [], old: { inputs, outputs }, new: { inputs } };
  const names = Object.keys(inputs).filter((name) => !isBookkeeping(name));
  return names.flatMap((name) => visibleLeavesOf(diff, name));
}

function driftAnomaly({ urn, message }: EngineError, refreshed: State, failed: Failed): Anomaly {
  const renames = renamesOf(failed.hops);
  const resourceIn = (state: State): Resource | undefined =>
    resourcesOf(state).find((resource) => !resource.delete && renamed(resource.urn, renames) === urn);
  const leaves = driftedInputs(resourceIn(failed.start), resourceIn(refreshed));
  const differences = leaves.map((leaf) => ({ kind: "update" as const, urn: urn ?? "", leaf }));
  const [change] = asChanges(differences, failed);
  const properties = change ? change.paths.join(", ") : "the property";
  return {
    kind: "drift",
    cause: "cloud",
    refreshOnly: true,
    urn,
    paths: change?.paths ?? [],
    ...(change && { values: change.values }),
    ...placeOf(lastHopOf(urn, failed.bumps)),
    message: `Something was changed outside Pulumi, which a plain bump would not show yet. After a refresh, the preview fails on the old version too:\n${message}`,
    hint: `If something else manages it, as an autoscaler does, list ${properties} in the resource's \`ignoreChanges\`. Otherwise put the outside change into the program. --accept-drift cannot pass a preview that fails.`,
  };
}
