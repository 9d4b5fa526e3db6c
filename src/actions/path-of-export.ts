import { resolve } from "node:path";
import { Catalogue } from "../catalogue/catalogue.js";
import { Releases } from "../catalogue/releases.js";
import { resolveVersion } from "../catalogue/resolve-version.js";
import { usageError } from "../core/errors.js";
import type { PathOptions, ProjectOptions } from "../core/options.js";
import { forecastPaths, type StackPaths } from "../core/path/describe-paths.js";
import { normalizeRequests, startingState, statedVersions } from "../core/path/requests.js";
import { type Notice, type Reached, type Report, reportOf, type StackReport, type Target } from "../core/report.js";
import type { Schemas } from "../core/rewrite/schema-change.js";
import { secretsAmong } from "../core/state/environment-secrets.js";
import { parseState } from "../core/state/parse-state.js";
import { hasOnlyComponents, providersIn } from "../core/state/providers.js";
import { Redactor } from "../core/state/redactor.js";
import { withoutSchemaSecrets } from "../core/state/schema-secrets.js";
import { resourcesOf, type State } from "../core/state/state.js";
import { parseUrn } from "../core/state/urn.js";
import { projectFolderAround } from "../project/project-file.js";
import { CommandLines } from "../system/command-lines.js";
import { MAX_STATE_BYTES, readInput } from "../system/files.js";
import { findPaths, newerReleaseNotices } from "../upgrade/prepare/find-paths.js";
import { reporting } from "./reporting.js";

/** The options of the commands that work on an exported state, with no Pulumi, backend or network. */
export interface ExportOptions extends PathOptions, Pick<ProjectOptions, "cwd" | "plans" | "onEvent"> {
  state: string;
}

export function pathOfExport(options: ExportOptions): Promise<Report> {
  return reporting(options, async (reached) => {
    const { stack, targets, notices } = await readPaths(options, reached);
    const report = maskedOffline(forecastPaths(stack, targets), stack.state);
    const newer = await newerReleaseNotices(new Releases(), stack.paths);
    return reportOf([report], { targets, notices: [...notices, ...newer] });
  });
}

/** Masks the credentials in this process's environment, and the values that one of the schemas marks as secret. */
export function maskedOffline(report: StackReport, state: State, schemas?: Schemas): StackReport {
  const redactor = new Redactor();
  redactor.learn(secretsAmong(process.env));
  const atHand = [schemas?.target, schemas?.old].filter((schema) => schema !== undefined);
  return withoutSchemaSecrets(report, state, atHand, redactor.redact);
}

export async function readPaths(
  options: ExportOptions,
  reached: Reached,
): Promise<{ stack: StackPaths; original: State; targets: Target[]; notices: Notice[] }> {
  const cwd = resolve(options.cwd ?? ".");
  const requests = normalizeRequests(options);
  const catalogue = await Catalogue.open(await projectFolderAround(cwd), options);
  const sources = { catalogue, releases: new Releases(), commands: new CommandLines(options) };
  const hint =
    "Give the output of `pulumi stack export`, as UTF-8. A backend's own checkpoint will not do, compressed or not.";
  const original = parseState(await readInput(resolve(cwd, options.state), MAX_STATE_BYTES, hint), options.state);
  const state = startingState(original, options);

  if (requests.length === 0 || requests.some(({ to }) => !to)) {
    throw usageError("With --state, give --provider and --to.");
  }
  const [firstResource] = resourcesOf(state);
  const used = providersIn(state);
  const targets: Target[] = [];
  const componentVersions = new Map<string, string>();
  for (const { provider, to = "" } of requests) {
    if (hasOnlyComponents(state, provider)) {
      componentVersions.set(provider, statedVersionOf(provider, options));
    } else if (firstResource && !used.includes(provider)) {
      throw usageError(`${options.state} has no provider named ${provider}.`, `It has: ${used.join(", ") || "none"}.`);
    }
    targets.push({ provider, to: await resolveVersion(sources, [state], provider, to) });
  }
  reached(reportOf([], { targets }));
  const [paths = []] = await findPaths(sources, [{ state, componentVersions }], targets, options);
  const { project, stack } = parseUrn(firstResource?.urn ?? "");
  const notices = catalogue.noticesFor([state]);
  return { stack: { project, name: stack, state, paths }, original, targets, notices };
}

/** A state records no version of a package that has only components. */
function statedVersionOf(name: string, options: ExportOptions): string {
  const version = statedVersions(options).get(name);
  if (version) return version;
  throw usageError(
    `The state does not record which version of ${name} wrote it.`,
    `Name it with --from ${name}@VERSION.`,
  );
}
