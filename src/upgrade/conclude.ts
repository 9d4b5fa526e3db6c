import type { Findings } from "../core/gate/examine-preview.js";
import { type Report, reportOf, type StackReport } from "../core/report.js";
import type { Committed } from "./commit.js";

/** The report of a real run, from its rehearsal's and from how its commit went. */
export function concluded(rehearsed: Report, { status, confirmations, notices, ...rest }: Committed): Report {
  const [objector] = [...confirmations].find(([, { anomalies }]) => anomalies.length > 0) ?? [];
  const stacks = rehearsed.stacks.map((stack): StackReport => {
    if (stack.status !== "rehearsed") return stack;
    const reason = objector && objector !== stack.name && `The confirming preview of ${objector} objected.`;
    return { ...withFindings(stack, confirmations.get(stack.name)), status, ...(reason && { reason }) };
  });
  // What the upgrade would have meant for the project holds only if it stands.
  return reportOf(stacks, {
    ...rest,
    targets: rehearsed.targets,
    notices: status === "upgraded" ? [...rehearsed.notices, ...notices] : notices,
  });
}

/** Mostly the rehearsal has seen them all. Where it could not preview, they are new. */
function withFindings(stack: StackReport, findings: Findings | undefined): StackReport {
  if (!findings) return stack;
  const noticed = new Set(stack.notices.map((notice) => JSON.stringify(notice)));
  return {
    ...stack,
    anomalies: findings.anomalies,
    pendingChanges: [...stack.pendingChanges, ...findings.pendingChanges],
    notices: [...stack.notices, ...findings.notices.filter((notice) => !noticed.has(JSON.stringify(notice)))],
  };
}
