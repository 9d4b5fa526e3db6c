import { stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import semver from "semver";
import { Catalogue } from "../catalogue/catalogue.js";
import { messageOf, UpgradeError } from "../core/errors.js";
import { applyPatches, type Patched } from "../core/patch/apply-patches.js";
import { describeHop } from "../core/path/route.js";
import { encryptedAnomaly, planRepairs } from "../core/repair/repairs.js";
import { parseSchema } from "../core/repair/schema.js";
import type { Report } from "../core/report.js";
import { parseState } from "../core/state/parse-state.js";
import { isReadable, providersIn, recordedVersions } from "../core/state/providers.js";
import { resourcesOf, type State } from "../core/state/state.js";
import { parseUrn } from "../core/state/urn.js";
import { findProjectFile } from "../project/project.js";
import { Releases } from "../releases/releases.js";
import { MAX_STATE_BYTES, readInput, unlessMissing, writePrivate } from "../system/files.js";
import { describeRoutes, forecastRoutes, type RoutedStack } from "./describe-routes.js";
import type { PathOptions, ProjectOptions } from "./options.js";
import { type Draft, reporting } from "./reporting.js";
import { normalizeRequests, planRoutes, resolveVersion } from "./routing.js";

/** These commands work on a file, with no Pulumi, backend or network. */
export interface ExportOptions extends PathOptions, Pick<ProjectOptions, "cwd" | "plans" | "onEvent"> {
  state: string;
}

export function pathOfExport(options: ExportOptions): Promise<Report> {
  return reporting(options, async (draft) => {
    const stack = await readRoutes(options, draft);
    draft.stacks = [forecastRoutes(stack, draft.targets)];
    return draft.toReport();
  });
}

/** Applies the patches that are due, and the repairs that a schema calls for. Provider versions stay as they are. */
export function patchExport(options: ExportOptions & { out: string; schema?: string }): Promise<Report> {
  return reporting(options, async (draft) => {
    const inFolder = (path: string): string => resolve(options.cwd ?? ".", path);
    const stack = await readRoutes(options, draft);
    const { state, routes } = stack;
    const [target, ...others] = draft.targets;
    if (options.schema && others.length > 0) throw new UpgradeError("usage", "--schema goes with one --provider only.");
    const schema =
      options.schema &&
      target &&
      parseSchema(await readInput(inFolder(options.schema), MAX_STATE_BYTES), options.schema, target.provider);
    const report = describeRoutes(stack, draft.targets);
    draft.stacks = [report];
    if (report.status === "blocked") return draft.toReport();

    let current = state;
    const take = (patched: Patched, provider: string, hop: string): Patched["applied"] => {
      current = patched.state;
      report.notices = report.notices.concat(patched.notices);
      report.anomalies = report.anomalies.concat(
        patched.unreadable.map(({ id, urn }) => encryptedAnomaly({ urn, paths: [], provider, hop }, `The patch ${id}`)),
      );
      return patched.applied;
    };
    for (const { move, legs } of routes) {
      const provider = move.plugin.name;
      // Only a hop may move a provider, since only a hop has it read the state.
      let patches = move.rules.patches.map((patch) => ({
        ...patch,
        operations: patch.operations.filter((operation) => !operation.retargetProvider),
      }));
      for (const leg of legs) {
        report.hops.push(
          describeHop(legs, leg, take(applyPatches(current, patches, provider, leg.version), provider, leg.version)),
        );
        // No hop records a new version here, so a patch would otherwise fall due again.
        patches = patches.filter(({ at }) => semver.gt(at, leg.version));
      }
      if (!schema) continue;
      const versionOf = recordedVersions(current, provider);
      const repairs = planRepairs(
        resourcesOf(current).filter((each) => isReadable(each) && versionOf(each)),
        { provider, version: move.to, schema },
      );
      const repaired = take(applyPatches(current, repairs.patches, provider, move.to), provider, move.to);
      const last = report.hops.pop() ?? {
        provider,
        from: move.from,
        version: move.to,
        reason: "The target.",
        patches: [],
      };
      report.hops.push({ ...last, patches: last.patches.concat(repaired) });
      report.anomalies = report.anomalies.concat(repairs.anomalies);
    }

    const isChanged = report.hops.some(({ patches }) => patches.length > 0);
    report.status = report.anomalies.length > 0 ? "blocked" : isChanged ? "upgraded" : "up-to-date";
    // A state with a patch left out must not pass for a patched one.
    if (report.anomalies.some(({ kind }) => kind === "encrypted")) return draft.toReport();
    if (state.deployment?.pending_operations?.length) {
      const message =
        "The state has pending operations, which an import erases. Settle them first, with `pulumi refresh`.";
      report.notices.push({ kind: "recovery", message });
    }
    await writeState(inFolder(options.out), current).catch((error) => {
      report.status = "failed";
      throw new UpgradeError("bad-input", `${options.out}: cannot be written: ${messageOf(error)}`);
    });
    return draft.toReport({ files: [options.out] });
  });
}

async function writeState(path: string, state: State): Promise<void> {
  // The write renames a new file into place, which would take the place of a pipe or a device.
  if ((await unlessMissing(stat(path)))?.isFile() === false) throw new Error("it is not a regular file");
  await writePrivate(path, `${JSON.stringify(state, null, 4)}\n`);
}

async function readRoutes(options: ExportOptions, draft: Draft): Promise<RoutedStack> {
  const cwd = resolve(options.cwd ?? ".");
  const requests = normalizeRequests(options);
  const projectFile = await findProjectFile(cwd);
  const catalogue = await Catalogue.open(
    projectFile ? dirname(projectFile) : cwd,
    options.plans?.map((path) => resolve(cwd, path)),
  );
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
  const [routes = []] = await planRoutes(knowledge, [state], draft.targets, options);
  const { project, stack } = parseUrn(first?.urn ?? "");
  return { project, name: stack, state, routes };
}
