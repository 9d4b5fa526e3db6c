import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "yaml";
import { dig } from "../json.js";
import type { Rewrite } from "../rules/plan.js";
import { editUses } from "./edit-uses.js";
import { edited } from "./edits.js";
import { companion, dotted, type Export, lastOf, type Name, nameOfToken, type Sdk, sdkOf } from "./sdk.js";
import { type SdkChange, Successors } from "./successors.js";
import { yamlLanguage } from "./yaml-language.js";
import { yamlUses } from "./yaml-uses.js";

type Example = Rewrite["examples"][number];
type Source = Example["before"];

/** Runs a rewrite's examples as YAML programs, twice, and says what is wrong. No SDK is at hand, so only the rule acts. */
export function checkRewrites(rule: Rewrite, provider: string): string[] {
  return rule.examples.flatMap((example, index) => {
    const problem = checkExample(rule, provider, example);
    return problem ? [`${rule.id}, example ${index + 1}: ${problem}`] : [];
  });
}

function checkExample(rule: Rewrite, provider: string, example: Example): string | undefined {
  const before = { type: rule.types?.[0], ...example.before };
  const after = { ...before, ...example.after };
  const change = { provider, old: sdkWith(before), target: sdkWith(after), rules: [rule] };
  if (before.name) {
    const successor = new Successors(change).of(before.name.split("."));
    const name = "name" in successor ? dotted(successor.name) : "builtIn" in successor ? successor.builtIn : "nothing";
    return name === after.name ? undefined : `gives ${name}, not ${after.name}`;
  }
  if (!before.type || before.type.includes("*")) return "needs a type, since the rule names a pattern";

  const once = rewritten(stringify(programOf(before)), change);
  if (once.problem) return once.problem;
  const [actual, expected] = [parse(once.text), programOf(after)];
  if (!isDeepStrictEqual(actual, expected))
    return `gives ${JSON.stringify([dig(actual, "resources", "it") ?? dig(actual, "variables", "it"), actual.outputs])}`;
  const twice = rewritten(once.text, change);
  return twice.problem ?? (twice.text === once.text ? undefined : "rewriting a second time changes the result");
}

function rewritten(text: string, change: SdkChange): { text: string; problem?: string } {
  const file = { path: "Pulumi.yaml", text, comments: [] };
  const uses = yamlUses(file, change);
  const edits = uses && editUses(uses, yamlLanguage, change);
  return { text: edited(file, edits?.replacements.get(file) ?? []), problem: edits?.remaining[0]?.reason };
}

const isFunction = (token: string): boolean => /^[a-z]/.test(lastOf(nameOfToken(token)));

function programOf({ type = "", inputs, reads }: Source): object {
  const invoke = { "fn::invoke": { function: type, ...(inputs && { arguments: inputs }) } };
  const resource = { type, ...(inputs && { properties: inputs }) };
  const declared = isFunction(type) ? { variables: { it: invoke } } : { resources: { it: resource } };
  // Text may follow the interpolation, as in `id}.example.com`.
  return { ...declared, ...(reads && { outputs: { read: `\${it.${reads.includes("}") ? reads : `${reads}}`}` } }) };
}

/** It has the example's one name or type, and says nothing of properties. */
function sdkWith({ type, name }: Source): Sdk {
  if (name || !type) return sdkOf("", [[(name ?? "").split("."), { kind: "value" }]]);
  const owner = nameOfToken(type);
  const types = ["Args", "Result"].map((suffix): [Name, Export] => [companion(owner, suffix), { kind: "type" }]);
  return sdkOf("", [[owner, { kind: isFunction(type) ? "function" : "resource", token: type }], ...types]);
}
