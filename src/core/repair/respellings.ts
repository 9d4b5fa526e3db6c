// A release can want another spelling of a value that the state has already: nothing for `""`, a text for its digest, or
// the same JSON in another order. It then plans a change that nobody asked for, which writing that spelling takes away.
import { groupBy } from "../collections.js";
import { findBaseline } from "../gate/baseline.js";
import { type Difference, differencesIn } from "../gate/changes.js";
import type { EngineLog } from "../gate/engine-log.js";
import { allow, byLeaf } from "../gate/excuses.js";
import { endOf, renamesOf } from "../gate/hop-findings.js";
import { isSameValue, UNKNOWN } from "../gate/leaves.js";
import type { Deciding, Upgrade } from "../gate/observations.js";
import { inTermsOf } from "../gate/planned.js";
import type { Json } from "../json.js";
import type { TargetedPatch } from "../patch/apply-patches.js";
import { isRespelling } from "../patch/respell.js";
import { movingResources } from "../path/held.js";
import { type Bump, patchFor } from "../path/hops.js";
import type { Operation } from "../rules/operations.js";
import { valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { containsEncrypted, unlessEncrypted } from "../state/secrets.js";
import { type Resource, resourcesOf, type Side } from "../state/state.js";
import { renamed, typeOf } from "../state/urn.js";
import { sha256 } from "../text.js";

export const RESPELLING_REASON = "The target spells these values differently. They say the same as before.";

interface Respelling {
  difference: Difference;
  operations: Operation[];
  /** The program gives what it last deployed. If not, only the baseline can show that this is no edit of the user's. */
  isAsDeployed: boolean;
}

/** One patch for each resource of the bump that a preview would change, where the change is only one of spelling. */
export function* findRespellings(preview: EngineLog, bump: Bump, upgrade: Upgrade): Deciding<TargetedPatch[]> {
  const found = respellingsIn(preview, bump, upgrade);
  if (found.length === 0) return [];

  // An operation that the old version plans too is not the upgrade's to take away. With no old version, all of them are.
  const baseline = bump.from === bump.to ? undefined : (yield* findBaseline({}, upgrade)).value;
  const onOldVersion = byLeaf(
    baseline ? differencesIn(inTermsOf(preview, baseline.preview, renamesOf(upgrade.hops))) : [],
  );
  const added = found.filter(
    ({ difference, isAsDeployed }) => onOldVersion(difference).length === 0 && (isAsDeployed || baseline?.isSameSource),
  );
  return groupBy(added, ({ difference }) => difference.urn).map((group) => patchOf(group, bump));
}

function respellingsIn(preview: EngineLog, bump: Bump, upgrade: Upgrade): Respelling[] {
  const changes = differencesIn(preview).filter(({ kind }) => kind === "update" || kind === "replace");
  if (changes.length === 0) return [];
  const renames = renamesOf(upgrade.hops);
  const deployed = liveByUrn(resourcesOf(upgrade.start), (urn) => renamed(urn, renames));
  const stored = liveByUrn(movingResources(endOf(upgrade), bump, bump.to), String);
  const newInputs = new Map(preview.steps.map((step) => [step.urn, step.new.inputs ?? {}]));

  return allow(changes, upgrade).rest.flatMap((difference): Respelling[] => {
    const { urn, leaf } = difference;
    const resource = stored.get(urn);
    // A path within a secret would show the secret's keys.
    if (!resource || !leaf || leaf.shownPath !== formatPath(leaf.path)) return [];
    const { path } = leaf;
    const deployedInput = readAt(deployed.get(urn)?.inputs, path);
    const previewedInput = readAt(newInputs.get(urn), path);
    // What the preview cannot show comes from another resource, or is a secret. It is taken to be as it was deployed.
    const isHidden = isUnseen(leaf.after);
    const input = isHidden || isUnseen(previewedInput) ? deployedInput : previewedInput;
    const wanted: Record<Side, Json | undefined> = { inputs: input, outputs: isHidden ? deployedInput : leaf.after };
    if (isHidden && deployedInput === undefined) return [];

    const sides = (["inputs", "outputs"] as const).filter((side) =>
      isRespelling(readAt(resource[side], path), wanted[side]),
    );
    const operations = sides.map((side) => ({
      respell: { path: leaf.shownPath, in: side, value: wanted[side] ?? null },
    }));
    const isAsDeployed = isSameValue(deployedInput, input) || isListedAsDefault(newInputs.get(urn), path);
    return operations.length > 0 ? [{ difference, operations, isAsDeployed }] : [];
  });
}

function liveByUrn(resources: readonly Resource[], urnOf: (urn: string) => string): Map<string, Resource> {
  return new Map(resources.filter((resource) => !resource.delete).map((resource) => [urnOf(resource.urn), resource]));
}

function readAt(properties: Resource["inputs"], path: Path): Json | undefined {
  return unlessEncrypted(() => valueAt(properties ?? {}, path));
}

function isUnseen(value: Json | undefined): boolean {
  return containsEncrypted(value) || JSON.stringify(value ?? null).includes(UNKNOWN);
}

function isListedAsDefault(inputs: Resource["inputs"], path: Path): boolean {
  const defaults = readAt(inputs, [...path.slice(0, -1), "__defaults"]);
  return Array.isArray(defaults) && defaults.includes(String(path.at(-1)));
}

function patchOf(respellings: readonly Respelling[], { to }: Bump): TargetedPatch {
  const urn = respellings[0]?.difference.urn ?? "";
  const type = typeOf(urn);
  const operations = respellings.flatMap((respelling) => respelling.operations);
  // The id leaves out the values, which can be secret.
  const paths = operations.map(({ respell }) => [respell?.in, respell?.path]);
  const id = `respell-${type.replace(/.*:|\W/g, "")}-${sha256(JSON.stringify([type, paths])).slice(0, 6)}`;
  return patchFor([urn], { id, reason: RESPELLING_REASON, at: to, types: [type], operations });
}
