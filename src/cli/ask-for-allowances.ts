import { allowancesAsPlan, isDestructive } from "../core/advice/new-allowances.js";
import type { UpgradeOptions } from "../core/options.js";
import type { NewAllowance } from "../core/report.js";
import { parseUrn } from "../core/state/urn.js";
import { printable } from "../report/printable.js";
import { renderAnomalies } from "../report/terminal-report.js";
import type { Terminal } from "./terminal.js";

/** `--yes` approves allowances, except one for a replace or a delete: a person must confirm each of those. */
export function askForAllowances(
  terminal: Terminal,
  { yes, allow: reason }: { yes?: boolean; allow?: string },
  question = "Add this to upgrade-stack.yaml?",
): UpgradeOptions["approveAllowances"] {
  let hasShownAnomalies = false;
  return (rules, blocked) => {
    const destructiveRule = rules.find(isDestructive);
    if (destructiveRule && !terminal.canAsk) return false;

    const anomalies = hasShownAnomalies ? [] : renderAnomalies(blocked, terminal.colorsFor(process.stderr));
    hasShownAnomalies = true;
    terminal.warn(["", ...anomalies, "", ...allowancesAsPlan(rules, reason).map(printable), ""]);

    if (destructiveRule) return terminal.confirm(questionAbout(destructiveRule));
    if (yes) return true;
    return terminal.confirm(question);
  };
}

function questionAbout({ operation, urn = "" }: NewAllowance): string {
  const { name, project, stack } = parseUrn(urn);
  return printable(`Let the next \`up\` ${operation} ${name} in ${project}/${stack}?`);
}
