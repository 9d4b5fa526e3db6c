import { distinctBy, groupBy } from "../collections.js";
import type { Bump } from "../path/hops.js";
import type { Anomaly, AppliedPatch } from "../report.js";
import { isDefaultProvider, packageOf } from "../state/providers.js";
import { STACK_TYPE } from "../state/state.js";
import { parseUrn, typeOf } from "../state/urn.js";
import { atMost } from "../text.js";
import { type AtHop, lastHopOf, placeOf } from "./anomalies.js";
import { type EngineError, isInputError } from "./engine-errors.js";

const MAX_ERRORS = 10;
const MAX_NAMES = 5;

/** The bump whose provider fails on the state that it was given. If there is none, the errors are the program's. */
export function failingBump(errors: readonly EngineError[], bumps: readonly Bump[]): Bump | undefined {
  const failingPackages = errors.flatMap((error) => {
    if (!error.urn || error.isPolicyViolation || isInputError(error)) return [];
    return [packageOf(typeOf(error.urn))];
  });
  const bump = bumps.findLast(({ plugin }) => failingPackages.includes(plugin.name));
  if (bump) return bump;
  // A crash in a function that the program calls names no resource.
  return errors.some(({ crashed }) => crashed) ? bumps.at(-1) : undefined;
}

interface ErrorContext {
  bumps: readonly Bump[];
  /** The hop whose refresh failed. Absent for a preview. */
  refreshing?: AtHop;
  /** The patches that the hops so far have applied. */
  patches?: readonly AppliedPatch[];
}

/** One anomaly for a failed refresh or preview: the first error, and then the others. */
export function errorAnomaly(
  errors: readonly EngineError[],
  { bumps, refreshing, patches = [] }: ErrorContext,
): Anomaly {
  const first = errors[0] ?? { message: "Pulumi failed without an error." };
  const hop = refreshing ?? lastHopOf(first.urn, bumps);
  const common = { kind: "error" as const, urn: first.urn, paths: [], ...placeOf(hop) };
  if (first.crashed) return { ...common, cause: "state", ...describeCrash(first, patches) };

  // The program reports a resource's error once more, wrapped in a message of its own.
  const wrapsFirst = ({ message, isPolicyViolation }: EngineError): boolean =>
    !isPolicyViolation && message !== first.message && message.includes(first.message);
  const later = errors.slice(1).filter((error) => !wrapsFirst(error));
  const others = distinctBy(later, ({ urn, message }) => `${urn} ${message}`).map(withResourceName);
  const message = atMost(MAX_ERRORS, [first.message, ...others], "error").join("\n");
  if (first.isPolicyViolation) return { ...common, cause: "policy", message, hint: POLICY_HINT };
  if (refreshing || failingBump(errors, bumps)) return { ...common, cause: "state", message, hint: PATCH_HINT };
  return { ...common, message, ...editNeeded(first, hop) };
}

function withResourceName({ urn, message }: EngineError): string {
  return urn && typeOf(urn) !== STACK_TYPE ? `${parseUrn(urn).name}: ${message}` : message;
}

const PATCH_HINT =
  "Look for a release that can read this state, with --bisect, or patch the state with a rule in upgrade-stack.yaml (see docs/plans.md).";

const POLICY_HINT =
  "Your organization's policy packs run on the real stack only, so no rehearsal shows this. If `pulumi preview` shows the same violation on the old version, settle that first. If not, the policy refuses what the target plans: ask the pack's owners whether the pack or the resource must change.";

function editNeeded({ urn }: EngineError, hop: AtHop | undefined): Pick<Anomaly, "cause" | "hint"> {
  const target = hop ? `${hop.bump.plugin.name} ${hop.bump.to}` : "the target";
  if (!urn || !isDefaultProvider(urn)) {
    return { cause: "program", hint: `Edit the program for ${target}, and run again.` };
  }
  const hint = `This provider takes its settings from the stack's config. Edit that for ${target}, and run again.`;
  return { cause: "config", hint };
}

function describeCrash({ message }: EngineError, patches: readonly AppliedPatch[]): Pick<Anomaly, "message" | "hint"> {
  const crash = `The provider crashed, and did so again on a second try:\n${message}`;
  if (patches.length === 0) return { message: `${crash}\nNo patch had been applied.`, hint: PATCH_HINT };
  const applied = groupBy(patches, ({ id }) => id).map((group) => {
    const names = group.map(({ urn }) => parseUrn(urn).name);
    return `  ${group[0].id}, to ${atMost(MAX_NAMES, names, "resource").join(", ")}`;
  });
  return {
    message: [crash, "These patches had been applied:", ...applied].join("\n"),
    hint: `Check first whether one of these patches left a state that the provider cannot read; \`disable\` in a plan turns one off. ${PATCH_HINT}`,
  };
}
