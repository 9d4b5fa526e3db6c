import picomatch from "picomatch";
import type { Notice } from "../../core/report.js";
import { parseStackName } from "../../core/state/stack-references.js";
import type { FleetFile, ValueReference } from "./fleet-file.js";

/** `*` stands for any text, and every other character for itself. */
function fits(pattern: string, text: string): boolean {
  return picomatch.isMatch(text, pattern.replace(/[^\w*-]/g, "\\$&"), { dot: true });
}

export function matches(patterns: readonly string[], project: string, stack: string): boolean {
  return patterns.some((pattern) => {
    const [stackPattern = "", projectPattern = "*"] = pattern.split("/").reverse();
    return fits(projectPattern, project) && fits(stackPattern, parseStackName(stack).stack);
  });
}

export function isIncluded({ stacks }: FleetFile, project: string, stack: string): boolean {
  const { include = ["*"], exclude = [] } = stacks;
  return matches(include, project, stack) && !matches(exclude, project, stack);
}

/** The index of the first wave that takes the stack. */
export function waveOf({ waves }: FleetFile, project: string, stack: string): number | undefined {
  const index = waves.findIndex(({ stacks }) => !stacks || matches(stacks, project, stack));
  return index < 0 ? undefined : index;
}

/** The variables for a stack or, without `stack`, those for the whole project. */
export function variablesOf(
  { environment }: FleetFile,
  project: string,
  stack?: string,
): Record<string, ValueReference> {
  const entries = environment
    .filter(({ projects = ["*"] }) => projects.some((pattern) => fits(pattern, project)))
    .filter(({ stacks }) => !stacks || (stack !== undefined && matches(stacks, project, stack)))
    .flatMap(({ variables }) => Object.entries(variables));
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)));
}

/** Warns of each wave that matches no stack. A mistyped pattern would otherwise silently remove the canary. */
export function emptyWaves({ waves }: FleetFile, stacks: readonly { wave?: string }[]): Notice[] {
  const taken = new Set(stacks.map(({ wave }) => wave));
  const notices: Notice[] = [];
  for (const { name, stacks: patterns } of waves) {
    if (!patterns || taken.has(name)) continue;
    const message = `The wave ${name} takes no stack, so it guards nothing. Check its patterns: ${patterns.join(", ")}.`;
    notices.push({ kind: "project", message });
  }
  return notices;
}
