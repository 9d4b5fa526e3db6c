import type { Notice, RewriteReport, SourceSite } from "../core/report.js";
import { lineMap, unifiedDiff } from "../core/rewrite/line-diff.js";
import type { ListedSite } from "../core/rewrite/messages.js";
import { atMost } from "../core/text.js";
import type { SourceEdit } from "../project/program.js";
import { readSourceFiles, type SourceText } from "../project/source-files.js";
import { type RewriteTools, type SourceBump, startJob } from "./start-job.js";

export interface Rewritten {
  edits: SourceEdit[];
  /** The sites that the edits fix, and those that they leave. The line numbers of both are from before the edits. */
  made: ListedSite[];
  remaining: ListedSite[];
  notices: Notice[];
}

const MAX_FILES_NAMED = 10;

/** Works out the edits that a program's source needs, for one provider after another. It writes no file. */
export async function rewriteProgram(tools: RewriteTools, bumps: readonly SourceBump[]): Promise<Rewritten> {
  const { files: stored, compiled, unreadable } = await readSourceFiles(tools.program.project);
  const files = stored.map(({ path, text }) => ({ path, text: withLineFeeds(text) }));
  const edits = new Map<string, SourceEdit>();
  const onOriginalLine = (site: ListedSite): ListedSite => {
    const edit = edits.get(site.file);
    return edit ? { ...site, line: lineMap(edit.text, edit.before)(site.line) } : site;
  };
  const rewritten: Rewritten = { edits: [], made: [], remaining: [], notices: [] };
  const generated = new Set(compiled);
  const unparsed = new Set<string>();

  for (const bump of bumps) {
    const current = [...files.filter(({ path }) => !edits.has(path)), ...edits.values()];
    const label = `Work out the program's edits for ${bump.plugin.name} ${bump.to}`;
    const result = await tools.events.task({ name: "rewrite", label }, () => startJob(tools, bump, current));
    rewritten.made.push(...result.made.map(onOriginalLine));
    rewritten.remaining.push(...result.remaining.map(onOriginalLine));
    rewritten.notices.push(...result.notices);
    for (const edit of result.edits) {
      const original = edits.get(edit.path)?.before ?? edit.before;
      edits.set(edit.path, { ...edit, before: original });
    }
    for (const path of result.generated) generated.add(path);
    for (const path of result.unparsed) unparsed.add(path);
  }

  rewritten.remaining.push(...unreadable.map(unreadableSite));
  rewritten.notices.push(...leftAlone([...generated], "are generated"), ...leftAlone([...unparsed], "do not parse"));
  const asStored = [...edits.values()].map((edit) => withLineEndsOf(stored, edit));
  return { ...rewritten, edits: asStored.sort((a, b) => a.path.localeCompare(b.path, "en")) };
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
