import { distinctBy } from "../core/collections.js";
import type { Judged } from "../core/gate/judge.js";
import { type Report, reportOf, type StackReport } from "../core/report.js";
import type { Committed } from "./commit/commit.js";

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

/** The real stack's preview outranks the rehearsal's, which has mostly given the same notices. */
function withFindings(stack: StackReport, confirmed: Judged | undefined): StackReport {
  if (!confirmed) return stack;
  const { allowances, ...rehearsed } = stack;
  const notices = distinctBy([...stack.notices, ...confirmed.notices], (notice) => JSON.stringify(notice));
  const used = distinctBy([...(allowances ?? []), ...(confirmed.allowances ?? [])], ({ id }) => id);
  return { ...rehearsed, ...confirmed, notices, ...(used.length > 0 && { allowances: used }) };
}
