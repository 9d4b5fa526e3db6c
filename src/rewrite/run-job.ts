import { advisedUses } from "../core/rewrite/advised-uses.js";
import { configSites } from "../core/rewrite/config-sites.js";
import { editUses } from "../core/rewrite/edit-uses.js";
import type { Edits } from "../core/rewrite/edits.js";
import { ComparisonFinder } from "../core/rewrite/find-comparison.js";
import { assertGivenOutput } from "../core/rewrite/given-outputs.js";
import { listByName } from "../core/rewrite/list-by-name.js";
import { namedSettingSites } from "../core/rewrite/named-settings.js";
import { type Sdk, sdkOfSchema } from "../core/rewrite/sdk.js";
import { providerRoutesIn } from "../core/rewrite/setting-reads.js";
import { emptySpanAt, type ProgramFile } from "../core/rewrite/source-spans.js";
import type { SdkChange } from "../core/rewrite/successors.js";
import { typeUsesIn, untracedReads } from "../core/rewrite/type-uses.js";
import type { ProviderRoutes, Uses } from "../core/rewrite/uses.js";
import { yamlLanguage } from "../core/rewrite/yaml-language.js";
import { yamlUses } from "../core/rewrite/yaml-uses.js";
import type { SourceText } from "../project/source-files.js";
import { type CheckedEdits, editAndCompile, saysItIsGenerated } from "./edit-files.js";
import type { Remarks, RewriteJob, RewriteResult, SdkSource } from "./job.js";
import { listSites, listUnchecked, placeOf } from "./list-sites.js";
import { readPython } from "./python/read-python.js";
import { type ProgramReading, syntaxErrorsOnly } from "./reading.js";
import { readSdk } from "./sdk/read-sdk.js";
import { SdkFiles } from "./sdk/sdk-files.js";
import { readTypeScript } from "./typescript/read-typescript.js";

interface OpenSdk {
  sdk: Sdk;
  /** Absent for an SDK that is made from a schema. */
  files?: SdkFiles;
}

const NO_REMARKS: Remarks = { untraced: [], modulesAsValues: [], advised: [], deprecatedTypes: [] };

/**
 * Rewrites a program's text for one provider's change of version, and writes no file. The target's SDK is awaited only
 * after the program has been read, so it can be downloaded meanwhile.
 */
export async function runJob(job: RewriteJob, targetSource: SdkSource | Promise<SdkSource>): Promise<RewriteResult> {
  const old = openSdk(job.old);
  const files = [...job.files, ...(job.imported ?? [])].map(asProgramFile);
  const reading = await readProgram(job, files, old);
  const target = openSdk(await targetSource);
  const change: SdkChange = { provider: job.provider, rules: job.rules, old: old.sdk, target: target.sdk };
  const comparisons = new ComparisonFinder(change);
  const configs = (job.stackConfigs ?? []).map(asProgramFile);
  const inConfig = listUnchecked(configs.flatMap((file) => configSites(file, comparisons)));
  const found = { inConfig, read: files.map(({ path }) => path), unfollowed: [], ...NO_REMARKS };
  if (!reading || (reading.needsDeclarations && !target.files)) {
    const sites = files.flatMap((file) => listByName(file, job.language, change));
    return { ...found, edits: [], made: [], generated: [], unparsed: [], remaining: listUnchecked(sites) };
  }

  const uses = { ...reading.uses, providerRoutes: providerRoutesOf(job, files, reading.uses) };
  const edits = editUses(uses, reading.language, comparisons, job.needs);
  edits.remaining.push(...namedSettingSites(files, comparisons));
  reportUnparsed(edits, reading.unparsed, job.provider);
  const makeEdits = (): CheckedEdits =>
    editAndCompile(edits, { job, change, reading, files, targetFiles: target.files });
  const draft = makeEdits();
  // An assertion is only noise in a file that compiles without it.
  const inBrokenFiles = uses.properties.filter(({ file }) =>
    draft.notCompiling.some((site) => site.file === file.path),
  );
  const asserted = inBrokenFiles.filter((read) => assertGivenOutput(edits, reading.language, read, comparisons));
  const { rewritten, notCompiling } = asserted.length > 0 ? makeEdits() : draft;
  return {
    ...found,
    ...reading.imports,
    ...(job.stackConfigs && remarksFor(job, reading, comparisons)),
    edits: [...rewritten.values()],
    made: listSites(edits.made.filter(({ span }) => rewritten.has(span.file))),
    generated: files.filter(saysItIsGenerated).map(({ path }) => path),
    unparsed: reading.unparsed.map(({ path }) => path),
    remaining: listUnchecked(edits.remaining, notCompiling),
  };
}

