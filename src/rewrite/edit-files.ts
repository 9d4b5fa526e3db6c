// Makes a rewrite's replacements in the text of the program's own files, and compiles the result against the target.
import { resolve } from "node:path";
import { applyReplacements } from "../core/rewrite/apply-replacements.js";
import type { Edits } from "../core/rewrite/edits.js";
import { type ListedSite, targetOf } from "../core/rewrite/messages.js";
import { emptySpanAt, type ProgramFile } from "../core/rewrite/source-spans.js";
import type { SdkChange } from "../core/rewrite/successors.js";
import type { SourceEdit } from "../project/program.js";
import { isWithin } from "../system/files.js";
import type { RewriteJob } from "./job.js";
import { compileSites } from "./list-sites.js";
import type { CompileError, ProgramReading } from "./reading.js";
import type { SdkFiles } from "./sdk/sdk-files.js";

interface Compilation {
  job: RewriteJob;
  change: SdkChange;
  reading: ProgramReading;
  files: readonly ProgramFile[];
  targetFiles?: SdkFiles;
}

export interface CheckedEdits {
  rewritten: RewrittenFiles;
  /** The compile errors that are new with the target, and that no other site explains. */
  notCompiling: ListedSite[];
}

type RewrittenFiles = Map<ProgramFile, SourceEdit>;

const GENERATED_NOTE =
  /^\s*(\/\/|\/?\*|#).*(@generated|\bdo not edit\b|auto-?generated (file|by|code)|(file|code) (is |was )?(auto-?)?generated)/im;
const HEADER_LENGTH = 500;
const IN_ANOTHER_PACKAGE =
  "This file is left alone, because other projects may use it too. To edit them all, run `upgrade-stack rewrite` in a folder above them.";

export function editAndCompile(edits: Edits, { job, change, reading, files, targetFiles }: Compilation): CheckedEdits {
  const rewritten = editOwnFiles(edits, job, change);
  const parsed = [...new Set([...files, ...rewritten.keys()])].filter((file) => !reading.unparsed.includes(file));
  const compile = (): CompileError[] => {
    const texts = parsed.map((file) => rewritten.get(file) ?? file);
    return reading.compileErrors.after(texts, targetFiles);
  };
  let errors = compile();
  if (undoBrokenFiles(edits, rewritten, errors)) errors = compile();

  const beforeAndAfter = { before: reading.compileErrors.before, after: errors };
  const notCompiling = compileSites(beforeAndAfter, [...rewritten.values()], edits.remaining, targetOf(change));
  return { rewritten, notCompiling };
}

/** Makes the replacements in the program's own files. A generated file, or one of another package, is reported instead. */
function editOwnFiles(edits: Edits, job: RewriteJob, change: SdkChange): RewrittenFiles {
  const rewritten: RewrittenFiles = new Map();
  for (const [file, replacements] of edits.replacements) {
    const { path } = file;
    const text = applyReplacements(file, replacements);
    if (text === file.text) continue;

    const firstEdit = emptySpanAt(file, Math.min(...replacements.map(({ start }) => start)));
    const isOwn = job.files.some((given) => given.path === path) || isWithin(job.root, resolve(job.folder, path));
    if (saysItIsGenerated(file)) {
      const reason = `This generated file needs edits for ${targetOf(change)}, and is left alone.`;
      edits.report(firstEdit, { reason, advice: "Change what generates it." });
    } else if (isOwn) {
      rewritten.set(file, { path, before: file.text, text });
    } else {
      for (const site of edits.made.filter(({ span }) => span.file === file)) {
        edits.report(site.span, { ...site, advice: `${site.advice} ${IN_ANOTHER_PACKAGE}` });
      }
    }
  }
  return rewritten;
}

export function saysItIsGenerated({ text }: ProgramFile): boolean {
  return GENERATED_NOTE.test(text.slice(0, HEADER_LENGTH));
}

/** Takes back the edits of each file that no longer parses with them, and returns whether there was such a file. */
function undoBrokenFiles(edits: Edits, rewritten: RewrittenFiles, errors: readonly CompileError[]): boolean {
  const brokenPaths = errors.filter(({ isSyntax }) => isSyntax).map(({ path }) => path);
  const broken = [...rewritten.keys()].filter(({ path }) => brokenPaths.includes(path));
  for (const file of broken) {
    rewritten.delete(file);
    const reason = "This file would not parse with its edits, so it is left alone.";
    edits.report(emptySpanAt(file), { reason, advice: "Edit it by hand." });
  }
  return broken.length > 0;
}
