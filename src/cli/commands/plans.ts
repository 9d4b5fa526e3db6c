import { dirname, resolve } from "node:path";
import { UpgradeError } from "../../core/errors.js";
import { counted, printable } from "../../report/text.js";
import { type CommandGroup, command } from "../command.js";
import { EXIT } from "../exit-codes.js";
import { plansFlag, text } from "../flags.js";

/** The shipped plans, the project's own if `cwd` is in one, and those named. */
async function filesInForce(cwd: string, named: readonly string[] = []): Promise<string[]> {
  const [catalogue, { findProjectFile }] = await Promise.all([
    import("../../catalogue/catalogue.js"),
    import("../../project/project.js"),
  ]);
  const projectFile = await findProjectFile(cwd);
  return catalogue.allPlanFiles(
    projectFile ? dirname(projectFile) : cwd,
    named.map((path) => resolve(cwd, path)),
  );
}

const list = command({
  usage: "list",
  summary: "Show what is known, by provider",
  flags: { provider: { ...text, describe: "Show this provider's rules in full" }, ...plansFlag },
  async run({ cwd = ".", plans: named, provider }, terminal) {
    const [{ readPlans }, { providerName }, { renderPlans, renderRules }] = await Promise.all([
      import("../../catalogue/catalogue.js"),
      import("../../core/state/providers.js"),
      import("../../report/listings.js"),
    ]);
    const all = (await Promise.all((await filesInForce(cwd, named)).map(readPlans))).flat();
    const plans = all.filter((plan) => !provider || plan.provider === providerName(provider));
    if (plans.length === 0)
      throw new UpgradeError("usage", `There is no plan for ${provider}.`, "It can be upgraded without one.");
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
  async run({ cwd = ".", paths = [] }, terminal) {
    const [{ planFilesAt }, { checkPlanFile }] = await Promise.all([
      import("../../catalogue/catalogue.js"),
      import("../../catalogue/check-plans.js"),
    ]);
    const named = (await Promise.all(paths.map((path) => planFilesAt(resolve(cwd, path))))).flat();
    const files = await Promise.all((named.length > 0 ? named : await filesInForce(cwd)).map(checkPlanFile));
    const problems = files.flatMap((file) => file.problems);
    const total = (key: "rules" | "examples"): number => files.reduce((sum, file) => sum + file[key], 0);
    terminal.result({ formatVersion: 1, files }, () => [
      ...problems.map(printable),
      `${counted(files.length, "file")}, ${counted(total("rules"), "rule")}, ${counted(total("examples"), "example")}: ${counted(problems.length, "problem")}.`,
    ]);
    return problems.length > 0 ? EXIT.usage : EXIT.ok;
  },
});

export const plansCommands: CommandGroup = { usage: "plans", summary: "List or check plans", commands: [list, check] };