/** A library has no Pulumi.yaml, and so no config. The compiler may have read more files than the job lists. */
function providerRoutesOf(
  { stackConfigs }: RewriteJob,
  files: readonly ProgramFile[],
  { names }: Uses,
): ProviderRoutes {
  const isLibrary = stackConfigs?.length === 0;
  return providerRoutesIn([...new Set([...files, ...names.map(({ file }) => file)])], isLibrary);
}

function remarksFor(
  { advisories = [] }: RewriteJob,
  { uses, language }: ProgramReading,
  comparisons: ComparisonFinder,
): Remarks {
  const typeUses = typeUsesIn(uses, comparisons);
  return {
    untraced: listUnchecked(untracedReads(uses, language, comparisons)),
    modulesAsValues: uses.names.filter(({ isModuleAsValue }) => isModuleAsValue).map(placeOf),
    advised: listUnchecked(advisedUses(uses, typeUses, advisories, comparisons)),
    deprecatedTypes: typeUses.flatMap(({ deprecatedAs }) => deprecatedAs ?? []),
  };
}

function asProgramFile(file: SourceText): ProgramFile {
  return { ...file, comments: [] };
}

function openSdk(source: SdkSource): OpenSdk {
  if ("schema" in source) return { sdk: sdkOfSchema(source.version, source.schema) };
  const files = new SdkFiles(source.folder);
  return { sdk: readSdk(files, source.version), files };
}

/** Returns `undefined` for a program that cannot be rewritten, and so gets only a list of edits. */
async function readProgram(job: RewriteJob, files: ProgramFile[], old: OpenSdk): Promise<ProgramReading | undefined> {
  switch (job.language) {
    case "python":
      return readPython(files, old.sdk, job);
    case "nodejs":
    case "bun":
      return old.files && readTypeScript(files, old.sdk, old.files, job);
    case "yaml":
      return readYaml(files, old.sdk, job.provider);
    default:
      return undefined;
  }
}

function readYaml(files: readonly ProgramFile[], old: Sdk, provider: string): ProgramReading {
  const usesIn = (file: ProgramFile): Uses | undefined => yamlUses(file, { provider, old });
  const uses: Uses = { given: [], properties: [], names: [], imports: [] };
  const unparsed: ProgramFile[] = [];
  for (const file of files) {
    const inFile = usesIn(file);
    if (!inFile) {
      unparsed.push(file);
      continue;
    }
    uses.given = uses.given.concat(inFile.given);
    uses.properties = uses.properties.concat(inFile.properties);
    uses.names = uses.names.concat(inFile.names);
  }
  return { uses, language: yamlLanguage, unparsed, compileErrors: syntaxErrorsOnly(usesIn) };
}

/** A file that does not parse is a remaining site only if it mentions the provider. */
function reportUnparsed(edits: Edits, unparsed: readonly ProgramFile[], provider: string): void {
  const firstWord = provider.replace(/-.*/, "");
  const message = { reason: "This file does not parse, so it is left alone.", advice: "Mend it, and run again." };
  for (const file of unparsed) {
    if (file.text.includes(firstWord)) edits.report(emptySpanAt(file), message);
  }
}
