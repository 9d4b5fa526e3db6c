// Translates between the names of a provider's Python SDK and those of its Node SDK, by which the rewriter goes.

import {
  isSameName,
  isSameWord,
  lastOf,
  matchingWord,
  type Name,
  type Sdk,
  type SdkExport,
  splitName,
} from "../../core/rewrite/sdk.js";
import { spelled } from "../../core/rewrite/spelling.js";
import type { NameUse } from "../../core/rewrite/uses.js";

export function snakeCase(name: string): string {
  return spelled(name, "python");
}

/** Modules and functions start in lower case, and classes do not. */
function startsLowerCase(word: string): boolean {
  return /^[a-z_]/.test(word);
}

/** The path in the Python SDK for a name of the Node SDK. A word that the replaced use has too keeps its spelling. */
export function pythonPathOf(name: Name, { kind }: SdkExport, replaced: NameUse): string[] {
  if (isSameName(name, replaced.name)) return replaced.path;
  const asWritten = (word: string): string | undefined => replaced.path.find((written) => isSameWord(written, word));
  const { area, module, last } = splitName(name);
  const modulePath = module.map((word) => asWritten(word) ?? spellModule(word));
  if (area.includes("output")) return [...modulePath, "outputs", last];
  if (area.includes("input")) {
    const suffix = lastOf(replaced.path).endsWith("Dict") ? "ArgsDict" : "Args";
    return [...modulePath, last.replace(/Args$/, "") + suffix];
  }
  const isEnumMember = kind === "value" && /^[A-Z]/.test(lastOf(module));
  return [...modulePath, asWritten(last) ?? spellExport(last, isEnumMember)];
}

export function spellModule(word: string): string {
  if (!startsLowerCase(word)) return word;
  const module = word.toLowerCase();
  // `lambda` is a keyword of Python.
  return module === "lambda" ? "lambda_" : module;
}

function spellExport(word: string, isEnumMember: boolean): string {
  if (isEnumMember) return snakeCase(word).toUpperCase();
  return startsLowerCase(word) ? snakeCase(word) : word;
}

/** The Node SDK's name for the start of a Python path. */
export interface TranslatedPath {
  name: Name;
  /** How many words of the path that name stands for. */
  length: number;
}

/** Translates as much of a path in the Python SDK as the Node SDK has a name for. */
export function translatePath(sdk: Sdk, path: readonly string[]): TranslatedPath {
  let translated: TranslatedPath = { name: [], length: 0 };
  let isInOutputs = false;
  for (const [index, word] of path.entries()) {
    const { name: parent } = translated;
    const name = isInOutputs ? outputTypeIn(sdk, parent, word) : memberOf(sdk, parent, word);
    if (name) {
      translated = { name, length: index + 1 };
      continue;
    }
    // Python has submodules that Node lacks: one for each resource, one for the inputs and one for the outputs.
    const isSubmodule = sdk.find(parent)?.kind === "module" && startsLowerCase(word) && index < path.length - 1;
    if (!isSubmodule) break;
    isInOutputs = word === "outputs";
  }
  return translated;
}

function memberOf(sdk: Sdk, parent: Name, word: string): Name | undefined {
  // In a module, `bucket` is the file that has the class `Bucket`, so the case of the first letter must match.
  const isModule = sdk.find(parent)?.kind === "module";
  const candidates = sdk.namesIn(parent).filter((name) => !isModule || startsLowerCase(name) === startsLowerCase(word));
  const member = matchingWord(word, candidates);
  return member ? [...parent, member] : inputTypeIn(sdk, parent, word);
}

/**
 * Python's `RuleArgs` and `RuleArgsDict` are Node's `types.input.RuleArgs` or `types.input.Rule`. If the Node SDK was
 * written by hand, they are its `Rule`, or the inputs of its resource of that name.
 */
function inputTypeIn(sdk: Sdk, module: Name, word: string): Name | undefined {
  if (!/Args(Dict)?$/.test(word)) return undefined;
  const stem = word.replace(/Args(Dict)?$/, "");
  const generated = [`${stem}Args`, stem].map((last) => ["types", "input", ...module, last]);
  const namesake = sdk.find([...module, stem]);
  const byHand = namesake?.handWritten === "input" ? [...module, stem] : namesake?.inputs;
  return generated.find((name) => sdk.find(name)) ?? byHand;
}

/** Python adds `Result` to the name of a type that a function returns. */
function outputTypeIn(sdk: Sdk, module: Name, word: string): Name | undefined {
  const spellings = [word, word.replace(/Result$/, "")];
  return spellings.map((last) => ["types", "output", ...module, last]).find((name) => sdk.find(name));
}
