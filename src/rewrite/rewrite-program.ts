import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { UpgradeError, unlessInterrupted } from "../core/errors.js";
import type { Notice, RemainingSite, RewriteReport } from "../core/report.js";
import { lineMap, unifiedDiff } from "../core/rewrite/line-diff.js";
import { rewritesBetween } from "../core/rules/rewrites.js";
import type { Rules } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import type { Schema } from "../core/state/schema.js";
import { atMost } from "../core/text.js";
import { dependencyOn, type Program, type SourceEdit } from "../project/program.js";
import { isRewritable } from "../project/source-files.js";
import type { Events } from "../system/event-sender.js";
import { ancestorsOf, firstExisting, isWithin, packageFile } from "../system/files.js";
import type { Scratch } from "../system/scratch-folder.js";
import { findSdk } from "./find-sdk.js";
import type { RewriteJob, RewriteResult, SdkSource, SourceText } from "./job.js";
import { readProgramFiles } from "./program-files.js";

/** `from` is the version that the source was written for. */
export interface SourceBump {
  plugin: Plugin;
  from: string;
  to: string;
  rules: Rules;
}

export interface RewriteTools {
  program: Program;
  scratch: Scratch;
  events: Events;
  /** Serves where a provider has no SDK in the registry. */
  schemaOf?: (plugin: Plugin, version: string) => Promise<Schema | undefined>;
}

export interface Rewritten {
  edits: SourceEdit[];
  /** On the lines that they have before the edits. */
  remaining: RemainingSite[];
  notices: Notice[];
}

/** Works out the edits that a program's source needs, for one provider after another. It writes nothing. */
export async function rewriteProgram(tools: RewriteTools, bumps: readonly SourceBump[]): Promise<Rewritten> {
  const { project } = tools.program;
  const { files: stored, compiled, unreadable } = await readProgramFiles(project);
  const files = stored.map(({ path, text }) => ({ path, text: withLineFeeds(text) }));
  const edits = new Map<string, SourceEdit>();
  const remaining: RemainingSite[] = [];
  const leftAlone = { generated: new Set(compiled), unparsed: new Set<string>() };
  const notices: Notice[] = [];

  for (const bump of bumps) {
    const current = [...files.filter(({ path }) => !edits.has(path)), ...edits.values()];
    const label = `Rewrite the program for ${bump.plugin.name} ${bump.to}`;
    const result = await tools.events.task({ name: "rewrite", label }, () => rewriteFor(tools, bump, current));
    for (const site of result.remaining) {
      const edit = edits.get(site.file);
      remaining.push(edit ? { ...site, line: lineMap(edit.text, edit.before)(site.line) } : site);
    }
    for (const edit of result.edits)
      edits.set(edit.path, { ...edit, before: edits.get(edit.path)?.before ?? edit.before });
    for (const kind of ["generated", "unparsed"] as const) for (const path of result[kind]) leftAlone[kind].add(path);
    notices.push(...result.notices);
  }
  for (const file of unreadable) {
    const text = await readFile(resolve(project.folder, file), "latin1");
    if (text.replaceAll("\0", "").includes("pulumi"))
      remaining.push({
        file,
        line: 1,
        reason: "This file is not UTF-8 text, so it is left alone.",
        advice: "Save it as UTF-8, and run again.",
      });
  }
  const reasons = {
    "are generated": leftAlone.generated,
    "do not parse": leftAlone.unparsed,
    "are not UTF-8": new Set(unreadable),
  };
  for (const [why, paths] of Object.entries(reasons))
    if (paths.size > 0)
      notices.push({
        kind: "project",
        message: `Left alone, because they ${why}: ${atMost(10, [...paths], "file").join(", ")}.`,
      });
  const asStored = [...edits.values()].map((edit) => withLineEndsOf(stored, edit));
  return { edits: asStored.sort((a, b) => a.path.localeCompare(b.path, "en")), remaining, notices };
}

