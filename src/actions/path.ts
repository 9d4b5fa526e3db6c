import type { PathOptions, ProjectOptions } from "../core/options.js";
import { forecastPaths } from "../core/path/describe-paths.js";
import { normalizeRequests } from "../core/path/requests.js";
import type { Report } from "../core/report.js";
import { inspectStack } from "../pulumi/backend.js";
import { editsNeeded, findPaths } from "../upgrade/prepare/find-paths.js";
import { forEachStack, selectStacks } from "../upgrade/prepare/select-stacks.js";
import { resolveTargets } from "../upgrade/prepare/targets.js";
import { Session } from "./open-project.js";
import { reporting } from "./reporting.js";

/** The hops, patches and advisories for a project's stacks. `schemaDiff` adds the edits that the program needs. */
export function showPath(options: PathOptions & ProjectOptions & { schemaDiff?: boolean }): Promise<Report> {
  return reporting(options, async (draft) => {
    const requests = normalizeRequests(options);
    return Session.use(options, {}, async (session) => {
      const stacks = await forEachStack(session, await selectStacks(session), (name) => inspectStack(session, name));
      draft.targets = await resolveTargets(session, stacks, { ...options, targets: requests });
      const states = stacks.map(({ state }) => state);
      const paths = await findPaths(session, states, draft.targets, options);
      for (const [index, { name, state }] of stacks.entries()) {
        const own = paths[index] ?? [];
        const report = forecastPaths({ project: session.project.name, name, state, paths: own }, draft.targets);
        for (const { bump } of options.schemaDiff ? own : [])
          report.notices.push(...(await editsNeeded(session, state, bump)));
        draft.stacks.push(report);
      }
      const idle = session.catalogue.noticesFor(states);
      return draft.toReport({ notices: [...(await session.runs.warnings()), ...idle, ...session.releases.notices] });
    });
  });
}
