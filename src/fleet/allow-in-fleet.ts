import { agreedAllowances, checkReason } from "../actions/allow.js";
import { groupBy } from "../core/collections.js";
import type { UpgradeOptions } from "../core/options.js";
import type { Notice } from "../core/report.js";
import { counted } from "../core/text.js";
import { exactAllowancesFor, saveAllowances } from "./agenda/allowances.js";
import type { PassOptions } from "./agenda/pass.js";
import { type Fleet, type FleetOptions, openFleet } from "./config/open-fleet.js";
import { type FleetReport, failedReport } from "./execution/fleet-report.js";

type AllowOptions = Pick<UpgradeOptions, "approveAllowances"> & { allow: string };

/**
 * Makes a dry run, saves the allowances that the user agrees to for its changes, and then makes the pass. The questions
 * are asked between the two, where the command was given, because a worker has nobody to ask about a replace or a delete.
 */
export async function passWithAllowances(
  options: FleetOptions & AllowOptions,
  runPass: (changes: PassOptions) => Promise<FleetReport>,
): Promise<FleetReport> {
  checkReason(options);
  const rehearsal = await runPass({ dryRun: true, skipsOtherStacks: true });
  if (rehearsal.error) return failedReport(rehearsal.error);
  const notices = await allowChangesOf(await openFleet(options), rehearsal, options);
  const report = await runPass({});
  return { ...report, notices: [...notices, ...report.notices] };
}

async function allowChangesOf(fleet: Fleet, rehearsal: FleetReport, options: AllowOptions): Promise<Notice[]> {
  const rules = exactAllowancesFor(rehearsal.stacks.flatMap(({ anomalies }) => anomalies));
  const { accepted, notices } = await agreedAllowances(rules, rehearsal, options);
  const acceptedKeys = new Set(accepted.map((rule) => JSON.stringify(rule)));

  for (const stacks of groupBy(rehearsal.stacks, ({ folder }) => folder)) {
    const { folder, project } = stacks[0];
    const projectRules = exactAllowancesFor(stacks.flatMap(({ anomalies }) => anomalies));
    const agreed = projectRules.filter((rule) => acceptedKeys.has(JSON.stringify(rule)));
    if (agreed.length === 0) continue;
    const file = await saveAllowances(fleet, folder, agreed, options.allow);
    const message = `${project}: Added ${counted(agreed.length, "allowance")} to ${file}, which later passes read.`;
    notices.push({ kind: "allowed", message });
  }
  return notices;
}
