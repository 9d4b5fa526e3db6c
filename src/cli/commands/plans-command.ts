import type { PlanCheck } from "../../catalogue/check-plans.js";
import type { NamedPlans } from "../../catalogue/plan-files.js";
import { usageError } from "../../core/errors.js";
import { providerName } from "../../core/state/providers.js";
import { counted } from "../../core/text.js";
import { printable } from "../../report/printable.js";
import { type CommandGroup, command } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { plansFlag, stringFlag } from "../flags.js";

/**
 * The plan files that an upgrade would read: the shipped ones, those of the project around `cwd`, and any from --plans.
 */
async function filesInForce(named: NamedPlans): Promise<string[]> {
  const { shippedPlanFiles, ownPlanFiles, namedPlanFiles } = await import("../../catalogue/plan-files.js");
  const { projectFolderAround } = await import("../../project/project-file.js");
  const projectFolder = await projectFolderAround(named.cwd ?? ".");
  const projectFiles = await ownPlanFiles(projectFolder);
  return [...(await shippedPlanFiles()), ...projectFiles, ...(await namedPlanFiles(named))];
}

const listCommand = command({
  usage: "list",
  summary: "Show what is known, by provider",
  flags: { provider: { ...stringFlag, describe: "Show this provider's rules in full" }, ...plansFlag },
  async run({ cwd, plans: named, provider }, terminal) {
    const { readPlans } = await import("../../catalogue/plan-files.js");
    const { renderPlans, renderRules } = await import("../../report/listings.js");
    const files = await filesInForce({ cwd, plans: named });
    const plansByFile = await Promise.all(files.map(readPlans));
    const plans = plansByFile.flat().filter((plan) => !provider || plan.provider === providerName(provider));
    if (plans.length === 0) throw usageError(`There is no plan for ${provider}.`, "It can be upgraded without one.");
    terminal.result({ formatVersion: 1, plans }, (colors) => {
      const table = renderPlans(plans, colors);
      if (!provider) return [...table, "", "Add --provider NAME to see a provider's rules."];
      return [...table, ...plans.flatMap((plan) => renderRules(plan, colors))];
    });
    return EXIT.ok;
  },
});

const checkCommand = command({
  usage: "check [paths..]",
  summary: "Validate plan files and run their examples",
  flags: {
    paths: {
      type: "string",
      array: true,
      describe: "Files or folders (default: the shipped plans and the project's own)",
    },
  },
  async run({ cwd, paths }, terminal) {
    const { namedPlanFiles } = await import("../../catalogue/plan-files.js");
    const { checkPlanFile } = await import("../../catalogue/check-plans.js");
    const named = await namedPlanFiles({ cwd, plans: paths });
    const files = named.length > 0 ? named : await filesInForce({ cwd });
    const checks = await Promise.all(files.map(checkPlanFile));
    terminal.result({ formatVersion: 1, files: checks }, () => checkLines(checks));
    return checks.some(({ problems }) => problems.length > 0) ? EXIT.usage : EXIT.ok;
  },
});

function checkLines(checks: readonly PlanCheck[]): string[] {
  const problems = checks.flatMap((check) => check.problems);
  const notices = checks.flatMap((check) => check.notices);
  const total = (key: "rules" | "examples"): number => checks.reduce((sum, check) => sum + check[key], 0);
  const checked = [
    counted(checks.length, "file"),
    counted(total("rules"), "rule"),
    counted(total("examples"), "example"),
  ];
  const summary = `${checked.join(", ")}: ${counted(problems.length, "problem")}.`;
  return [...problems, ...notices, summary].map(printable);
}

export const plansCommands: CommandGroup = {
  usage: "plans",
  summary: "List or check plans",
  commands: [listCommand, checkCommand],
};
