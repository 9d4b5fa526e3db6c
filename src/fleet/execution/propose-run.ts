import { needsProposal, type ProposalSettings, propose, withdrawProposals } from "../../actions/propose.js";
import { groupBy } from "../../core/collections.js";
import { messageOf, unlessInterrupted } from "../../core/errors.js";
import { own } from "../../core/json.js";
import type { ProjectOptions } from "../../core/options.js";
import { isFailure, type Notice, type Report } from "../../core/report.js";
import { describeProposal } from "../../proposal/proposals.js";
import type { AgendaRun } from "../agenda/agenda.js";
import type { Pass } from "../agenda/pass.js";
import { runKey } from "../agenda/stack-flags.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";
import type { FleetReport } from "./fleet-report.js";
import { nameInRun, upgradeStacks } from "./upgrade-stacks.js";

/**
 * Moves the run's states if the base branch has all of their edits, and otherwise proposes those. A program can be on the
 * targets and still need one, as when someone has bumped it by hand and a stack's config file needs a patch.
 */
export async function upgradeOrPropose(fleet: Fleet, pass: Pass, run: AgendaRun): Promise<Report> {
  if (run.proposes) return proposeRun(fleet, pass, run);
  const options = await proposalOptions(fleet, run, run.stacks.map(nameInRun));
  let lacksEdits = false;
  const approve = async ({ files }: Report): Promise<boolean> => {
    lacksEdits = await needsProposal(options, files);
    return !lacksEdits;
  };
  const report = await upgradeStacks(fleet, pass, run, { approve });
  return lacksEdits ? proposeRun(fleet, pass, run) : report;
}

async function proposalOptions(
  fleet: Fleet,
  project: Pick<AgendaRun, "folder" | "project">,
  stacks: readonly string[],
): Promise<ProjectOptions & ProposalSettings> {
  return { ...(await optionsForProject(fleet, project)), ...fleet.proposalSettings, stacks };
}

/** Rehearses the run's stacks, in as many dry runs as their variables and flags need, and proposes the edits. */
async function proposeRun(fleet: Fleet, pass: Pass, run: AgendaRun): Promise<Report> {
  const groups = groupBy(run.stacks, ({ id, name }) =>
    runKey(fleet.file, run.project, name, own(pass.rollout.stackFlags, id)),
  );
  const options = await proposalOptions(fleet, run, run.stacks.map(nameInRun));
  const report = await propose(options, async (onChangeset) => {
    // All stacks share the manifest, so each is rehearsed with every provider that the proposal moves.
    const targets = run.stacks.flatMap((stack) => stack.targets);
    const reports: Report[] = [];
    for (const group of groups) {
      const stacks = group.map((stack) => ({ ...stack, targets }));
      reports.push(await upgradeStacks(fleet, pass, { ...run, stacks }, { dryRun: true, onChangeset }));
    }
    return reports;
  });
  if (!report.proposal) return report;
  const reason = describeProposal(report.proposal);
  const stacks = report.stacks.map((stack) => (stack.status === "proposed" ? { ...stack, reason } : stack));
  // The files are changed on the branch alone, and the fleet's report lists those of the checkout.
  return { ...report, stacks, files: [] };
}

/** Deletes the branches of the projects that the pass had nothing to propose for, as after a merge or a bump by hand. */
export async function withoutNeedlessProposals(fleet: Fleet, pass: Pass, report: FleetReport): Promise<FleetReport> {
  const { rollout, agenda, dryRun } = pass;
  if (!rollout.proposes || dryRun || report.error) return report;

  const notices: Notice[] = [];
  for (const stacks of groupBy(report.stacks, ({ folder }) => folder)) {
    const { folder, project } = stacks[0];
    const wasDue = agenda.proposals?.some((run) => run.folder === folder);
    // A rollout that only follows the programs cannot tell whether a proposal of a later release is needed.
    const mayBeNeeded = rollout.followsPrograms && !stacks.some(({ status }) => status === "upgraded");
    if (wasDue || mayBeNeeded || stacks.some(({ status }) => status === "proposed" || isFailure(status))) continue;
    const names = stacks.map(({ name }) => name);
    const withdrawn = await proposalOptions(fleet, stacks[0], names)
      .then((options) => withdrawProposals(options, rollout.targets))
      .catch(unlessInterrupted(notChecked));
    notices.push(...withdrawn.map((notice) => ({ ...notice, message: `${project}: ${notice.message}` })));
  }
  return { ...report, notices: [...report.notices, ...notices] };
}

function notChecked(error: unknown): Notice[] {
  return [{ kind: "not-checked", message: `Not checked: whether it has a needless proposal. ${messageOf(error)}` }];
}
