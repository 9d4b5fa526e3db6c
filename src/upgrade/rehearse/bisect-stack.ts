import { unlessInterrupted } from "../../core/errors.js";
import { allowancesOf } from "../../core/gate/excuses.js";
import { isBetween } from "../../core/path/compute-path.js";
import { isBlocked } from "../../core/path/describe-paths.js";
import { parseVia, usableReleases } from "../../core/path/requests.js";
import { bisectReleases, canBisect, outcomeOf, type ReleaseOutcome } from "../../core/repair/bisect.js";
import { learnedBlock } from "../../core/repair/learned-plan.js";
import type { StackReport } from "../../core/report.js";
import { dependencyOn } from "../../project/program.js";
import { findPaths } from "../prepare/find-paths.js";
import { checkPlugins } from "../prepare/preflight.js";
import type { PreparedStack } from "../prepare/prepare.js";
import { type Rehearsal, type RehearsalOptions, type RehearsalTools, rehearseStack } from "./rehearse-stack.js";

/** Rehearses a blocked stack on other releases, to find where its anomalies begin and end. It writes nothing. */
export async function bisectStack(
  tools: RehearsalTools,
  prepared: PreparedStack,
  blocked: Rehearsal,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const { copies, plugins, releases, events } = tools;
  const { stack } = prepared;
  const { report } = blocked;
  const noting = (message: string): StackReport => ({
    ...report,
    notices: [...report.notices, { kind: "bisect", message }],
  });
  const provider = report.anomalies.find(canBisect)?.provider;
  const bump = prepared.paths.find((path) => path.bump.plugin.name === provider)?.bump;
  if (!provider || !bump)
    return { ...blocked, report: noting("Nothing was bisected, since no other release would change these anomalies.") };
  if (!dependencyOn(await copies.original.dependencies(), provider))
    return {
      ...blocked,
      report: noting(
        `Nothing was bisected, since upgrade-stack cannot put this program on other releases of ${provider}.`,
      ),
    };
  const sought = report.anomalies.filter((anomaly) => anomaly.provider === provider && canBisect(anomaly));

  const rehearseOn = async (version: string): Promise<ReleaseOutcome> => {
    const targets = options.targets.map((target) =>
      target.provider === provider ? { provider, to: version } : target,
    );
    const via = options.via?.filter((given) => {
      const stop = parseVia(given);
      return stop.provider && stop.provider !== provider ? true : isBetween(bump.from, stop.version, version);
    });
    const [paths = []] = await findPaths(tools, [{ state: stack.state, facts: prepared.facts }], targets, {
      ...options,
      via,
    });
    if (isBlocked(paths)) return "unknown";
    // What is allowed on the way to the target is allowed on any release that is tried in its place.
    const allowances = allowancesOf(bump).map((rule) => ({ ...rule, at: version }));
    for (const path of paths)
      if (path.bump.plugin.name === provider) path.bump.rules = { ...path.bump.rules, allowances };
    await checkPlugins(copies.original.project, plugins, paths);
    const trial = await rehearseStack(
      tools,
      { ...prepared, paths },
      { ...options, targets, via, dryRun: true, isTrial: true },
    );
    await copies.remove(targets);
    return outcomeOf(trial.report, sought);
  };
  const known = usableReleases(await releases.of(bump.plugin, bump.rules), bump.rules);
  const bisection = await bisectReleases({ provider, from: bump.from, to: bump.to }, known, (version) =>
    events.task<ReleaseOutcome>(
      {
        name: "bisect",
        stack: stack.name,
        label: `Try ${provider} ${version}`,
        succeeded: (outcome) => outcome === "clean",
      },
      () => rehearseOn(version).catch(unlessInterrupted(() => "unknown")),
    ),
  );
  const tried = noting(`Rehearsed on other releases of ${provider}: ${bisection.tried.join(", ") || "none is known"}.`);
  return { ...blocked, report: { ...tried, bisection }, learned: learnedBlock(bump, bisection, sought) };
}
