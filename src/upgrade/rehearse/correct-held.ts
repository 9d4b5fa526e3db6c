import { isDeepStrictEqual } from "node:util";
import type { EngineLog } from "../../core/gate/engine-log.js";
import { renamesOf } from "../../core/gate/hop-findings.js";
import { versionsAskedIn } from "../../core/gate/version-check.js";
import { describePaths } from "../../core/path/describe-paths.js";
import { heldResources } from "../../core/path/held.js";
import { isInComponent, renamed, reversed } from "../../core/state/urn.js";
import { findPaths, type ProgramFacts } from "../prepare/find-paths.js";
import { checkPlugins } from "../prepare/preflight.js";
import type { PreparedStack } from "../prepare/prepare.js";
import type { Rehearsing } from "./hop.js";
import type { PathRunner } from "./make-hops.js";
import type { RehearsalOptions, RehearsalTools } from "./rehearsal-tools.js";

/**
 * A path starts from a guess at which resources are held. The preview shows it for certain, but trouble with a component's
 * resource can keep the rehearsal from getting there. `previewEmpty` then asks the program against an empty stack.
 */
export function heldCorrector(
  { start, bumps, declared }: Rehearsing,
  known: ProgramFacts,
  previewEmpty: () => Promise<EngineLog>,
): PathRunner["correctHeld"] {
  let empty: Promise<EngineLog> | undefined;
  return async ({ made, preview, troubled }) => {
    const isAsked = (urn: string): boolean => [...known.asked.values()].some((versions) => versions.has(urn));
    if (troubled.some((urn) => isInComponent(urn) && !isAsked(urn))) empty ??= previewEmpty();
    const logs = [await empty, preview].filter((log) => log !== undefined);
    const atStart = reversed(renamesOf(made));

    const asked = new Map(known.asked);
    let isWrong = false;
    for (const bump of bumps) {
      const { plugin, to, held } = bump;
      const shown = logs.flatMap((log) => [...versionsAskedIn(log, bump)]);
      // Without a manifest, nothing else shows that the program itself has moved.
      if (!declared.has(plugin.name) && !shown.some(([, version]) => version === to)) continue;
      const versions = new Map(shown.map(([urn, version]) => [renamed(urn, atStart), version]));
      // What is known stands, so that a program which names another version on each run cannot go on for ever.
      asked.set(plugin.name, new Map([...versions, ...(known.asked.get(plugin.name) ?? [])]));
      isWrong ||= !isDeepStrictEqual(heldResources(start, plugin.name, to, asked.get(plugin.name)), held);
    }
    return isWrong ? { ...known, asked } : undefined;
  };
}

/** The stack with its paths found anew, for other held resources. */
export async function withFacts(
  tools: RehearsalTools,
  prepared: PreparedStack,
  facts: ProgramFacts,
  options: RehearsalOptions,
): Promise<PreparedStack> {
  const { stack, isOnlyChecked } = prepared;
  const { project } = tools.copies.original;
  const [paths = []] = await findPaths(tools, [{ state: stack.state, ...facts }], options.targets, options);
  // The rules stay as they were, since a bisection has changed them for its trial.
  for (const [index, { bump }] of paths.entries()) bump.rules = prepared.paths[index]?.bump.rules ?? bump.rules;
  await checkPlugins(project, tools.plugins, paths);
  const report = describePaths({ ...stack, project: project.name, paths }, options.targets);
  return {
    ...prepared,
    facts,
    paths,
    report,
    isOnlyChecked: isOnlyChecked && paths.every(({ hops }) => hops.length === 0),
  };
}
