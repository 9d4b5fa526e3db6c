import { type Notice, type StackReport, stackReport, type Target } from "../report.js";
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

/** A stack's report as far as its paths tell, still without hops. */
export function describePaths(stack: StackPaths, targets: readonly Target[]): StackReport {
  const { project, name, fullName, state, paths } = stack;
  const anomalies = paths.flatMap((path) => path.anomalies);
  const hasHops = paths.some(({ hops }) => hops.length > 0);
  return stackReport(project, name, anomalies.length > 0 ? "blocked" : hasHops ? "rehearsed" : "up-to-date", {
    ...(fullName && { fullName }),
    reason: paths.length === 0 ? whyNothing(state, targets) : undefined,
    anomalies,
    notices: paths.flatMap((path) => path.notices),
    advisories: paths.flatMap((path) => path.advisories),
  });
}

/** The same, with the hops and patches as they would be if no refresh changed anything. */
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

function whyNothing(state: State, targets: readonly Target[]): string {
  if (resourcesOf(state).length === 0) return "The stack is empty.";
  if (targets.length === 0) return "The program is not ahead of the state on any provider.";
  return `The stack does not use ${targets.map(({ provider }) => provider).join(" or ")}.`;
}
