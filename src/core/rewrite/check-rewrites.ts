import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "yaml";
import { dig } from "../json.js";
import type { Rewrite } from "../rules/plan.js";
import { applyReplacements } from "./apply-replacements.js";
import { editUses } from "./edit-uses.js";
import { ComparisonFinder } from "./find-comparison.js";
import { companion, dotted, lastOf, nameOfToken, type Sdk, sdkOf } from "./sdk.js";
import { type SdkChange, type Successor, Successors } from "./successors.js";
import { yamlLanguage } from "./yaml-language.js";
import { yamlUses } from "./yaml-uses.js";

type RewriteExample = Rewrite["examples"][number];
type ExampleSource = RewriteExample["before"];

/**
 * Runs a rewrite rule on each of its examples, and returns what is wrong. No real SDK is at hand, so the edits come from the
 * rule alone.
 */
export function checkRewrites(rule: Rewrite, provider: string): string[] {
  return rule.examples.flatMap((example, index) => {
    const problem = checkExample(rule, provider, example);
    return problem ? [`${rule.id}, example ${index + 1}: ${problem}`] : [];
  });
}

function checkExample(rule: Rewrite, provider: string, example: RewriteExample): string | undefined {
  const before = { type: rule.types?.[0], ...example.before };
  const after = { ...before, ...example.after };
  const change = { provider, old: sdkWith(before), target: sdkWith(after), rules: [rule] };
  if (before.name) {
    const name = describeSuccessor(new Successors(change).of(before.name.split(".")));
    return name === after.name ? undefined : `gives ${name}, not ${after.name}`;
  }
  if (!before.type || before.type.includes("*")) return "needs a type, since the rule names a pattern";
  return checkAsYamlProgram(before, after, change);
}

function describeSuccessor(successor: Successor): string {
  if ("name" in successor) return dotted(successor.name);
  return "builtIn" in successor ? successor.builtIn : "nothing";
}

function checkAsYamlProgram(before: ExampleSource, after: ExampleSource, change: SdkChange): string | undefined {
  const once = rewriteYaml(stringify(programOf(before)), change);
  if (once.problem) return once.problem;
  const actual = parse(once.text);
  if (!isDeepStrictEqual(actual, programOf(after))) {
    const declared = dig(actual, "resources", "it") ?? dig(actual, "variables", "it");
    return `gives ${JSON.stringify([declared, actual.outputs])}`;
  }
  const twice = rewriteYaml(once.text, change);
  if (twice.problem) return twice.problem;
  return twice.text === once.text ? undefined : "rewriting a second time changes the result";
}

function rewriteYaml(text: string, change: SdkChange): { text: string; problem?: string } {
  const file = { path: "Pulumi.yaml", text, comments: [] };
  const uses = yamlUses(file, change);
  if (!uses) return { text };
  const edits = editUses(uses, yamlLanguage, new ComparisonFinder(change));
  return { text: applyReplacements(file, edits.replacements.get(file) ?? []), problem: edits.remaining[0]?.reason };
}

function isFunctionToken(token: string): boolean {
  return /^[a-z]/.test(lastOf(nameOfToken(token)));
}

/** A program that declares one resource or calls one function, under the name `it`. */
function programOf({ type = "", inputs, reads }: ExampleSource): object {
  const program: Record<string, object> = {};
  if (isFunctionToken(type)) {
    const call = inputs ? { function: type, arguments: inputs } : { function: type };
    program.variables = { it: { "fn::invoke": call } };
  } else {
    program.resources = { it: inputs ? { type, properties: inputs } : { type } };
  }
  if (reads) {
    // An example closes the interpolation itself if text follows it, as in `id}.example.com`.
    const closingBrace = reads.includes("}") ? "" : "}";
    program.outputs = { read: `\${it.${reads}${closingBrace}` };
  }
  return program;
}

/** An SDK that has only the example's name or type, and lists no properties. */
function sdkWith({ type, name }: ExampleSource): Sdk {
  if (name || !type) return sdkOf("", [[(name ?? "").split("."), { kind: "value" }]]);
  const owner = nameOfToken(type);
  return sdkOf("", [
    [owner, { kind: isFunctionToken(type) ? "function" : "resource", token: type }],
    [companion(owner, "Args"), { kind: "type" }],
    [companion(owner, "Result"), { kind: "type" }],
  ]);
}
