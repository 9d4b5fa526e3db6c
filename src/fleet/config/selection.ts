import picomatch from "picomatch";
import type { Notice } from "../../core/report.js";
import { parseStackName } from "../../core/state/stack-references.js";
import type { FleetFile, Reference } from "./fleet-file.js";

/** `*` stands for any text, and every other character for itself. */
function fits(pattern: string, text: string): boolean {
  return picomatch.isMatch(text, pattern.replace(/[^\w*-]/g, "\\$&"), { dot: true });
}

function matches(patterns: readonly string[], project: string, stack: string): boolean {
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

/** Without a stack, what holds for the whole project. */
export function variablesOf({ environment }: FleetFile, project: string, stack?: string): Record<string, Reference> {
  const entries = environment
    .filter(({ projects = ["*"] }) => projects.some((pattern) => fits(pattern, project)))
    .filter(({ stacks }) => !stacks || (stack !== undefined && matches(stacks, project, stack)))
    .flatMap(({ variables }) => Object.entries(variables));
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)));
}

/** A mistyped pattern would otherwise take the canary away without a word. */
export function emptyWaves({ waves }: FleetFile, stacks: readonly { wave?: string }[]): Notice[] {
  const taken = new Set(stacks.map(({ wave }) => wave));
  return waves.flatMap(({ name, stacks: patterns }): Notice[] => {
    const message = `The wave ${name} takes no stack, so it guards nothing. Check its patterns: ${patterns?.join(", ")}.`;
    return patterns && !taken.has(name) ? [{ kind: "project", message }] : [];
  });
}
