import { resolve } from "node:path";
import { Catalogue } from "../catalogue/catalogue.js";
import { Releases } from "../catalogue/releases.js";
import { UpgradeError } from "../core/errors.js";
import type { PathOptions, ProjectOptions } from "../core/options.js";
import { forecastPaths, type StackPaths } from "../core/path/describe-paths.js";
import { normalizeRequests } from "../core/path/requests.js";
import type { Report } from "../core/report.js";
import { parseState } from "../core/state/parse-state.js";
import { providersIn } from "../core/state/providers.js";
import { resourcesOf } from "../core/state/state.js";
import { parseUrn } from "../core/state/urn.js";
import { projectFolderAround } from "../project/project-file.js";
import { MAX_STATE_BYTES, readInput } from "../system/files.js";
import { findPaths, resolveVersion } from "../upgrade/prepare/find-paths.js";
import { type Draft, reporting } from "./reporting.js";

/** These commands work on a file, with no Pulumi, backend or network. */
export interface ExportOptions extends PathOptions, Pick<ProjectOptions, "cwd" | "plans" | "onEvent"> {
  state: string;
}

export function pathOfExport(options: ExportOptions): Promise<Report> {
  return reporting(options, async (draft) => {
    const stack = await readPaths(options, draft);
    draft.stacks = [forecastPaths(stack, draft.targets)];
    return draft.toReport();
  });
}

/** Reads the export, and settles the targets of the draft. */
export async function readPaths(options: ExportOptions, draft: Draft): Promise<StackPaths> {
  const cwd = resolve(options.cwd ?? ".");
  const requests = normalizeRequests(options);
  const catalogue = await Catalogue.open(await projectFolderAround(cwd), options);
  const knowledge = { catalogue, releases: new Releases() };
  const state = parseState(await readInput(resolve(cwd, options.state), MAX_STATE_BYTES), options.state);

  if (requests.length === 0 || requests.some(({ to }) => !to))
    throw new UpgradeError("usage", "With --state, give --provider and --to.");
  const [first] = resourcesOf(state);
  const used = providersIn(state);
  for (const { provider, to = "" } of requests) {
    if (first && !used.includes(provider)) {
      throw new UpgradeError(
        "usage",
        `${options.state} has no provider named ${provider}.`,
        `It has: ${used.join(", ") || "none"}.`,
      );
    }
    draft.targets.push({ provider, to: await resolveVersion(knowledge, [state], provider, to) });
  }
  const [paths = []] = await findPaths(knowledge, [state], draft.targets, options);
  draft.notices = catalogue.noticesFor([state]);
  const { project, stack } = parseUrn(first?.urn ?? "");
  return { project, name: stack, state, paths };
}
