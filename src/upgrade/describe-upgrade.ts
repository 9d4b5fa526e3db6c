import { distinctBy } from "../core/collections.js";
import type { Judged } from "../core/gate/judge.js";
import { isSuccess, type Report, reportOf, type StackReport } from "../core/report.js";
import type { Committed } from "./commit/commit.js";

/** The stacks of a project share one manifest, so none moves unless all can. */
export function heldBack({ stacks, targets, notices, rewrite, error }: Report): Report {
  const culprits = stacks.filter(({ status }) => !isSuccess(status)).map(({ name }) => name);
  const reason = `A run upgrades all of its stacks or none, and ${culprits.join(", ")} cannot be upgraded.`;
  const held = stacks.map(
    (stack): StackReport => (stack.status === "rehearsed" ? { ...stack, status: "skipped", reason } : stack),
  );
  return reportOf(held, { targets, notices, ...(rewrite && { rewrite }), error });
}

/** The report of a real run, from its rehearsal's and from how its commit went. */
export function concluded(rehearsed: Report, { status, confirmations, notices, ...rest }: Committed): Report {
  const [objector] = [...confirmations].find(([, { anomalies }]) => anomalies.length > 0) ?? [];
  const stacks = rehearsed.stacks.map((stack): StackReport => {
    if (stack.status !== "rehearsed") return stack;
    const reason = objector && objector !== stack.name && `The confirming preview of ${objector} objected.`;
    return { ...withFindings(stack, confirmations.get(stack.name)), status, ...(reason && { reason }) };
  });
  // What the upgrade would have meant for the project holds only if it stands.
  const all = status === "upgraded" ? [...rehearsed.notices, ...notices] : notices;
  const { targets, rewrite } = rehearsed;
  return reportOf(stacks, { ...rest, targets, notices: all, ...(rewrite && { rewrite }) });
}

/** The real stack's preview outranks the rehearsal's, which has mostly given the same notices. */
function withFindings(stack: StackReport, confirmed: Judged | undefined): StackReport {
  if (!confirmed) return stack;
  const { allowances, ...rehearsed } = stack;
  const notices = distinctBy([...stack.notices, ...confirmed.notices], (notice) => JSON.stringify(notice));
  const used = distinctBy([...(allowances ?? []), ...(confirmed.allowances ?? [])], ({ id }) => id);
  return { ...rehearsed, ...confirmed, notices, ...(used.length > 0 && { allowances: used }) };
}
