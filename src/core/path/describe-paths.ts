import { type Notice, type StackReport, stackReport, type Target } from "../report.js";
import { resourcesOf, type State } from "../state/state.js";
import { forecast, type Route } from "./hops.js";

export interface RoutedStack {
  project: string;
  name: string;
  state: State;
  routes: readonly Route[];
}

/** A stack's report as far as its routes tell, still without hops. */
export function describeRoutes({ project, name, state, routes }: RoutedStack, targets: readonly Target[]): StackReport {
  const anomalies = routes.flatMap((route) => route.anomalies);
  const hasHops = routes.some(({ legs }) => legs.length > 0);
  return stackReport(project, name, anomalies.length > 0 ? "blocked" : hasHops ? "rehearsed" : "up-to-date", {
    reason: routes.length === 0 ? whyNothing(state, targets) : undefined,
    anomalies,
    notices: routes.flatMap((route) => route.notices),
    advisories: routes.flatMap((route) => route.advisories),
  });
}

/** The same, with the hops and patches as they would be if no refresh changed anything. */
export function forecastRoutes(stack: RoutedStack, targets: readonly Target[]): StackReport {
  const report = describeRoutes(stack, targets);
  if (report.status === "blocked") return report;
  const { hops, notices, unreadable } = forecast(
    stack.state,
    stack.routes.flatMap(({ legs }) => legs),
  );
  const unchecked = unreadable.map(
    ({ id, urn }): Notice => ({
      kind: "not-checked",
      urn,
      message: `Not checked: whether ${id} applies, which depends on an encrypted value.`,
    }),
  );
  return { ...report, hops, notices: [...report.notices, ...notices, ...unchecked] };
}

function whyNothing(state: State, targets: readonly Target[]): string {
  if (resourcesOf(state).length === 0) return "The stack is empty.";
  if (targets.length === 0) return "The program is not ahead of the state on any provider.";
  return `The stack does not use ${targets.map(({ provider }) => provider).join(" or ")}.`;
}
