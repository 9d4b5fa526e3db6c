// Gathers the SDKs and rules for one provider, and runs the rewriter on them in a child process.
import { join } from "node:path";
import semver from "semver";
import { isInterruption, messageOf, UpgradeError, unlessInterrupted } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import type { ResourceNeeds } from "../core/rewrite/edit-uses.js";
import type { Rewrite } from "../core/rules/plan.js";
import { rewritesBetween, withoutChangedDefaults } from "../core/rules/rewrites.js";
import { isDueAdvisory, type Rules } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import type { Schema } from "../core/state/schema.js";
import { dependencyOn, type Program } from "../project/program.js";
import { isOnNode, isRewritable } from "../project/source-files.js";
import type { Events } from "../system/event-sender.js";
import { packageFile } from "../system/files.js";
import type { Scratch } from "../system/scratch-folder.js";
import { findSdk, hasDeclarations } from "./find-sdk.js";
import type { RewriteJob, RewriteResult, SdkSource } from "./job.js";

export interface SourceBump {
  plugin: Plugin;
  /** The version that the source was written for. */
  from: string;
  /** No file names that version, so the source may be for the target already. */
  isAssumed: boolean;
  to: string;
  rules: Rules;
  /** The edits that a rehearsal has shown the need for, in addition to those in the plans. */
  evidence?: { rules: readonly Rewrite[]; needs: ResourceNeeds };
}

export interface RewriteTools {
  program: Program;
  /** A copy that has the target's SDK installed, which then need not be fetched. */
  copyOnTarget?: Program;
  scratch: Scratch;
  events: Events;
  /** A schema stands in for an SDK that the registry does not have. */
  schemaOf?: (plugin: Plugin, version: string) => Promise<Schema | undefined>;
  /** The folder into which Pulumi has generated a bridged provider's SDK, in a project that is on that version. */
  generatedSdk?: (plugin: Plugin, version: string) => Promise<string>;
}

export type JobSources = Pick<
  RewriteJob,
  "folder" | "root" | "repository" | "configFile" | "files" | "imported" | "stackConfigs"
>;

const USE_SCHEMAS = "Run the upgrade with --rewrite, which asks the provider itself.";

export async function startJob(
  tools: RewriteTools,
  bump: SourceBump,
  sources: JobSources,
): Promise<RewriteResult & { notices: Notice[] }> {
  const { program } = tools;
  const { project } = program;
  const { processes } = program.checkout;
  const { plugin, from, to, rules, evidence } = bump;
  const { onNpm, imported } = await packageNames(program, plugin);
  const fetchingTarget = processes.background(sdkSource(tools, plugin, onNpm, to));
  const rewrites = rewritesBetween(rules, from, to);
  const job: RewriteJob = {
    ...sources,
    language: project.runtime.name,
    provider: plugin.name,
    packageName: imported,
    old: await sdkSource(tools, plugin, onNpm, from),
    rules: [...(bump.isAssumed ? withoutChangedDefaults(rewrites) : rewrites), ...(evidence?.rules ?? [])],
    advisories: rules.advisories.filter((rule) => isDueAdvisory(rule, from, to)),
    needs: evidence?.needs,
  };

  async function* input(): AsyncGenerator<string> {
    yield `${JSON.stringify(job)}\n`;
    yield `${JSON.stringify(await fetchingTarget.catch(() => null))}\n`;
  }
  const args = ["--max-semi-space-size=32", join(packageFile("dist"), "rewrite", "child.js")];
  const running = processes.run({
    file: process.execPath,
    args,
    cwd: sources.folder,
    input: input(),
    confidential: true,
  });
  // The fetch is listed first so that its error is the one reported. Without the target the child fails too, but says less.
  const [target, { stdout }] = await processes.all([fetchingTarget, running]);
  const hasOnlySchemas = "schema" in job.old || "schema" in target;
  const substitutes = [job.old, target].flatMap((source) => substitutionNotices(onNpm, source));
  return { ...JSON.parse(stdout), notices: [...caveats(program, plugin, hasOnlySchemas), ...substitutes] };
}

/** Names the provider's Node SDK, which is read for every language, and the package that this program imports. */
async function packageNames(program: Program, { name }: Plugin): Promise<{ onNpm: string; imported: string }> {
  const declared = dependencyOn(await program.dependencies(), name)?.packageName;
  if (isOnNode(program.project)) {
    const onNpm = declared ?? `@pulumi/${name}`;
    return { onNpm, imported: onNpm };
  }
  const scope = declared?.startsWith("pulumiverse-") ? "@pulumiverse" : "@pulumi";
  return { onNpm: `${scope}/${name}`, imported: (declared ?? `pulumi-${name}`).replaceAll("-", "_") };
}

function caveats({ project }: Program, { name }: Plugin, hasOnlySchemas: boolean): Notice[] {
  if (!isRewritable(project) || (isOnNode(project) && hasOnlySchemas)) {
    const message = `Not checked: the whole of this ${project.runtime.name} program. It is not rewritten, and its sites for ${name} were found by their names alone.`;
    return [{ kind: "not-checked", message }];
  }
  const message = `Not checked: the program's calls of ${name}'s functions, since only its schemas were at hand.`;
  return hasOnlySchemas ? [{ kind: "not-checked", message }] : [];
}

/** Finds one version of the provider's Node SDK. Failing that, it takes the schema, or else the nearest release. */
async function sdkSource(
  tools: RewriteTools,
  plugin: Plugin,
  packageName: string,
  version: string,
): Promise<SdkSource> {
  // For a bridged provider, a package of the same name in the registry would be another provider.
  if (plugin.bridge) return bridgedSdkSource(tools, plugin, version);
  const { program, copyOnTarget, scratch } = tools;
  try {
    return { version, folder: await findSdk(program.checkout, scratch, packageName, version, copyOnTarget?.checkout) };
  } catch (error) {
    if (isInterruption(error)) throw error;
    const schema = await tools.schemaOf?.(plugin, version);
    if (schema) return { version, schema };
    const nearest = nearestInMajor(
      version,
      await program.releasesOnNpm(plugin.name).catch(unlessInterrupted(() => [])),
    );
    if (!nearest) throw tools.schemaOf ? error : new UpgradeError("command-failed", messageOf(error), USE_SCHEMAS);
    return { version, nearest, folder: await findSdk(program.checkout, scratch, packageName, nearest) };
  }
}

/** The next release of the same major, which has all the names of this one, or else the one before. */
function nearestInMajor(version: string, releases: readonly string[]): string | undefined {
  const range = `${semver.major(version)}.x`;
  const others = semver.sort(releases.filter((release) => release !== version && semver.satisfies(release, range)));
  return others.find((release) => semver.gt(release, version)) ?? others.at(-1);
}

function substitutionNotices(packageName: string, { version, nearest }: SdkSource): Notice[] {
  const message = `${packageName} ${version} could not be fetched, so its release ${nearest} was read in its place.`;
  return nearest ? [{ kind: "version", message }] : [];
}

async function bridgedSdkSource(tools: RewriteTools, plugin: Plugin, version: string): Promise<SdkSource> {
  const { program, schemaOf, generatedSdk } = tools;
  const folder = isOnNode(program.project) ? await generatedSdk?.(plugin, version) : undefined;
  if (folder && (await hasDeclarations(folder))) return { version, folder };
  const schema = await schemaOf?.(plugin, version);
  if (schema) return { version, schema };

  const message = `The schema of ${plugin.name} ${version} is needed, and could not be had.`;
  throw new UpgradeError("command-failed", message, schemaOf ? undefined : USE_SCHEMAS);
}
