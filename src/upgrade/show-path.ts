import { idleRules } from "../core/plan/idle-rules.js";
import type { Report } from "../core/report.js";
import { forecastRoutes } from "./describe-routes.js";
import { inspectStack } from "./inspect.js";
import type { PathOptions, ProjectOptions } from "./options.js";
import { reporting } from "./reporting.js";
import { normalizeRequests } from "./requests.js";
import { planRoutes } from "./routing.js";
import { editsNeeded } from "./schema-diff.js";
import { forEachStack, selectStacks } from "./select-stacks.js";
import { Session } from "./session.js";
import { resolveTargets } from "./targets.js";

/** The hops, patches and advisories for a project's stacks. `schemaDiff` adds the edits that the program needs. */
export function showPath(options: PathOptions & ProjectOptions & { schemaDiff?: boolean }): Promise<Report> {
  return reporting(options, async (draft) => {
    const requests = normalizeRequests(options);
    return Session.use(options, {}, async (session) => {
      const stacks = await forEachStack(session, await selectStacks(session), (name) => inspectStack(session, name));
      draft.targets = await resolveTargets(session, stacks, { ...options, targets: requests });
      const states = stacks.map(({ state }) => state);
      const routes = await planRoutes(session, states, draft.targets, options);
      for (const [index, { name, state }] of stacks.entries()) {
        const own = routes[index] ?? [];
        const report = forecastRoutes({ project: session.project.name, name, state, routes: own }, draft.targets);
        for (const { move } of options.schemaDiff ? own : [])
          report.notices.push(...(await editsNeeded(session, state, move)));
        draft.stacks.push(report);
      }
      const idle = idleRules(session.catalogue.ownPlans, states);
      return draft.toReport({ notices: [...(await session.runs.warnings()), ...idle, ...session.releases.notices] });
    });
  });
}
