import { resolve } from "node:path";
import { editUses } from "../core/rewrite/edit-uses.js";
import { type Edits, edited, startOf } from "../core/rewrite/edits.js";
import { listByName } from "../core/rewrite/list-by-name.js";
import { targetOf } from "../core/rewrite/messages.js";
import { type Sdk, sdkOfSchema } from "../core/rewrite/sdk.js";
import type { SdkChange } from "../core/rewrite/successors.js";
import type { ProgramFile, Uses } from "../core/rewrite/uses.js";
import { yamlLanguage } from "../core/rewrite/yaml-language.js";
import { yamlUses } from "../core/rewrite/yaml-uses.js";
import type { SourceEdit } from "../project/program.js";
import { isWithin } from "../system/files.js";
import type { RewriteJob, RewriteResult, SdkSource } from "./job.js";
import { compileSites, locate, sitesOf } from "./list-sites.js";
import { readPython } from "./python/read-python.js";
import { type CompileError, onlyParsed, type ProgramReading } from "./reading.js";
import { readSdk } from "./sdk/read-sdk.js";
import { SdkFiles } from "./sdk/sdk-files.js";
import { readTypeScript } from "./typescript/read-typescript.js";

interface OpenSdk {
  sdk: Sdk;
  files?: SdkFiles;
}

const GENERATED =
  /^\s*(\/\/|\/?\*|#).*(@generated|\bdo not edit\b|auto-?generated (file|by|code)|(file|code) (is |was )?(auto-?)?generated)/im;
const isGenerated = ({ text }: ProgramFile): boolean => GENERATED.test(text.slice(0, 500));

/**
 * Rewrites a program's text for one provider's change of version. It writes nothing. The target may still be on its way
 * while the program is read.
 */
export async function runJob(job: RewriteJob, targetSource: SdkSource | Promise<SdkSource>): Promise<RewriteResult> {
  const old = openSdk(job.old);
  const files = job.files.map((file): ProgramFile => ({ ...file, comments: [] }));
  const reading = await read(job, files, old);
  const target = openSdk(await targetSource);
  const change: SdkChange = { provider: job.provider, rules: job.rules, old: old.sdk, target: target.sdk };
  if (!reading || (reading.needsDeclarations && !target.files)) {
    const problems = files.flatMap((file) => listByName(file, job.language, change));
    return { edits: [], made: [], generated: [], unparsed: [], remaining: sitesOf(problems) };
  }

  const { uses, language, unparsed, compileErrors } = reading;
  const edits = editUses(uses, language, change, job.needs);
  for (const file of unparsed.filter(({ text }) => text.includes(job.provider.replace(/-.*/, ""))))
    edits.report(startOf(file), {
      reason: "This file does not parse, so it is left alone.",
      advice: "Mend it, and run again.",
    });
  const rewritten = editOwnFiles(edits, job, change);

  const parsed = [...new Set([...files, ...rewritten.keys()])].filter((file) => !unparsed.includes(file));
  const compile = (): CompileError[] =>
    compileErrors.after(
      parsed.map((file) => rewritten.get(file) ?? file),
      target.files,
    );
  const errors = compile();
  const broken = [...rewritten.keys()].filter((file) =>
    errors.some(({ path, isSyntax }) => isSyntax && path === file.path),
  );
  for (const file of broken) {
    rewritten.delete(file);
    edits.report(startOf(file), {
      reason: "This file would not parse with its edits, so it is left alone.",
      advice: "Edit it by hand.",
    });
  }
  const compiled = { after: broken.length > 0 ? compile() : errors, before: compileErrors.before };
  return {
    edits: [...rewritten.values()],
    made: locate(edits.made.filter(({ span }) => rewritten.has(span.file))),
    generated: files.filter(isGenerated).map(({ path }) => path),
    unparsed: unparsed.map(({ path }) => path),
    remaining: sitesOf(
      edits.remaining,
      compileSites(compiled, [...rewritten.values()], edits.remaining, targetOf(change)),
    ),
  };
}

/** Makes the edits in the files that may have them, and reports the others. */
function editOwnFiles(edits: Edits, job: RewriteJob, change: SdkChange): Map<ProgramFile, SourceEdit> {
  const rewritten = new Map<ProgramFile, SourceEdit>();
  for (const [file, replacements] of edits.replacements) {
    const { path } = file;
    const text = edited(file, replacements);
    if (text === file.text) continue;
    const first = startOf(file, Math.min(...replacements.map(({ start }) => start)));
    const needs = `needs edits for ${targetOf(change)}, and is left alone`;
    const isOwn = job.files.some((each) => each.path === path) || isWithin(job.root, resolve(job.folder, path));
    if (isGenerated(file))
      edits.report(first, { reason: `This generated file ${needs}.`, advice: "Change what generates it." });
    else if (isOwn) rewritten.set(file, { path, before: file.text, text });
    else
      edits.report(first, {
        reason: `This file of another package ${needs}.`,
        advice: "Rewrite that package, or edit it by hand.",
      });
  }
  return rewritten;
}

function openSdk(source: SdkSource): OpenSdk {
  if ("schema" in source) return { sdk: sdkOfSchema(source.version, source.schema) };
  const files = new SdkFiles(source.folder);
  return { sdk: readSdk(files, source.version), files };
}

/** `undefined` for a program that is not rewritten. */
async function read(job: RewriteJob, files: ProgramFile[], old: OpenSdk): Promise<ProgramReading | undefined> {
  if (job.language === "python") return readPython(files, old.sdk, job.packageName);
  if (["nodejs", "bun"].includes(job.language)) return old.files && readTypeScript(files, old.sdk, old.files, job);
  if (job.language !== "yaml") return undefined;
  const usesIn = (file: ProgramFile): Uses | undefined => yamlUses(file, { provider: job.provider, old: old.sdk });
  const each = files.map(usesIn);
  const all = each.flatMap((uses) => uses ?? []);
  return {
    uses: {
      given: all.flatMap(({ given }) => given),
      properties: all.flatMap(({ properties }) => properties),
      names: all.flatMap(({ names }) => names),
      imports: [],
    },
    language: yamlLanguage,
    unparsed: files.filter((_, index) => !each[index]),
    compileErrors: onlyParsed(usesIn),
  };
}
