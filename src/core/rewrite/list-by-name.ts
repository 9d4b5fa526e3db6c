// Lists the edits that a file seems to need, for the languages that are not rewritten. It goes by names alone.

import { soleItem } from "../collections.js";
import type { Message, Site } from "./edits.js";
import { ComparisonFinder } from "./find-comparison.js";
import { aboutChange, aboutLostName, aboutMissing, type Spelling } from "./messages.js";
import { companion, dotted, isSameName, matchingWord, type Name, type Sdk } from "./sdk.js";
import { emptySpanAt, type ProgramFile } from "./source-spans.js";
import { spelled } from "./spelling.js";
import { type SdkChange, Successors } from "./successors.js";
import { isChanged } from "./type-comparison.js";

const ASSIGNMENT = /(?:\b(?<variable>\w+)(?:, *\w+)? *:?= *)?/;
const QUALIFIERS = /(?:new +)?(?:\w+\.)*?(?:(?<qualifier>\w+)\.)?/;
const CALLEE = /\b(?:New)?(?<callee>\w+?)(?:Output)?(?:\.Invoke\w*)?\(/;

/** `s3.NewBucket(`, `new Aws.S3.Bucket(`, `GetZone.Invoke(` or `CloudflareFunctions.getZone(`, with any assignment before it. */
const CALL = new RegExp(ASSIGNMENT.source + QUALIFIERS.source + CALLEE.source, "g");

const STRING_OR_PARENTHESIS = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()]/g;

/** A call of one of the old SDK's resources or functions. */
interface SdkCall {
  name: Name;
  start: number;
  /** The offset of its opening parenthesis. */
  argumentsStart: number;
  /** The variable that its result is assigned to. */
  variable?: string;
}

export function listByName(file: ProgramFile, language: string, change: SdkChange): Site[] {
  const lister = new SiteLister(file, language, change);
  for (const call of sdkCallsIn(file.text, change)) {
    lister.checkName(call);
    lister.checkInputs(call);
    lister.checkOutputs(call);
  }
  return lister.sites;
}

function sdkCallsIn(text: string, { old, provider }: SdkChange): SdkCall[] {
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const namesProvider = words.has(provider.replace(/-.*/, "")) || words.has(provider.replaceAll("-", ""));
  if (!namesProvider) return [];
  const modules = old
    .namesIn([])
    .filter((name) => words.has(name.toLowerCase()) && old.find([name])?.kind === "module");

  const calls: SdkCall[] = [];
  for (const match of text.matchAll(CALL)) {
    const { variable, qualifier = "", callee = "" } = match.groups ?? {};
    const name = calledName(old, modules, qualifier, callee);
    if (name) calls.push({ name, start: match.index, argumentsStart: match.index + match[0].length - 1, variable });
  }
  return calls;
}

/** Unless the qualifier is a module, the callee must be in exactly one of the SDK's root and the modules that the file names. */
function calledName(sdk: Sdk, modulesInFile: readonly string[], qualifier: string, callee: string): Name | undefined {
  // Java has a module's functions in a class such as `S3Functions`, and Go renames some from `Get` to `Lookup`.
  const qualifyingModule = matchingWord(qualifier.replace(/Functions$/, ""), modulesInFile);
  const word = callee.replace(/^Lookup/, "get");

  const modules: Name[] = qualifyingModule ? [[qualifyingModule]] : [[], ...modulesInFile.map((module) => [module])];
  const candidates: Name[] = [];
  for (const module of modules) {
    const last = matchingWord(word, sdk.namesIn(module));
    if (last && sdk.find([...module, last])?.token) candidates.push([...module, last]);
  }
  return soleItem(candidates);
}

class SiteLister {
  readonly sites: Site[] = [];
  readonly #successors: Successors;
  readonly #comparisons: ComparisonFinder;
  readonly #spelling: Spelling;

  constructor(
    private readonly file: ProgramFile,
    language: string,
    private readonly change: SdkChange,
  ) {
    this.#successors = new Successors(change);
    this.#comparisons = new ComparisonFinder(change, this.#successors);
    this.#spelling = { property: (name) => spelled(name, language) };
  }

  checkName({ name, start }: SdkCall): void {
    const successor = this.#successors.of(name);
    const isKept = "name" in successor && isSameName(successor.name, name);
    if (!isKept) this.#add(start, aboutLostName(dotted(name), name, successor, this.change));
  }

  checkInputs({ name, start, argumentsStart }: SdkCall): void {
    const inputs = this.#comparisons.of(companion(name, "Args"));
    if (!inputs) return;
    const argumentText = upToClosingParenthesis(this.file.text.slice(argumentsStart));
    const offsetOf = (property: string): number =>
      argumentText.search(new RegExp(String.raw`\b${this.#spelling.property(property)}\s*[:=(]`));
    const isGiven = (property: string): boolean => offsetOf(property) >= 0;

    const oldProperties = Object.keys(inputs.old ?? {});
    for (const property of oldProperties.filter(isGiven)) {
      const change = inputs.changeOf(property);
      if (!isChanged(change)) continue;
      this.#add(argumentsStart + offsetOf(property), aboutChange(inputs, change, this.#spelling));
    }
    for (const required of inputs.newlyRequired()) {
      const sources = [required, ...oldProperties].filter((property) => inputs.changeOf(property).to[0] === required);
      if (!sources.some(isGiven)) this.#add(start, aboutMissing(inputs, required, this.#spelling));
    }
  }

  checkOutputs({ name, variable }: SdkCall): void {
    const outputs = this.#comparisons.outputsOf(name);
    if (!outputs || !variable) return;
    for (const read of this.file.text.matchAll(new RegExp(String.raw`\b${variable}\.(\w+)`, "g"))) {
      const property = read[1] ?? "";
      if (!outputs.needsEdit(property)) continue;
      this.#add(read.index, aboutChange(outputs, outputs.changeOf(property), this.#spelling));
    }
  }

  #add(offset: number, message: Message): void {
    this.sites.push({ ...message, span: emptySpanAt(this.file, offset) });
  }
}

/** `text` starts with an opening parenthesis. Parentheses within strings do not count. */
function upToClosingParenthesis(text: string): string {
  let depth = 0;
  for (const match of text.matchAll(STRING_OR_PARENTHESIS)) {
    if (match[0] === "(") depth++;
    if (match[0] !== ")") continue;
    depth--;
    if (depth === 0) return text.slice(0, match.index);
  }
  return text;
}
