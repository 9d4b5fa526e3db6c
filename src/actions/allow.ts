import { basename } from "node:path";
import { appendToPlanFile } from "../catalogue/learn.js";
import { ownPlanFile } from "../catalogue/plan-files.js";
import { allowancesAsPlan, allowancesFor, isDestructive } from "../core/advice/new-allowances.js";
import { usageError } from "../core/errors.js";
import type { UpgradeOptions } from "../core/options.js";
import type { NewAllowance, Notice, Report } from "../core/report.js";
import { isPlaceholder } from "../core/rules/plan-notices.js";
import { counted } from "../core/text.js";

export function checkReason({ allow }: UpgradeOptions): void {
  if (allow === undefined || (allow.trim() && !isPlaceholder(allow))) return;
  throw usageError(
    "--allow needs a reason.",
    'Say why the change is safe, as in --allow "The new default only adds a label."',
  );
}

/** Writes the allowances that the user agrees to, for the changes of a run that did not pass. */
export async function allowChanges(
  report: Report,
  projectFolder: string,
  options: UpgradeOptions,
): Promise<{ isWritten: boolean; notices: Notice[] }> {
  const rules = allowancesFor(report.stacks.flatMap((stack) => stack.anomalies));
  const { accepted, notices } = await agreedAllowances(rules, report, options);
  if (accepted.length === 0) return { isWritten: false, notices };

  const file = await ownPlanFile(projectFolder);
  await appendToPlanFile(file, `${allowancesAsPlan(accepted, options.allow?.trim()).join("\n")}\n`);
  const message = `Added ${counted(accepted.length, "allowance")} to ${basename(file)}. Commit that file.`;
  return { isWritten: true, notices: [{ kind: "allowed", message }, ...notices] };
}

/** Asks which of the rules the user agrees to. The notices name what will still block. */
export async function agreedAllowances(
  rules: readonly NewAllowance[],
  report: Report,
  { approveAllowances = (asked) => !asked.some(isDestructive) }: UpgradeOptions,
): Promise<{ accepted: NewAllowance[]; notices: Notice[] }> {
  const anomalies = report.stacks.flatMap((stack) => stack.anomalies);
  const questions = [
    rules.filter((rule) => !isDestructive(rule)),
    ...rules.filter(isDestructive).map((rule) => [rule]),
  ];
  const accepted: NewAllowance[] = [];
  for (const asked of questions.filter(({ length }) => length > 0))
    if (await approveAllowances(asked, report)) accepted.push(...asked);

  const notices: Notice[] = rules
    .filter((rule) => isDestructive(rule) && !accepted.includes(rule))
    .map(({ urn, operation }) => ({
      kind: "project",
      urn,
      message: `This ${operation} is not allowed. It takes a yes of its own, at a terminal, and --yes does not give that.`,
    }));
  const beyond = [...new Set(anomalies.filter(({ allowance }) => !allowance).map(({ kind }) => kind))];
  if (beyond.length > 0)
    notices.push({ kind: "project", message: `No allowance can accept this kind of anomaly: ${beyond.join(", ")}.` });
  return { accepted, notices };
}
