import { basename } from "node:path";
import { appendToPlanFile } from "../catalogue/learn.js";
import { ownPlanFile } from "../catalogue/plan-files.js";
import { allowancesAsPlan, allowancesFor, isDestructive } from "../core/advice/new-allowances.js";
import { usageError } from "../core/errors.js";
import type { UpgradeOptions } from "../core/options.js";
import type { Anomaly, NewAllowance, Notice, Report } from "../core/report.js";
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
  const lines = allowancesAsPlan(accepted, options.allow?.trim());
  await appendToPlanFile(file, `${lines.join("\n")}\n`);
  const message = `Added ${counted(accepted.length, "allowance")} to ${basename(file)}. Commit that file.`;
  return { isWritten: true, notices: [{ kind: "allowed", message }, ...notices] };
}

/** Asks which of the rules the user agrees to. The notices name what will still block. */
export async function agreedAllowances(
  rules: readonly NewAllowance[],
  report: Report,
  options: UpgradeOptions,
): Promise<{ accepted: NewAllowance[]; notices: Notice[] }> {
  const anomalies = report.stacks.flatMap((stack) => stack.anomalies);
  const accepted = await askFor(rules, report, options);
  const refused = rules.filter((rule) => isDestructive(rule) && !accepted.includes(rule));
  return { accepted, notices: [...refused.map(refusalNotice), ...noticesOfUnallowable(anomalies)] };
}

/** Asks one question for all the harmless rules together, and one for each that accepts a replace or a delete. */
async function askFor(
  rules: readonly NewAllowance[],
  report: Report,
  options: UpgradeOptions,
): Promise<NewAllowance[]> {
  const approve = options.approveAllowances ?? ((asked) => !asked.some(isDestructive));
  const harmless = rules.filter((rule) => !isDestructive(rule));
  const accepted: NewAllowance[] = [];
  if (harmless.length > 0 && (await approve(harmless, report))) accepted.push(...harmless);
  for (const rule of rules.filter(isDestructive)) {
    if (await approve([rule], report)) accepted.push(rule);
  }
  return accepted;
}

function refusalNotice({ urn, operation }: NewAllowance): Notice {
  const message = `This ${operation} is not allowed. It takes a yes of its own, at a terminal, and --yes does not give that.`;
  return { kind: "project", urn, message };
}

function noticesOfUnallowable(anomalies: readonly Anomaly[]): Notice[] {
  const kinds = new Set(anomalies.filter(({ allowance }) => !allowance).map(({ kind }) => kind));
  if (kinds.size === 0) return [];
  return [{ kind: "project", message: `No allowance can accept this kind of anomaly: ${[...kinds].join(", ")}.` }];
}
