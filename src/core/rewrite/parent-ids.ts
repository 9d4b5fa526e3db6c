// A resource that used to name its parent, as with `namespaceName` and `resourceGroupName`, may now take the parent's id. That
// id is certain where the program reads the name from the parent itself.

import { own } from "../json.js";
import type { Edits } from "./edits.js";
import type { RuleStep } from "./rule-steps.js";
import { capitalized, companion, lastOf, type Name } from "./sdk.js";
import { isWithinSpan, textOf } from "./source-spans.js";
import type { TypeComparison } from "./type-comparison.js";
import type { Entry, PropertyUse, Value } from "./uses.js";

/** `parent.name`, or in YAML `${parent.name}`, and nothing else. */
const READ_OF_NAME = /^["']?(\$\{)?[\w$.-]+\.name\}?["']?$/;

/** Turns each such read among a resource's inputs into one of `id`, and returns the steps that this calls for there. */
export function stepsToParentIds(
  edits: Edits,
  inputs: Value,
  comparison: TypeComparison,
  reads: readonly PropertyUse[],
): RuleStep[] {
  if (inputs.kind !== "object" || inputs.spreads.length > 0) return [];
  const given = inputs.entries.map(({ name }) => comparison.changeOf(name).name);
  return inputs.entries.flatMap((entry) => {
    const { name, isGone } = comparison.changeOf(entry.name);
    const idInput = name.replace(/Name$/, "Id");
    if (!isGone || !own(comparison.target, idInput)?.required || given.includes(idInput)) return [];
    const read = readOfParentIn(entry, name, reads);
    if (!read) return [];

    edits.replace(read, "id");
    const reason = `${idInput} takes the id of the ${lastOf(read.type)}, which also says where that is.`;
    const located = given.filter((other) => other !== name && locates(other, read.type, comparison));
    return [
      { path: [name], operation: { move: { from: name, to: idInput, in: "inputs" } }, reason },
      ...located.map((path): RuleStep => ({ path: [path], operation: { remove: { path, in: "inputs" } }, reason })),
    ];
  });
}

/** The input must be named after the type that is read, as `namespaceName` and `storageAccountName` are. */
function readOfParentIn({ value }: Entry, input: string, reads: readonly PropertyUse[]): PropertyUse | undefined {
  if (!READ_OF_NAME.test(textOf(value))) return undefined;
  const read = reads.find((each) => isWithinSpan(value, each) && each.name === "name" && !each.next);
  if (read?.form !== "member") return undefined;
  const [stem, type] = [capitalized(input.replace(/Name$/, "")), lastOf(read.type)];
  return stem.endsWith(type) || type.endsWith(stem) ? read : undefined;
}

/** Whether an input is gone, and only named something that the parent lies in, as `resourceGroupName` does. */
function locates(input: string, parent: Name, comparison: TypeComparison): boolean {
  const parentInputs = comparison.change.old.find(companion(parent, "Args"))?.properties;
  const hasSuccessor = own(comparison.target, input.replace(/Name$/, "Id"))?.required;
  const isOfParent = own(parentInputs, input) !== undefined;
  return input.endsWith("Name") && comparison.changeOf(input).isGone && isOfParent && !hasSuccessor;
}
