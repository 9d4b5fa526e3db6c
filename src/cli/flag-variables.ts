import type { Options } from "yargs";
import { UpgradeError } from "../core/errors.js";
import { isOn } from "../core/text.js";

type Given = Record<string, unknown>;

/** A variable also yields to a flag that makes the same choice in another way. */
const RIVALS: Record<string, readonly string[]> = {
  stack: ["all-stacks", "state"],
  "all-stacks": ["stack", "state"],
};

/** The values that `UPGRADE_STACK_*` variables give to those of a command's flags that were left out. */
export function flagsFromVariables(flags: Record<string, Options>, given: Given, env: NodeJS.ProcessEnv): Given {
  const values: Given = {};
  for (const [name, flag] of Object.entries(flags)) {
    if ([name, ...(RIVALS[name] ?? [])].some((each) => given[each] !== undefined)) continue;
    // These versions were meant for the providers in the variable.
    if (name === "to" && given.provider !== undefined && env[variableOf("provider")]) continue;
    const names = [name, flag.alias ?? []].flat().filter(({ length }) => length > 1);
    const variable = names.map(variableOf).find((each) => env[each]);
    if (variable) values[name] = valueFor(flag, variable, env[variable] ?? "");
  }
  return values;
}

function variableOf(flag: string): string {
  return `UPGRADE_STACK_${flag.toUpperCase().replaceAll("-", "_")}`;
}

function valueFor({ type, array }: Options, variable: string, text: string): unknown {
  if (array) {
    const items = text.split(text.includes("\n") ? "\n" : ",");
    return items.map((item) => item.trim()).filter(Boolean);
  }
  if (type !== "boolean") return text;
  // A mistyped UPGRADE_STACK_DRY_RUN must not mean a real run.
  if (isOn(text) || /^(false|0)$/i.test(text.trim())) return isOn(text);
  throw new UpgradeError("usage", `${variable} is ${JSON.stringify(text)}.`, "Set it to true, false, 1 or 0.");
}
