// The message and the hint of an anomaly, for each kind of change.

import type { StackCommands } from "../commands.js";
import type { ChangeKind, ValueChange } from "../report.js";
import { type Difference, sendsInputs } from "./changes.js";
import { UNKNOWN_MARKER } from "./leaves.js";

/** A hint's parameter `up` is the command that deploys the stack. */
const WORDS: Record<ChangeKind, { message: string; hint(up: string): string }> = {
  create: {
    message: "The next `up` would create this resource.",
    hint: () => "If it exists under another name or type, give it an alias or import it.",
  },
  update: {
    message: "The next `up` would update this resource.",
    hint: () => "Set these properties in the program to their present values, or list them in `ignoreChanges`.",
  },
  replace: {
    message: "The next `up` would replace this resource.",
    hint: () =>
      "Set these properties in the program to their present values, or list them in `ignoreChanges`. The provider's migration guide says whether the state needs a patch instead.",
  },
  delete: {
    message: "The next `up` would delete this resource.",
    hint: () => "If it was renamed, give it an alias. To stop managing it and leave it in the cloud, use --forget URN.",
  },
  output: {
    message: "These stack outputs would change.",
    hint: () =>
      "Deal with any other anomalies first, since these may follow from them. Then check the stacks that read them.",
  },
  option: {
    message: "The next `up` would give this resource other options or settings than it would on the old version.",
    hint: () => "Give them their present values in the program. If a component sets them, do that with a transform.",
  },
  "change-dropped": {
    message: "On the old version, the next `up` would make this change. On the target, it would not.",
    hint: (up) =>
      `Deploy the change with \`${up}\` on the old version first, or write it in the way that the target wants.`,
  },
  hidden: {
    message: "A pending change hides this from the preview, so the target has not been asked about it.",
    hint: (up) => `Deploy the pending changes with \`${up}\` on the old version, and run again.`,
  },
  "id-change": {
    message: "The refresh changed this resource's id.",
    hint: () => "Check that it is still the same resource, and what else holds the old id.",
  },
  "output-lost": {
    message: "The refresh dropped or changed these values.",
    hint: () => "The provider may be unable to read them back; a patch can carry them over.",
  },
};

export function messageForKind(kind: ChangeKind): string {
  return WORDS[kind].message;
}

export function messageFor({ kind, isBetweenPlans, comesWithReplace }: Difference): string {
  if (isBetweenPlans && sendsInputs(kind)) {
    return `The next \`up\` would ${kind} this resource on the old version too, but with these other values.`;
  }
  return comesWithReplace ? "Its replacement would also differ in these properties." : messageForKind(kind);
}

export function hintFor(
  { kind, isBetweenPlans }: Difference,
  values: readonly ValueChange[],
  commands: StackCommands,
): string {
  if (isBetweenPlans && sendsInputs(kind)) {
    return "Give these properties in the program, with the values that the old version would use.";
  }
  const general = WORDS[kind].hint(commands.pulumi("up"));
  if (!sendsInputs(kind) && kind !== "output") return general;

  const isUnknownInput = ({ output, after }: ValueChange): boolean => !output && after === UNKNOWN_MARKER;
  if (values.length > 0 && values.every(isUnknownInput)) {
    return "These values come from another resource that would change. Deal with that one first.";
  }
  const outputs = values.filter(({ output }) => output);
  if (outputs.length === 0) return general;
  if (outputs.length < values.length) {
    return `${general} Leave out those that are marked as outputs, which the provider computes.`;
  }
  return "The provider computes these outputs, so a program cannot give them. Look for their cause in its migration guide and its settings.";
}
