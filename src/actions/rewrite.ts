import { resolve } from "node:path";
import semver from "semver";
import { registryReleases } from "../catalogue/provider-registry.js";
import { Releases } from "../catalogue/releases.js";
import { cancellation, usageError } from "../core/errors.js";
import type { PathOptions, ProjectOptions, TargetRequest } from "../core/options.js";
import { normalizeRequests } from "../core/path/requests.js";
import { type Notice, type Reached, type Report, reportOf, type Status } from "../core/report.js";
import { providerName } from "../core/state/providers.js";
import { sha256 } from "../core/text.js";
import { dependencyOn, type SourceEdit } from "../project/program.js";
import { describeRewrite, rewriteProgram } from "../rewrite/rewrite-program.js";
import type { SourceBump } from "../rewrite/start-job.js";
import { requireUnedited, textChange } from "../runs/changeset.js";
import { digestOf, requireReplaceable } from "../system/files.js";
import { exclusively } from "../system/folder-lock.js";
import { writeTogether, writeWhole } from "../system/write-whole.js";
import { resolveVersion } from "../upgrade/prepare/find-paths.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

export interface RewriteOptions extends ProjectOptions, Pick<PathOptions, "targets" | "from"> {
  dryRun?: boolean;
  /** Asked if there are edits, before they are written. By default, yes. */
  approve?: (proposal: Report) => Promise<boolean>;
}

/** Edits a program's source for other versions of its providers, and nothing else. It runs no Pulumi. */
export function rewrite(options: RewriteOptions): Promise<Report> {
  return reporting(options, (reached) => {
    const requests = normalizeRequests({ targets: options.targets });
    if (requests.length === 0) throw usageError("Name the provider to rewrite for.", "Give --provider and --to.");
    return withProject(options, {}, (opened) => {
      const { workspaceRoot } = opened.program.checkout;
      const access = options.dryRun ? "read" : "write";
      return exclusively(workspaceRoot, access, () => rewriteProject(opened, requests, options, reached));
    });
  });
}

async function rewriteProject(
  opened: OpenProject,
  requests: readonly TargetRequest[],
  options: RewriteOptions,
  reached: Reached,
): Promise<Report> {
  const { program, runs, processes } = opened;
  await runs.requireAllFinished();
  const resolved = await Promise.all(requests.map((request) => bumpFor(opened, request, options)));
  const bumps = resolved.map(({ bump }) => bump);
  const targets = bumps.map(({ plugin, to }) => ({ provider: plugin.name, to }));
  reached(reportOf([], { targets }));

  const rewritten = await rewriteProgram(opened, bumps);
  const { edits, remaining } = rewritten;
  const notices = [...resolved.flatMap((each) => each.notices), ...rewritten.notices];
  const reportAs = (statusIfNothingRemains: Status): Report => {
    const written = statusIfNothingRemains === "upgraded";
    return {
      ...reportOf([], { targets, notices, files: edits.map(({ path }) => path) }),
      status: remaining.length > 0 ? "blocked" : statusIfNothingRemains,
      rewrite: { ...describeRewrite(rewritten, written), written },
    };
  };
  if (edits.length === 0) return reportAs("up-to-date");
  if (options.dryRun) return reportAs("rehearsed");
  if (options.approve && !(await options.approve(reportAs("rehearsed")))) throw cancellation();
  processes.throwIfStopped();

  const changes = edits.map(({ path, before, text }) => textChange(path, "source", before, text));
  await requireUnedited(program, changes);
  await writeEdits(program.project.folder, edits);
  return reportAs("upgraded");
}

/** Writes all of the edits or none, because half of them would suit neither version. */
async function writeEdits(folder: string, edits: readonly SourceEdit[]): Promise<void> {
  const files = edits.map(({ path, before, text }) => ({ path: resolve(folder, path), before, content: text }));
  for (const { path } of files) await requireReplaceable(path);
  try {
    writeTogether(files);
  } catch (error) {
    // A rename can still be refused, as for an immutable file or one that is mounted into a container.
    for (const { path, before, content } of files) {
      const wasWritten = (await digestOf(path)) === sha256(content);
      if (wasWritten) writeWhole(path, before);
    }
    throw error;
  }
}

/** Decides which version of a provider the source was written for, and which one it is to be rewritten for. */
async function bumpFor(
  { program, catalogue }: OpenProject,
  { provider, to: requested }: TargetRequest,
  options: RewriteOptions,
): Promise<{ bump: SourceBump; notices: Notice[] }> {
  const dependency = dependencyOn(await program.dependencies(), provider);
  const releases = new Releases({
    installed: async () => [],
    published: (name) => program.published(name),
    bridged: (address) => registryReleases(program.checkout.processes, address),
  });
  const newestIn = (range: string): Promise<string> => resolveVersion({ catalogue, releases }, [], provider, range);

  let current = dependency?.version;
  // A range that no lockfile has settled stands for its newest release, as it would in an install.
  if (current && !dependency?.settled) current = await newestIn(`^${current}`);
  const to = requested ? await newestIn(requested) : current;
  if (!to) throw usageError(`The program pins no ${provider}.`, "Name the target with --to.");

  const stated = statedVersion(provider, options);
  const knownFrom = stated ? await newestIn(stated) : firstBefore(to, [current, dependency?.installed]);
  const from = knownFrom ?? (await newestIn(`<${semver.major(to)}.0.0`).catch(() => to));
  const isOnLaterMajor = !knownFrom && current && semver.major(current) > semver.major(to);
  if (semver.gt(from, to) || isOnLaterMajor) {
    const actual = knownFrom ?? current;
    throw usageError(`The program is on ${provider} ${actual}, and cannot be rewritten for the earlier ${to}.`);
  }

  const plugin = { name: provider, bridge: dependency?.isBridged ? { version: "", address: "" } : undefined };
  const rules = await catalogue.allRulesFor(plugin);
  const notices = [...releases.notices];
  if (!knownFrom) {
    const message = `The project's files name no ${provider} before ${to}, so the source is taken to be for ${from}. If it is for another version, give --from.`;
    notices.push({ kind: "version", message });
  }
  return { bump: { plugin, from, to, rules }, notices };
}

function firstBefore(target: string, versions: readonly (string | undefined)[]): string | undefined {
  return versions.find((version) => version && semver.lt(version, target));
}

/** The version that `--from` gives for a provider, as in `5`, `5.49.1` or `cloudflare@5`. */
function statedVersion(provider: string, { from = [], targets = [] }: RewriteOptions): string | undefined {
  const stated = from.map((text) => {
    const [, name, version] = /^(?:(.+)@)?(.*)$/s.exec(text) ?? [];
    return { name, version };
  });
  if (targets.length > 1 && stated.some(({ name }) => !name)) {
    throw usageError("--from does not say which provider it is for.", `Write ${provider}@VERSION.`);
  }
  return stated.findLast(({ name }) => !name || providerName(name) === provider)?.version;
}
