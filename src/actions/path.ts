import type { PathOptions, ProjectOptions } from "../core/options.js";
import { forecastPaths } from "../core/path/describe-paths.js";
import { normalizeRequests, startingState } from "../core/path/requests.js";
import { type Report, reportOf, type StackReport } from "../core/report.js";
import { deployedVersion } from "../upgrade/prepare/deployed-commits.js";
import { findPaths } from "../upgrade/prepare/find-paths.js";
import { exportStack, selectStacks } from "../upgrade/prepare/select-stacks.js";
import { type ProgramQuestions, programFacts, resolveTargets } from "../upgrade/prepare/targets.js";
import { circumstancesOf, maskedForTargets } from "../upgrade/rehearse/explain.js";
import { withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

/** The hops, patches and advisories for a project's stacks. `schemaDiff` adds the edits that the program needs. */
export function showPath(options: PathOptions & ProjectOptions & { schemaDiff?: boolean }): Promise<Report> {
  return reporting(options, async (reached) => {
    const requests = normalizeRequests(options);
    return withProject(options, {}, async (opened) => {
      const { program, backend, catalogue, releases, plugins, runs, scratch, redact } = opened;
      const { project } = program;
      const names = await selectStacks(backend, options);
      const exported = await backend.readEach(names, (name) => exportStack(backend, name, options));
      const stacks = exported.map((stack) => ({ ...stack, state: startingState(stack.state, options) }));
      const questions: ProgramQuestions = {
        deployedVersion: (stack, name) => deployedVersion(program, scratch, stack, name),
      };
      const targets = await resolveTargets(
        program,
        { catalogue, releases },
        stacks,
        { ...options, targets: requests },
        questions,
      );
      reached(reportOf([], { targets }));
      const states = stacks.map(({ state }) => state);
      const starts = await Promise.all(
        stacks.map(async (stack) => ({
          ...stack,
          facts: await programFacts(program, stack, { ...options, targets }, questions),
        })),
      );
      const allPaths = await findPaths(opened, starts, targets, options);
      const reports: StackReport[] = [];
      for (const [index, { name, state }] of stacks.entries()) {
        const paths = allPaths[index] ?? [];
        const report = forecastPaths({ project: project.name, name, state, paths }, targets);
        for (const { bump } of options.schemaDiff ? paths : [])
          report.notices.push(...(await circumstancesOf(plugins, project, state, bump)).notices);
        const bumps = options.schemaDiff ? paths.map(({ bump }) => bump) : [];
        reports.push(await maskedForTargets(report, { start: state, bumps, redact }, plugins));
      }
      const notices = [...(await runs.warnings()), ...catalogue.noticesFor(states), ...releases.notices];
      return reportOf(reports, { targets, notices });
    });
  });
}
