import { leadOf } from "../../core/rewrite/edits.js";
import { inBrackets, type Language, quoted } from "../../core/rewrite/language.js";
import { dotted, isSameWord, lastOf, matchingWord, type Name, type Sdk, splitName } from "../../core/rewrite/sdk.js";
import { spelled } from "../../core/rewrite/spelling.js";
import type { ProgramFile, Span } from "../../core/rewrite/uses.js";

const WORDS = new Map<unknown, string>([
  [true, "True"],
  [false, "False"],
  [null, "None"],
]);

const isLowerCase = (word: string): boolean => /^[a-z_]/.test(word);
const snakeCase = (name: string): string => spelled(name, "python");

/** Within an f-string, braces and quotes of one's own would not parse. */
const isInString = (span: Span): boolean => /f["'][^"']*\{[^}]*$/.test(leadOf(span));

const importsPulumi = ({ text }: ProgramFile): boolean => /^import pulumi\s*(#|$)/m.test(text.trimStart());

export function pythonLanguage(packageName: string): Language {
  const brackets = inBrackets({
    scalar: (value, file) => (typeof value === "string" ? quoted(value, file) : (WORDS.get(value) ?? String(value))),
    key: (name, file) => quoted(snakeCase(name), file),
    padding: "",
  });
  return {
    ...brackets,
    // A dict may have the Node SDK's spelling too.
    property: (name, like = "") => (/[A-Z]/.test(like) ? name : snakeCase(name)),
    entry: (name, code, position) =>
      position.style === "keywords"
        ? [`${snakeCase(name)}=`, ...brackets.value(code, position)]
        : brackets.entry(name, code, position),
    fallback: "or",
    mapFromList(list, { key, value, where }, at) {
      const filter = where ? ` if each.${snakeCase(where.path)} == ${quoted(where.equals, at.file)}` : "";
      return isInString(at)
        ? undefined
        : [`{each.${snakeCase(key)}: each.${snakeCase(value)} for each in `, ...list, `${filter}}`];
    },
    alias(token, file) {
      const entry = `aliases=[pulumi.Alias(type_=${quoted(token, file)})]`;
      return importsPulumi(file) ? { entry, options: `opts=pulumi.ResourceOptions(${entry})` } : undefined;
    },
    asJson: (argument, file) =>
      importsPulumi(file) ? { kind: "newCall", callee: "pulumi.Output.json_dumps", argument } : undefined,
    module: (path) => dotted([packageName, ...path]),
    path(name, { kind }, like) {
      if (dotted(name) === dotted(like.name)) return like.path;
      const { area, module, last } = splitName(name);
      const asWritten = (word: string): string | undefined => like.path.find((each) => isSameWord(each, word));
      const modules = module.map(
        (word) => asWritten(word) ?? (isLowerCase(word) ? word.toLowerCase().replace(/^lambda$/, "$&_") : word),
      );
      if (area.includes("output")) return [...modules, "outputs", last];
      if (area.includes("input"))
        return [...modules, `${last.replace(/Args$/, "")}Args${lastOf(like.path).endsWith("Dict") ? "Dict" : ""}`];
      const isOfEnum = kind === "value" && /^[A-Z]/.test(lastOf(module));
      return [
        ...modules,
        asWritten(last) ?? (isOfEnum ? snakeCase(last).toUpperCase() : isLowerCase(last) ? snakeCase(last) : last),
      ];
    },
    withSuffix(access, name, suffix) {
      return isInString(access)
        ? undefined
        : { ...access, parts: [`${name}.apply(lambda value: value + ${quoted(suffix, access.file)})`] };
    },
  };
}

/** The Node SDK's name for the longest start of a path that has one, and how many words that takes. */
export function translate(sdk: Sdk, path: readonly string[]): { name: Name; length: number } {
  let found = { name: [] as Name, length: 0 };
  let isOutput = false;
  for (const [index, word] of path.entries()) {
    const { name } = found;
    const isInModule = sdk.find(name)?.kind === "module";
    const candidates = sdk.namesIn(name).filter((each) => !isInModule || isLowerCase(each) === isLowerCase(word));
    const direct = isOutput ? undefined : matchingWord(word, candidates);
    const inputs = /Args(Dict)?$/.test(word) ? [word.replace(/Dict$/, ""), word.replace(/Args(Dict)?$/, "")] : [];
    const nested = (isOutput ? [word, word.replace(/Result$/, "")] : inputs)
      .map((stem) => ["types", isOutput ? "output" : "input", ...name, stem])
      .find((each) => sdk.find(each));
    const next = direct ? [...name, direct] : nested;
    if (next) found = { name: next, length: index + 1 };
    // Each resource has a file of its own, as do the inputs and the outputs.
    else if (isInModule && isLowerCase(word) && index < path.length - 1) isOutput = word === "outputs";
    else break;
  }
  return found;
}
