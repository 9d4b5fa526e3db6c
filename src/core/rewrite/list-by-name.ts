import type { Message, Site } from "./edits.js";
import { ComparisonFinder } from "./find-comparison.js";
import { aboutChange, aboutLostName, aboutMissing } from "./messages.js";
import { companion, dotted, matchingWord, type Name } from "./sdk.js";
import { spelled } from "./spelling.js";
import { type SdkChange, Successors } from "./successors.js";
import { isChanged } from "./type-comparison.js";
import type { ProgramFile } from "./uses.js";

/** `s3.NewBucket(`, `new Aws.S3.Bucket(`, `GetZone.Invoke(` or `CloudflareFunctions.getZone(`, with what it is assigned to. */
const CALL =
  /(?:\b(\w+)(?:, *\w+)? *:?= *)?(?:new +)?(?:\w+\.)*?(?:(\w+)\.)?\b(?:New)?(\w+?)(?:Output)?(?:\.Invoke\w*)?\(/g;

/** For the languages that are not rewritten: the edits that a file seems to need, going by names alone. */
export function listByName(file: ProgramFile, language: string, change: SdkChange): Site[] {
  const { old, provider } = change;
  const successors = new Successors(change);
  const comparisons = new ComparisonFinder(change, successors);
  const spelling = { property: (name: string): string => spelled(name, language) };
  const words = new Set(file.text.toLowerCase().match(/\w+/g));
  if (!words.has(provider.replace(/-.*/, "")) && !words.has(provider.replaceAll("-", ""))) return [];
  const mentioned = old
    .namesIn([])
    .filter((name) => words.has(name.toLowerCase()) && old.find([name])?.kind === "module");

  const problems: Site[] = [];
  const add = (start: number, message: Message): number =>
    problems.push({ ...message, span: { file, start, end: start } });
  for (const { 0: head, 1: variable, 2: qualifier = "", 3: word = "", index } of file.text.matchAll(CALL)) {
    const named = matchingWord(qualifier.replace(/Functions$/, ""), mentioned);
    const [name, other] = (named ? [[named]] : [[], ...mentioned.map((each) => [each])]).flatMap((module): Name[] => {
      const last = matchingWord(word.replace(/^Lookup/, "get"), old.namesIn(module));
      return last && old.find([...module, last])?.token ? [[...module, last]] : [];
    });
    if (!name || other) continue;
    const successor = successors.of(name);
    if (!("name" in successor) || dotted(successor.name) !== dotted(name))
      add(index, aboutLostName(dotted(name), name, successor, change));

    const call = upToClosingBracket(file.text.slice(index + head.length - 1));
    const within = (property: string): number =>
      call.search(new RegExp(String.raw`\b${spelling.property(property)}\s*[:=(]`));
    const inputs = comparisons.of(companion(name, "Args"));
    for (const property of Object.keys(inputs?.old ?? {}).filter((each) => within(each) >= 0)) {
      const found = inputs?.changeOf(property);
      if (inputs && found && isChanged(found))
        add(index + head.length - 1 + within(property), aboutChange(inputs, found, spelling));
    }
    for (const property of inputs?.newlyRequired() ?? []) {
      const isGiven = [property, ...Object.keys(inputs?.old ?? {})].some(
        (each) => inputs?.changeOf(each).to[0] === property && within(each) >= 0,
      );
      if (inputs && !isGiven) add(index, aboutMissing(inputs, property, spelling));
    }

    const outputs = comparisons.of(old.find(name)?.kind === "function" ? companion(name, "Result") : name);
    for (const read of variable ? file.text.matchAll(new RegExp(String.raw`\b${variable}\.(\w+)`, "g")) : []) {
      const found = outputs?.knows(read[1] ?? "") && outputs.changeOf(read[1] ?? "");
      if (outputs && found && isChanged(found)) add(read.index, aboutChange(outputs, found, spelling));
    }
  }
  return problems;
}

function upToClosingBracket(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()]/g)) {
    if (token === "(") depth++;
    if (token === ")" && --depth === 0) return text.slice(0, index);
  }
  return text;
}