/** Edits and line numbers go by line feeds, which a file with the line ends of classic Mac OS lacks. */
function withLineFeeds(text: string): string {
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

function withLineEndsOf(stored: readonly SourceText[], edit: SourceEdit): SourceEdit {
  const before = stored.find(({ path }) => path === edit.path)?.text ?? edit.before;
  return before === edit.before ? edit : { ...edit, before, text: edit.text.replaceAll("\n", "\r") };
}

/** With `areWritten`, the sites have the lines that the edits have moved them to. */
export function describeRewrite({ edits: stored, remaining }: Rewritten, areWritten = false): RewriteReport {
  const edits = stored.map(({ path, before, text }) => ({
    path,
    before: withLineFeeds(before),
    text: withLineFeeds(text),
  }));
  return {
    diff: edits.map(({ path, before, text }) => unifiedDiff(path, before, text)).join(""),
    remaining: remaining.map((site) => {
      const edit = areWritten && edits.find(({ path }) => path === site.file);
      return edit ? { ...site, line: lineMap(edit.before, edit.text)(site.line) } : site;
    }),
  };
}

async function rewriteFor(
  tools: RewriteTools,
  bump: SourceBump,
  files: SourceText[],
): Promise<RewriteResult & { notices: Notice[] }> {
  const { checkout, project } = tools.program;
  const { plugin, from, to, rules } = bump;
  const language = project.runtime.name;
  const isNode = ["nodejs", "bun"].includes(language);
  const declared = dependencyOn(await tools.program.dependencies(), plugin.name)?.packageName;
  const usual = `@pulumi/${plugin.name}`;
  const onNpm = isNode
    ? (declared ?? usual)
    : declared?.startsWith("pulumiverse-")
      ? `@pulumiverse/${plugin.name}`
      : usual;
  const fetching = checkout.processes.background(sdkSource(tools, plugin, onNpm, to));
  const old = await sdkSource(tools, plugin, onNpm, from);

  const root = isWithin(checkout.manifestFolder, project.folder) ? checkout.manifestFolder : project.folder;
  const named = project.runtime.options?.tsconfig;
  const folders = [project.programFolder, ...ancestorsOf(project.folder).filter((each) => isWithin(root, each))];
  const job: RewriteJob = {
    folder: project.folder,
    root,
    language,
    provider: plugin.name,
    packageName: isNode ? onNpm : (declared ?? `pulumi-${plugin.name}`).replaceAll("-", "_"),
    configFile: await firstExisting(
      folders.map((each) => resolve(each, typeof named === "string" ? named : "tsconfig.json")),
    ),
    old,
    rules: rewritesBetween(rules, from, to),
    files,
  };
  const args = ["--max-semi-space-size=32", join(packageFile("dist"), "rewrite", "child.js")];
  async function* input(): AsyncGenerator<string> {
    yield `${JSON.stringify(job)}\n`;
    yield `${JSON.stringify(await fetching.catch(() => null))}\n`;
  }
  const running = checkout.processes.run({
    file: process.execPath,
    args,
    cwd: project.folder,
    input: input(),
    confidential: true,
  });
  // Without the target the child fails too, and says less.
  const [target, { stdout }] = await checkout.processes.all([fetching, running]);

  const hasOnlySchemas = "schema" in old || "schema" in target;
  const caveat =
    !isRewritable(project) || (isNode && hasOnlySchemas)
      ? `Not checked: the whole of this ${language} program. It is not rewritten, and its sites for ${plugin.name} were found by their names alone.`
      : hasOnlySchemas &&
        `Not checked: the program's calls of ${plugin.name}'s functions, since only its schemas were at hand.`;
  return { ...JSON.parse(stdout), notices: caveat ? [{ kind: "not-checked", message: caveat }] : [] };
}

async function sdkSource(
  { program, scratch, schemaOf }: RewriteTools,
  plugin: Plugin,
  packageName: string,
  version: string,
): Promise<SdkSource> {
  const bySchema = async (otherwise: unknown): Promise<SdkSource> => {
    const schema = await schemaOf?.(plugin, version);
    if (schema) return { version, schema };
    throw otherwise;
  };
  // A package of the same name in the registry would be another provider.
  if (plugin.bridge) {
    const hint = schemaOf ? undefined : "Run the upgrade with --rewrite, which asks the provider itself.";
    return bySchema(
      new UpgradeError(
        "command-failed",
        `The schema of ${plugin.name} ${version} is needed, and could not be had.`,
        hint,
      ),
    );
  }
  return findSdk(program.checkout, scratch, packageName, version).then(
    (folder) => ({ version, folder }),
    unlessInterrupted(bySchema),
  );
}
