import { groupBy } from "../collections.js";
import type { StackCommands } from "../commands.js";
import type { Bump } from "../path/hops.js";
import type { Anomaly, Change, SuggestedAllowance } from "../report.js";
import { packageOf } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { hintFor, messageFor, messageForKind } from "./change-wording.js";
import { asChanges, type Difference, type Masking, sendsInputs } from "./changes.js";
import type { RefreshFindings } from "./compare-refresh.js";
import type { EngineStep } from "./engine-log.js";
import type { Exposure } from "./exposure.js";

/** The hop at which something was seen. */
export interface AtHop {
  bump: Bump;
  version: string;
}

export type DifferenceAtHop = Difference & { hop?: AtHop };

/**
 * The hop to which a preview's finding is put down: the last one of the resource's provider, or else the last of all.
 */
export function lastHopOf(urn: string | undefined, bumps: readonly Bump[]): AtHop | undefined {
  const provider = urn ? packageOf(typeOf(urn)) : undefined;
  const bump = bumps.find(({ plugin }) => plugin.name === provider) ?? bumps.at(-1);
  return bump && { bump, version: bump.to };
}

/** The fields of an anomaly that say at which hop it was seen. */
export function placeOf(hop: AtHop | undefined): Pick<Anomaly, "provider" | "hop"> {
  return hop ? { provider: hop.bump.plugin.name, hop: hop.version } : {};
}

export const ALLOW_HINT = "If it is expected, accept it with --allow REASON.";

export const NO_REFRESH_HINT =
  "To upgrade without reading a resource, list its type under `noRefresh` in upgrade-stack.yaml (see docs/plans.md).";

const MAY_HAVE_OUTPUTS_HINT = "Any that the provider only computes cannot be set.";

/** Whether the value is in no input. Only the schema can tell an output from an input that is left to its default. */
export function mayBeOutput({ kind, leaf }: Difference): boolean {
  return sendsInputs(kind) && leaf?.isInput === false;
}

/**
 * One anomaly for each resource and kind of change. Without `isOutput`, a hint warns that some values may be outputs.
 */
export function changeAnomalies<D extends DifferenceAtHop>(
  differences: readonly D[],
  { bumps, commands, ...masking }: Masking & { bumps: readonly Bump[]; commands: StackCommands },
  isOutput?: (difference: D) => boolean,
): Anomaly[] {
  const possibleOutputs = isOutput ? [] : differences.filter(mayBeOutput);
  const mayHaveOutputs = new Set(possibleOutputs.map(({ kind, urn }) => `${kind} ${urn}`));
  // Each lost output is an anomaly of its own, since different hops may lose different outputs.
  const groups = groupBy(differences, ({ kind, leaf }) => (kind === "output-lost" ? `${leaf?.shownPath}` : ""));
  const changes = groups.flatMap((group) => asChanges(group, masking, isOutput));

  return changes.map(({ first, ...change }) => {
    const hints = [hintFor(first, change.values ?? [], commands)];
    if (mayHaveOutputs.has(`${change.kind} ${change.urn}`)) hints.push(MAY_HAVE_OUTPUTS_HINT);
    hints.push(ALLOW_HINT);
    const hop = first.hop ?? lastHopOf(change.urn, bumps);
    const anomaly: Anomaly = {
      ...change,
      cause: change.kind === "hidden" ? "unknown" : "release",
      ...placeOf(hop),
      message: messageFor(first),
      hint: hints.join(" "),
      allowance: hop && allowanceFor(change, hop.bump),
    };
    // Only a difference that a refresh has made carries a hop of its own.
    return first.hop ? refreshOnly(anomaly) : anomaly;
  });
}

function allowanceFor({ kind, urn, paths, values = [] }: Change, bump: Bump): SuggestedAllowance {
  const allowance: SuggestedAllowance = { at: bump.to, urn, operation: kind, paths };
  if (values.length > 0) allowance.values = values.map(({ output, ...value }) => value);
  return allowance;
}

/** Marks an anomaly as one that comes with the refresh, and that a plain bump would not show yet. */
export function refreshOnly(anomaly: Anomaly): Anomaly {
  const remark = "A plain bump would not show this yet: it comes with the first refresh on the new version.";
  return { ...anomaly, refreshOnly: true, message: `${anomaly.message}\n${remark}` };
}

export function driftAnomalies(
  differences: readonly Difference[],
  { bumps, ...masking }: Masking & { bumps: readonly Bump[] },
): Anomaly[] {
  return asChanges(differences, masking).map(({ first, ...change }) => ({
    ...change,
    kind: "drift",
    cause: "cloud",
    refreshOnly: true,
    ...placeOf(lastHopOf(change.urn, bumps)),
    message: `${messageForKind(change.kind)} A refresh on the old version brings this too: something was changed outside Pulumi. A plain bump would not show it yet.`,
    hint: "Put the outside change into the program, or list the property in `ignoreChanges` if something else manages it. With --accept-drift, the upgrade goes ahead and the next `up` undoes the change.",
  }));
}

export function unknownStepAnomaly({ op, urn }: EngineStep, bumps: readonly Bump[]): Anomaly {
  return {
    kind: "error",
    cause: "unknown",
    urn,
    paths: [],
    ...placeOf(lastHopOf(urn, bumps)),
    message: `The preview has the operation "${op}" for this resource. upgrade-stack does not know it, and cannot tell what it would do.`,
    hint: "Update upgrade-stack, or run it with an earlier Pulumi CLI.",
  };
}

/** Anomalies for the effects of a refresh that no allowance can excuse: vanished resources and exposed secrets. */
export function refreshAnomalies(
  { vanished, exposed }: RefreshFindings,
  hop: AtHop,
  commands: StackCommands,
): Anomaly[] {
  const common = { cause: "release" as const, ...placeOf(hop) };
  const forVanished = vanished.map(
    (urn): Anomaly => ({
      kind: "vanished",
      urn,
      paths: [],
      ...common,
      message: "The provider could not find this resource, so the refresh dropped it.",
      hint: `Check the credentials, account and region. If the target spells its id differently, the state needs a patch. ${NO_REFRESH_HINT}`,
    }),
  );
  const forExposed = exposed.map(
    ({ hasInputs, ...exposure }): Anomaly => ({
      kind: "secret-exposed",
      ...exposure,
      ...common,
      message: "The refresh turned a secret into plain text.",
      hint: hasInputs
        ? `No option keeps an input secret in a refresh. Choose another release. ${NO_REFRESH_HINT}`
        : `List these properties in the resource's additionalSecretOutputs and run \`${commands.pulumi("up")}\` first, or choose another release.`,
    }),
  );
  return [...forVanished, ...forExposed].map(refreshOnly);
}

export function plannedExposure(
  { urn, paths, hasInputs }: Exposure,
  { bumps, redact }: Masking & { bumps: readonly Bump[] },
): Anomaly {
  const means = hasInputs ? "`pulumi.secret`" : "the option `additionalSecretOutputs`";
  return {
    kind: "secret-exposed",
    cause: "release",
    urn,
    paths: paths.map(redact),
    ...placeOf(lastHopOf(urn, bumps)),
    message: "The next `up` would write a secret to the state in plain text.",
    hint: `Make these values secret in the program, with ${means}. If the provider unwraps them all the same, choose another release.`,
  };
}
