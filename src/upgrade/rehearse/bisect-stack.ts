import { unlessInterrupted } from "../../core/errors.js";
import { allowancesOf } from "../../core/gate/excuses.js";
import { isBetween } from "../../core/path/compute-path.js";
import { isBlocked } from "../../core/path/describe-paths.js";
import type { Bump } from "../../core/path/hops.js";
import { parseVia, usableReleases } from "../../core/path/requests.js";
import { bisectable, bisectReleases, outcomeOf, type ReleaseOutcome } from "../../core/repair/bisect.js";
import { learnedBlock } from "../../core/repair/learned-plan.js";
import type { StackReport } from "../../core/report.js";
import { dependencyOn } from "../../project/program.js";
import { findPaths } from "../prepare/find-paths.js";
import { checkPlugins } from "../prepare/preflight.js";
import type { PreparedStack } from "../prepare/prepare.js";
import type { RehearsalOptions, RehearsalTools } from "./rehearsal-tools.js";
import { type Rehearsal, rehearseStack } from "./rehearse-stack.js";

/** Rehearses a blocked stack on other releases, to find where its anomalies begin and end. It writes nothing. */
export async function bisectStack(
  tools: RehearsalTools,
  blocked: Rehearsal,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const { copies, releases, events } = tools;
  const { stack, report } = blocked;
  const noting = (message: string): StackReport => ({
    ...report,
    notices: [...report.notices, { kind: "bisect", message }],
  });
  const candidates = bisectable(report);
  const bump = stack.paths.find((path) => path.bump.plugin.name === candidates[0]?.provider)?.bump;
  if (!bump)
    return { ...blocked, report: noting("Nothing was bisected, since no other release would change these anomalies.") };
  const { plugin, from, to, rules } = bump;
  const provider = plugin.name;
  if (bump.isComponentsOnly || !dependencyOn(await copies.original.dependencies(), provider)) {
    const message = `Nothing was bisected, since upgrade-stack cannot put this program on other releases of ${provider}.`;
    return { ...blocked, report: noting(message) };
  }

  const sought = candidates.filter((anomaly) => anomaly.provider === provider);
  const attempt = async (version: string): Promise<ReleaseOutcome> => {
    const trial = await rehearseOnRelease(tools, stack, bump, version, options).catch(
      unlessInterrupted(() => undefined),
    );
    return trial ? outcomeOf(trial, sought) : "unknown";
  };
  const succeeded = (outcome: ReleaseOutcome): boolean => outcome === "clean";
  const usable = usableReleases(await releases.of(plugin, rules), rules);
  const bisection = await bisectReleases({ provider, from, to }, usable, (version) =>
    events.task({ name: "bisect", stack: report.name, label: `Try ${provider} ${version}`, succeeded }, () =>
      attempt(version),
    ),
  );
  const tried = noting(`Rehearsed on other releases of ${provider}: ${bisection.tried.join(", ") || "none is known"}.`);
  return { ...blocked, report: { ...tried, bisection }, learned: learnedBlock(bump, bisection, sought) };
}

/** `undefined` if the plans refuse the path to that release. */
async function rehearseOnRelease(
  tools: RehearsalTools,
  prepared: PreparedStack,
  bump: Bump,
  version: string,
  options: RehearsalOptions,
): Promise<StackReport | undefined> {
  const { copies, plugins } = tools;
  const provider = bump.plugin.name;
  const targets = options.targets.map((target) => (target.provider === provider ? { provider, to: version } : target));
  const via = options.via?.filter((given) => {
    const stop = parseVia(given);
    return (stop.provider ?? provider) !== provider || isBetween(bump.from, stop.version, version);
  });
  const start = { state: prepared.stack.state, ...prepared.facts };
  const [paths = []] = await findPaths(tools, [start], targets, { ...options, via });
  if (isBlocked(paths)) return undefined;

  // What is allowed on the way to the target is allowed on any release that is tried in its place.
  const allowances = allowancesOf(bump).map((rule) => ({ ...rule, at: version }));
  for (const path of paths.filter((each) => each.bump.plugin.name === provider)) {
    path.bump.rules = { ...path.bump.rules, allowances };
  }
  await checkPlugins(copies.original.project, plugins, paths);
  const trial = await rehearseStack(
    tools,
    { ...prepared, paths },
    { ...options, targets, via, dryRun: true, isTrial: true },
  );
  await copies.remove(targets);
  return trial.report;
}
