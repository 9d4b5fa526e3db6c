import { groupBy } from "../collections.js";
import type { StackCommands } from "../commands.js";
import type { Bump } from "../path/hops.js";
import type { Anomaly, ChangeKind, Notice, ValueChange } from "../report.js";
import { packageOf } from "../state/providers.js";
import { typeOf } from "../state/urn.js";
import { asChanges, type Difference, type Masking } from "./changes.js";
import type { RefreshFindings } from "./compare-refresh.js";
import type { Step } from "./engine-log.js";
import type { Excused } from "./excuses.js";
import type { Exposure } from "./exposure.js";

/** What one part of the judging comes to. */
export interface Findings {
  anomalies: readonly Anomaly[];
  /** Anomalies, unless something that could not be had would explain them. */
  unjudged: readonly Anomaly[];
  excused: readonly Excused[];
  notices: readonly Notice[];
}

export function joined(...parts: Partial<Findings>[]): Findings {
  return {
    anomalies: parts.flatMap(({ anomalies = [] }) => anomalies),
    unjudged: parts.flatMap(({ unjudged = [] }) => unjudged),
    excused: parts.flatMap(({ excused = [] }) => excused),
    notices: parts.flatMap(({ notices = [] }) => notices),
  };
}

/** The hop at which something was seen. */
export interface AtHop {
  bump: Bump;
  version: string;
}

export type DifferenceAtHop = Difference & { hop?: AtHop };

/** What a preview shows belongs to the last hop of the resource's provider, or else to the last hop of all. */
export function lastHopOf(urn: string | undefined, bumps: readonly Bump[]): AtHop | undefined {
  const bump = bumps.find(({ plugin }) => urn && plugin.name === packageOf(typeOf(urn))) ?? bumps.at(-1);
  return bump && { bump, version: bump.to };
}

export function placeOf(hop: AtHop | undefined): Pick<Anomaly, "provider" | "hop"> {
  return hop ? { provider: hop.bump.plugin.name, hop: hop.version } : {};
}

export const ALLOW_HINT = "If it is expected, accept it with --allow REASON.";

export const NO_REFRESH_HINT =
  "To upgrade without reading a resource, list its type under `noRefresh` in upgrade-stack.yaml (see docs/plans.md).";

const OPERATIONS: readonly ChangeKind[] = ["create", "update", "replace"];

/** `up` is the command that deploys the stack. */
const WORDS: Record<ChangeKind, { message: string; hint(up: string): string }> = {
  create: {
    message: "The next `up` would create this resource.",
    hint: () => "If it exists under another name or type, give it an alias or import it.",
  },
  update: {
    message: "The next `up` would update this resource.",
    hint: () => "Set these properties in the program to their present values, or list them in `ignoreChanges`.",
  },
  replace: {
    message: "The next `up` would replace this resource.",
    hint: () =>
      "Set these properties in the program to their present values, or list them in `ignoreChanges`. The provider's migration guide says whether the state needs a patch instead.",
  },
  delete: {
    message: "The next `up` would delete this resource.",
    hint: () => "If it was renamed, give it an alias. To stop managing it and leave it in the cloud, use --forget URN.",
  },
  output: {
    message: "These stack outputs would change.",
    hint: () =>
      "Deal with any other anomalies first, since these may follow from them. Then check the stacks that read them.",
  },
  option: {
    message: "The next `up` would give this resource other options or settings than it would on the old version.",
    hint: () => "Give them their present values in the program. If a component sets them, do that with a transform.",
  },
  "change-dropped": {
    message: "On the old version, the next `up` would make this change. On the target, it would not.",
    hint: (up) =>
      `Deploy the change with \`${up}\` on the old version first, or write it in the way that the target wants.`,
  },
  hidden: {
    message: "A pending change hides this from the preview, so the target has not been asked about it.",
    hint: (up) => `Deploy the pending changes with \`${up}\` on the old version, and run again.`,
  },
  "id-change": {
    message: "The refresh changed this resource's id.",
    hint: () => "Check that it is still the same resource, and what else holds the old id.",
  },
  "output-lost": {
    message: "The refresh dropped or changed these values.",
    hint: () => "The provider may be unable to read them back; a patch can carry them over.",
  },
};

/** Only the schema tells an output from an input that the program leaves to its default. */
export function mayBeOutput({ kind, leaf }: Difference): boolean {
  return OPERATIONS.includes(kind) && leaf?.isInput === false;
}

const MAY_HAVE_OUTPUTS = "Any that the provider only computes cannot be set.";

