import { distinctBy } from "../core/collections.js";
import type { Judged } from "../core/gate/judge.js";
import { isSuccess, type Report, reportOf, type StackReport } from "../core/report.js";
import type { Committed } from "./commit/commit.js";

/**
 * The report of a real run that stops before it writes anything. The stacks of a project share one manifest, so a stack
 * whose rehearsal was clean is skipped if another cannot be upgraded.
 */
export function heldBack({ stacks, targets, notices, rewrite, error }: Report): Report {
  const blockingNames = stacks.filter(({ status }) => !isSuccess(status)).map(({ name }) => name);
  const reason = `A run upgrades all of its stacks or none, and ${blockingNames.join(", ")} cannot be upgraded.`;
  const skipIfClean = (stack: StackReport): StackReport =>
    stack.status === "rehearsed" ? { ...stack, status: "skipped", reason } : stack;
  return reportOf(stacks.map(skipIfClean), { targets, notices, ...(rewrite && { rewrite }), error });
}

/** The report of a real run, made from the report of its rehearsal and the outcome of its commit. */
export function concluded(rehearsed: Report, committed: Committed): Report {
  const { status, confirmations, notices: commitNotices, ...details } = committed;
  const objectingStack = [...confirmations.keys()].find((name) => confirmations.get(name)?.anomalies.length);
  const conclude = (stack: StackReport): StackReport => {
    if (stack.status !== "rehearsed") return stack;
    const report = { ...withConfirmation(stack, confirmations.get(stack.name)), status };
    if (!objectingStack || objectingStack === stack.name) return report;
    return { ...report, reason: `The confirming preview of ${objectingStack} objected.` };
  };

  // The rehearsal's notices say what the upgrade means for the project, so they are true only if the upgrade stands.
  const notices = status === "upgraded" ? [...rehearsed.notices, ...commitNotices] : commitNotices;
  const { targets, rewrite } = rehearsed;
  return reportOf(rehearsed.stacks.map(conclude), { ...details, targets, notices, ...(rewrite && { rewrite }) });
}

/** The findings of the real stack's preview replace the rehearsal's. Their notices and allowances are merged. */
function withConfirmation(stack: StackReport, confirmation: Judged | undefined): StackReport {
  if (!confirmation) return stack;
  const { allowances: usedInRehearsal = [], ...rehearsed } = stack;
  const notices = distinctBy([...stack.notices, ...confirmation.notices], (notice) => JSON.stringify(notice));
  const allowances = distinctBy([...usedInRehearsal, ...(confirmation.allowances ?? [])], ({ id }) => id);
  const report = { ...rehearsed, ...confirmation, notices };
  return allowances.length > 0 ? { ...report, allowances } : report;
}
