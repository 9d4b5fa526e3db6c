import type { Notice, RewriteReport, SourceSite } from "../core/report.js";
import { lineMap, unifiedDiff } from "../core/rewrite/line-diff.js";
import type { ListedSite } from "../core/rewrite/messages.js";
import { atMost } from "../core/text.js";
import type { Program, SourceEdit } from "../project/program.js";
import { isOnNode, type SourceText } from "../project/source-files.js";
import { partConfigSites, remarksOn, unfollowedNotices } from "./command-notices.js";
import type { ListedPlace, RewriteResult } from "./job.js";
import { type Sources, sourcesOfProgram } from "./sources.js";
import { type JobSources, type RewriteTools, type SourceBump, startJob } from "./start-job.js";

export interface Rewritten {
  edits: SourceEdit[];
  /** The sites that the edits fix, and those that they leave. The line numbers of both are from before the edits. */
  made: ListedSite[];
  remaining: ListedSite[];
  notices: Notice[];
  /** The notices that only the `rewrite` command shows. */
  remarks: Notice[];
  filesRead: number;
}

/** One reading of some source, for one provider. `program` gives the language and the SDK's name. */
export interface RewritePass {
  program: Program;
  bump: SourceBump;
  sources: Sources;
  stackConfigs?: SourceText[];
}

const MAX_FILES_NAMED = 10;

/** Works out the edits that a program's source needs, for one provider after another. It writes no file. */
export async function rewriteProgram(tools: RewriteTools, bumps: readonly SourceBump[]): Promise<Rewritten> {
  const { program } = tools;
  const sources = await sourcesOfProgram(program);
  return rewriteInPasses(
    tools,
    bumps.map((bump) => ({ program, bump, sources })),
  );
}

/** Each pass reads the source with the edits of the passes before it. All must have their paths from the same folder. */
export async function rewriteInPasses(tools: RewriteTools, passes: readonly RewritePass[]): Promise<Rewritten> {
  const edits = new Map<string, SourceEdit>();
  const onOriginalLine = <T extends ListedPlace>(site: T): T => {
    const edit = edits.get(site.file);
    return edit ? { ...site, line: lineMap(edit.text, edit.before)(site.line) } : site;
  };
  const rewritten: Rewritten = { edits: [], made: [], remaining: [], notices: [], remarks: [], filesRead: 0 };
  const results: RewriteResult[] = [];

  for (const pass of passes) {
    const { program, bump } = pass;
    const label = `Work out the program's edits for ${bump.plugin.name} ${bump.to}`;
    const job = (): ReturnType<typeof startJob> => startJob({ ...tools, program }, bump, jobSourcesOf(pass, edits));
    const result = await tools.events.task({ name: "rewrite", label }, job);
    const config = partConfigSites(result.inConfig, bump);
    const shown = {
      untraced: result.untraced.map(onOriginalLine),
      modulesAsValues: result.modulesAsValues.map(onOriginalLine),
      advised: result.advised.map(onOriginalLine),
      deprecatedTypes: result.deprecatedTypes,
    };
    results.push(result);
    rewritten.made.push(...result.made.map(onOriginalLine));
    rewritten.remaining.push(...result.remaining.map(onOriginalLine), ...config.remaining);
    rewritten.notices.push(...result.notices);
    rewritten.remarks.push(...config.notices, ...remarksOn(shown, bump));
    for (const edit of result.edits) {
      const original = edits.get(edit.path)?.before ?? edit.before;
      edits.set(edit.path, { ...edit, before: original });
    }
  }

  const allSources = passes.map(({ sources }) => sources);
  const unreadable = distinct(allSources.flatMap((sources) => sources.unreadable));
  const generated = distinct([
    ...allSources.flatMap(({ compiled }) => compiled),
    ...results.flatMap((each) => each.generated),
  ]);
  const unparsed = distinct(results.flatMap((each) => each.unparsed));
  rewritten.remaining.push(...unreadable.map(unreadableSite));
  rewritten.notices.push(...leftAlone(generated, "are generated"), ...leftAlone(unparsed, "do not parse"));
  rewritten.remarks.push(...unfollowedNotices([...allSources, ...results].flatMap(({ unfollowed }) => unfollowed)));

  const stored = allSources.flatMap(({ files, imported }) => [...files, ...imported]);
  const asStored = [...edits.values()].map((edit) => withLineEndsOf(stored, edit));
  const filesRead = distinct(results.flatMap(({ read }) => read)).length;
  return { ...rewritten, filesRead, edits: asStored.sort((a, b) => a.path.localeCompare(b.path, "en")) };
}

function jobSourcesOf(
  { sources, stackConfigs, program }: RewritePass,
  edits: ReadonlyMap<string, SourceEdit>,
): JobSources {
  const { folder, root, repository, configFile } = sources;
  const current = ({ path, text }: SourceText): SourceText => ({
    path,
    text: edits.get(path)?.text ?? withLineFeeds(text),
  });
  // The compiler would read a file that the program imports from the disk, without the edits of an earlier pass.
  const isImportedByNode = ({ path }: SourceEdit): boolean =>
    isOnNode(program.project) && /[jt]s$/.test(path) && !sources.files.some((file) => file.path === path);
  const files = [...sources.files, ...[...edits.values()].filter(isImportedByNode)].map(current);
  return { folder, root, repository, configFile, stackConfigs, files, imported: sources.imported.map(current) };
}

function distinct(paths: readonly string[]): string[] {
  return [...new Set(paths)];
}

function unreadableSite(file: string): ListedSite {
  const reason = "This file is not UTF-8 text, so it is left alone.";
  return { file, line: 1, reason, advice: "Save it as UTF-8, and run again." };
}

function leftAlone(paths: readonly string[], why: string): Notice[] {
  const message = `Left alone, because they ${why}: ${atMost(MAX_FILES_NAMED, paths, "file").join(", ")}.`;
  return paths.length > 0 ? [{ kind: "project", message }] : [];
}

/** The rewriter counts lines by line feeds, so a file that ends its lines with lone carriage returns is converted. */
function withLineFeeds(text: string): string {
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** Undoes `withLineFeeds` for a file that has been edited. */
function withLineEndsOf(stored: readonly SourceText[], edit: SourceEdit): SourceEdit {
  const before = stored.find(({ path }) => path === edit.path)?.text ?? edit.before;
  return before === edit.before ? edit : { ...edit, before, text: edit.text.replaceAll("\n", "\r") };
}

/** If the edits are written, each remaining site gets the line that they have moved it to. */
export function describeRewrite({ edits: stored, made, remaining }: Rewritten, areWritten = false): RewriteReport {
  const edits = stored.map(({ path, before, text }) => ({
    path,
    before: withLineFeeds(before),
    text: withLineFeeds(text),
  }));
  const onWrittenLine = (site: SourceSite): SourceSite => {
    const edit = edits.find(({ path }) => path === site.file);
    return edit ? { ...site, line: lineMap(edit.before, edit.text)(site.line) } : site;
  };
  return {
    diff: edits.map(({ path, before, text }) => unifiedDiff(path, before, text)).join(""),
    made: made.map(withoutSubject),
    remaining: remaining.map(withoutSubject).map((site) => (areWritten ? onWrittenLine(site) : site)),
  };
}

function withoutSubject({ subject, ...site }: ListedSite): SourceSite {
  return site;
}