function hintFor(
  { kind, isBetweenPlans }: Difference,
  values: readonly ValueChange[],
  commands: StackCommands,
): string {
  const general = WORDS[kind].hint(commands.pulumi("up"));
  if (isBetweenPlans && OPERATIONS.includes(kind))
    return "Give these properties in the program, with the values that the old version would use.";
  if (!OPERATIONS.includes(kind) && kind !== "output") return general;
  const outputs = values.filter(({ output }) => output);
  if (values.length > 0 && values.every(({ output, after }) => !output && after === "[unknown]"))
    return "These values come from another resource that would change. Deal with that one first.";
  if (outputs.length === 0) return general;
  return outputs.length < values.length
    ? `${general} Leave out those that are marked as outputs, which the provider computes.`
    : "The provider computes these outputs, so a program cannot give them. Look for their cause in its migration guide and its settings.";
}

export function changeAnomalies<D extends DifferenceAtHop>(
  differences: readonly D[],
  { bumps, commands, ...masking }: Masking & { bumps: readonly Bump[]; commands: StackCommands },
  isOutput?: (difference: D) => boolean,
): Anomaly[] {
  const unsure = new Set(isOutput ? [] : differences.filter(mayBeOutput).map(({ kind, urn }) => `${kind} ${urn}`));
  // Each lost output is an anomaly of its own, since hops lose them one by one.
  const groups = groupBy(differences, ({ kind, leaf }) => (kind === "output-lost" ? `${leaf?.shownPath}` : ""));
  return groups
    .flatMap((group) => asChanges(group, masking, isOutput))
    .map(({ first, ...change }) => {
      const { kind, urn, paths, values = [] } = change;
      const hop = first.hop ?? lastHopOf(urn, bumps);
      const seen = values.map(({ output, ...value }) => value);
      const allowance = hop && {
        at: hop.bump.to,
        urn,
        operation: kind,
        paths,
        ...(seen.length > 0 && { values: seen }),
      };
      const mayHaveOutputs = unsure.has(`${kind} ${urn}`);
      const hint = [hintFor(first, values, commands), mayHaveOutputs && MAY_HAVE_OUTPUTS, ALLOW_HINT]
        .filter(Boolean)
        .join(" ");
      const cause = kind === "hidden" ? "unknown" : "release";
      const anomaly: Anomaly = { ...change, cause, ...placeOf(hop), message: messageFor(first), hint, allowance };
      return first.hop ? refreshOnly(anomaly) : anomaly;
    });
}

function messageFor({ kind, isBetweenPlans, comesWithReplace }: Difference): string {
  if (isBetweenPlans && OPERATIONS.includes(kind))
    return `The next \`up\` would ${kind} this resource on the old version too, but with these other values.`;
  return comesWithReplace ? "Its replacement would also differ in these properties." : WORDS[kind].message;
}

/** Says that an anomaly comes with the refresh. */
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
    message: `${WORDS[change.kind].message} A refresh on the old version brings this too: something was changed outside Pulumi. A plain bump would not show it yet.`,
    hint: "Put the outside change into the program, or list the property in `ignoreChanges` if something else manages it. With --accept-drift, the upgrade goes ahead and the next `up` undoes the change.",
  }));
}

export function unknownStepAnomaly({ op, urn }: Step, bumps: readonly Bump[]): Anomaly {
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

/** What a refresh does that no allowance can excuse. */
export function refreshAnomalies(
  { vanished, exposed }: RefreshFindings,
  hop: AtHop,
  commands: StackCommands,
): Anomaly[] {
  const common = { cause: "release" as const, ...placeOf(hop) };
  const anomalies = [
    ...vanished.map(
      (urn): Anomaly => ({
        kind: "vanished",
        urn,
        paths: [],
        ...common,
        message: "The provider could not find this resource, so the refresh dropped it.",
        hint: `Check the credentials, account and region. If the target spells its id differently, the state needs a patch. ${NO_REFRESH_HINT}`,
      }),
    ),
    ...exposed.map(
      (exposure): Anomaly => ({
        kind: "secret-exposed",
        ...exposure,
        ...common,
        message: "The refresh turned a secret into plain text.",
        hint: `List these properties in the resource's additionalSecretOutputs and run \`${commands.pulumi("up")}\` first, or choose another release.`,
      }),
    ),
  ];
  return anomalies.map(refreshOnly);
}

export function plannedExposure(
  { urn, paths }: Exposure,
  { bumps, redact }: Masking & { bumps: readonly Bump[] },
): Anomaly {
  return {
    kind: "secret-exposed",
    cause: "release",
    urn,
    paths: paths.map(redact),
    ...placeOf(lastHopOf(urn, bumps)),
    message: "The next `up` would write a secret to the state in plain text.",
    hint: "Make these values secret in the program, with `pulumi.secret` or the option `additionalSecretOutputs`. If the provider unwraps them all the same, choose another release.",
  };
}
