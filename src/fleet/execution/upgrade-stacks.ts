import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { joined } from "../../actions/propose.js";
import { type UpgradeRequest, upgrade } from "../../actions/upgrade.js";
import { allowancesAsPlan } from "../../core/advice/new-allowances.js";
import { distinctBy } from "../../core/collections.js";
import { own } from "../../core/json.js";
import type { Report, StackReport } from "../../core/report.js";
import { exists } from "../../system/files.js";
import { Scratch } from "../../system/scratch-folder.js";
import type { AgendaRun, AgendaStack } from "../agenda/agenda.js";
import { allowancesFile, exactAllowancesFor } from "../agenda/allowances.js";
import type { Pass } from "../agenda/pass.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";
import { isOutputChange, judgeReaders, type ReadersVerdict } from "./output-readers.js";

/** The name under which a run is given a stack, and reports it. */
export function nameInRun({ name, fullName }: AgendaStack): string {
  return fullName ?? name;
}

/** Upgrades or rehearses stacks that have the same variables and flags, with all that the fleet knows about them. */
export async function upgradeStacks(fleet: Fleet, pass: Pass, run: AgendaRun, mode: UpgradeRequest): Promise<Report> {
  const request = { ...(await requestFor(fleet, pass, run)), ...mode };
  const report = await withReadersJudged(fleet, pass, run, request);
  if (!request.dryRun) return report;

  // A run rehearses none of its stacks if the path of one is blocked, and a dry run is to find all that it can.
  const skipped = report.stacks.filter(({ status }) => status === "skipped").map(({ name }) => name);
  const unrehearsed = run.stacks.filter((stack) => skipped.includes(nameInRun(stack)));
  if (unrehearsed.length === 0 || unrehearsed.length === run.stacks.length) return report;
  const rest = await upgradeStacks(fleet, pass, { ...run, stacks: unrehearsed }, mode);
  return joined([{ ...report, stacks: report.stacks.filter(({ name }) => !skipped.includes(name)) }, rest]);
}

async function requestFor(fleet: Fleet, { rollout }: Pass, run: AgendaRun): Promise<UpgradeRequest> {
  const stacks = run.stacks.map(nameInRun);
  const options = await optionsForProject(fleet, run, stacks[0]);
  const flags = run.stacks.map(({ id }) => own(rollout.stackFlags, id) ?? {});
  const allowances = allowancesFile(fleet, run.folder);
  const dueTargets = run.stacks.flatMap((stack) => stack.targets);
  // The rollout has the providers in the order in which the user named them, and the hops follow that order.
  const targets = rollout.targets.filter(({ provider, to }) =>
    dueTargets.some((target) => target.provider === provider && target.to === to),
  );
  return {
    ...options,
    rewrite: fleet.file.rewrite,
    ...flags[0],
    forget: flags.flatMap(({ forget = [] }) => forget),
    plans: [...(options.plans ?? []), ...((await exists(allowances)) ? [allowances] : [])],
    stacks,
    targets: distinctBy(targets, ({ provider }) => provider),
  };
}

/**
 * A single upgrade blocks on any changed output, since it cannot know who reads it. If no reader would change, the run is
 * made again with an allowance for exactly those values.
 */
async function withReadersJudged(fleet: Fleet, pass: Pass, run: AgendaRun, request: UpgradeRequest): Promise<Report> {
  const report = await upgrade(request);
  if (report.error || report.run) return report;

  const verdicts = new Map<string, ReadersVerdict>();
  const plan: string[] = [];
  for (const stack of report.stacks.filter(({ anomalies }) => anomalies.some(isOutputChange))) {
    const id = run.stacks.find((each) => nameInRun(each) === stack.name)?.id;
    const entry = pass.entries.find((each) => each.id === id);
    if (!entry) continue;
    const verdict = await judgeReaders(fleet, pass.entries, entry, stack);
    verdicts.set(stack.name, verdict);
    if (verdict.isHarmless) plan.push(...allowancesAsPlan(exactAllowancesFor(stack.anomalies), verdict.explanation));
  }
  const final = plan.length > 0 ? await upgradeWithPlan(request, plan) : report;
  return { ...final, stacks: final.stacks.map((stack) => withReaders(stack, verdicts.get(stack.name))) };
}

async function upgradeWithPlan(request: UpgradeRequest, plan: readonly string[]): Promise<Report> {
  const scratch = await Scratch.create();
  try {
    const file = join(scratch.root, "outputs.yaml");
    await writeFile(file, `${plan.join("\n")}\n`);
    return await upgrade({ ...request, plans: [...(request.plans ?? []), file] });
  } finally {
    await scratch.remove();
  }
}

function withReaders(stack: StackReport, verdict: ReadersVerdict | undefined): StackReport {
  if (!verdict) return stack;
  if (verdict.isHarmless) {
    const message = `Its outputs change. ${verdict.explanation} Not checked: readers outside the fleet.`;
    return { ...stack, notices: [...stack.notices, { kind: "not-checked", message }] };
  }
  const anomalies = stack.anomalies.map((anomaly) =>
    isOutputChange(anomaly) ? { ...anomaly, message: `${anomaly.message}\n${verdict.explanation}` } : anomaly,
  );
  return { ...stack, anomalies };
}
