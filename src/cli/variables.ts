import type { Options } from "yargs";
import { usageError } from "../core/errors.js";
import { isOn } from "../core/text.js";
import { type ParsedFlags, spellingsOf } from "./flags.js";

/** Flags that make the same choice in another way. If one of them is on the command line, the variable is ignored. */
const ALTERNATIVES: Record<string, readonly string[]> = {
  stack: ["all-stacks", "state"],
  "all-stacks": ["stack", "state"],
};

/** The values that `UPGRADE_STACK_*` variables give to the flags that the command line leaves out. */
export function flagsFromVariables(
  declared: Record<string, Options>,
  commandLine: ParsedFlags,
  env: NodeJS.ProcessEnv,
): ParsedFlags {
  const values: ParsedFlags = {};
  for (const [name, flag] of Object.entries(declared)) {
    if (isOverridden(name, commandLine, env)) continue;
    // One-letter aliases have no variable.
    const longNames = spellingsOf(name, flag).filter((spelling) => spelling.length > 1);
    const variable = longNames.map(variableOf).find((candidate) => env[candidate]);
    if (variable) values[name] = parseVariable(flag, variable, env[variable] ?? "");
  }
  return values;
}

function isOverridden(name: string, commandLine: ParsedFlags, env: NodeJS.ProcessEnv): boolean {
  const overriding = [name, ...(ALTERNATIVES[name] ?? [])];
  if (overriding.some((flag) => commandLine[flag] !== undefined)) return true;
  // UPGRADE_STACK_TO holds versions for the providers in UPGRADE_STACK_PROVIDER, so --provider overrides the pair.
  return name === "to" && commandLine.provider !== undefined && Boolean(env[variableOf("provider")]);
}

function variableOf(flag: string): string {
  return `UPGRADE_STACK_${flag.toUpperCase().replaceAll("-", "_")}`;
}

function parseVariable({ type, array }: Options, variable: string, text: string): unknown {
  if (array) return parseList(text);
  if (type === "boolean") return parseSwitch(variable, text);
  return text;
}

/** A list with one item on each line can have commas within its items. */
function parseList(text: string): string[] {
  const separator = text.includes("\n") ? "\n" : ",";
  const items = text.split(separator).map((item) => item.trim());
  return items.filter((item) => item !== "");
}

/** Any other value is an error, because a mistyped UPGRADE_STACK_DRY_RUN must not mean a real run. */
function parseSwitch(variable: string, text: string): boolean {
  if (isOn(text)) return true;
  if (/^(false|0)$/i.test(text.trim())) return false;
  throw usageError(`${variable} is ${JSON.stringify(text)}.`, "Set it to true, false, 1 or 0.");
}
