import { type Notice, type StackReport, type Status, stackReport, type Target } from "../report.js";
import { resourcesOf, type State } from "../state/state.js";
import { forecast, type ProviderPath } from "./hops.js";

export interface StackPaths {
  project: string;
  name: string;
  fullName?: string;
  state: State;
  paths: readonly ProviderPath[];
}

export function isBlocked(paths: readonly ProviderPath[]): boolean {
  return paths.some(({ anomalies }) => anomalies.length > 0);
}

/** The part of a stack's report that follows from its paths alone. It lists no hops yet. */
export function describePaths(stack: StackPaths, targets: readonly Target[]): StackReport {
  const { project, name, fullName, state, paths } = stack;
  return stackReport(project, name, statusOf(paths), {
    ...(fullName && { fullName }),
    reason: paths.length === 0 ? whyNoPaths(state, targets) : undefined,
    anomalies: paths.flatMap((path) => path.anomalies),
    notices: paths.flatMap((path) => path.notices),
    advisories: paths.flatMap((path) => path.advisories),
  });
}

/** Like `describePaths`, with the hops and patches as they would be if no refresh changed anything. */
export function forecastPaths(stack: StackPaths, targets: readonly Target[]): StackReport {
  const report = describePaths(stack, targets);
  if (isBlocked(stack.paths)) return report;
  const { hops, notices, unreadable } = forecast(stack.state, stack.paths);
  const unchecked = unreadable.map(({ id, urn }): Notice => {
    const message = `Not checked: whether ${id} applies, which depends on an encrypted value.`;
    return { kind: "not-checked", urn, message };
  });
  return { ...report, hops, notices: [...report.notices, ...notices, ...unchecked] };
}

function statusOf(paths: readonly ProviderPath[]): Status {
  if (isBlocked(paths)) return "blocked";
  // A package that has only components moves without hops.
  return paths.some(({ hops, bump }) => hops.length > 0 || bump.from !== bump.to) ? "rehearsed" : "up-to-date";
}

function whyNoPaths(state: State, targets: readonly Target[]): string {
  if (resourcesOf(state).length === 0) return "The stack is empty.";
  if (targets.length === 0) return "The program is not ahead of the state on any provider.";
  return `The stack does not use ${targets.map(({ provider }) => provider).join(" or ")}.`;
}
