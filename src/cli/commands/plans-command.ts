import type { NamedPlans } from "../../catalogue/plan-files.js";
import { usageError } from "../../core/errors.js";
import { providerName } from "../../core/state/providers.js";
import { counted } from "../../core/text.js";
import { printable } from "../../report/printable.js";
import { type CommandGroup, command } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { plansFlag, text } from "../flags.js";

/** The shipped plans, the project's own if `cwd` is in one, and those named. */
async function filesInForce(named: NamedPlans): Promise<string[]> {
  const { shippedPlanFiles, ownPlanFiles, namedPlanFiles } = await import("../../catalogue/plan-files.js");
  const { projectFolderAround } = await import("../../project/project-file.js");
  const own = await ownPlanFiles(await projectFolderAround(named.cwd ?? "."));
  return [...(await shippedPlanFiles()), ...own, ...(await namedPlanFiles(named))];
}

const list = command({
  usage: "list",
  summary: "Show what is known, by provider",
  flags: { provider: { ...text, describe: "Show this provider's rules in full" }, ...plansFlag },
  async run({ cwd, plans: named, provider }, terminal) {
    const { readPlans } = await import("../../catalogue/plan-files.js");
    const { renderPlans, renderRules } = await import("../../report/listings.js");
    const all = (await Promise.all((await filesInForce({ cwd, plans: named })).map(readPlans))).flat();
    const plans = all.filter((plan) => !provider || plan.provider === providerName(provider));
    if (plans.length === 0) throw usageError(`There is no plan for ${provider}.`, "It can be upgraded without one.");
    terminal.result({ formatVersion: 1, plans }, (colors) => [
      ...renderPlans(plans, colors),
      ...(provider
        ? plans.flatMap((plan) => renderRules(plan, colors))
        : ["", "Add --provider NAME to see a provider's rules."]),
    ]);
    return EXIT.ok;
  },
});

const check = command({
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
    const files = await Promise.all((named.length > 0 ? named : await filesInForce({ cwd })).map(checkPlanFile));
    const problems = files.flatMap((file) => file.problems);
    const total = (key: "rules" | "examples"): number => files.reduce((sum, file) => sum + file[key], 0);
    terminal.result({ formatVersion: 1, files }, () => [
      ...[...problems, ...files.flatMap((file) => file.notices)].map(printable),
      `${counted(files.length, "file")}, ${counted(total("rules"), "rule")}, ${counted(total("examples"), "example")}: ${counted(problems.length, "problem")}.`,
    ]);
    return problems.length > 0 ? EXIT.usage : EXIT.ok;
  },
});

export const plansCommands: CommandGroup = { usage: "plans", summary: "List or check plans", commands: [list, check] };
