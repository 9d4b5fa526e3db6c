import { resolve } from "node:path";
import { distinctBy } from "../core/collections.js";
import { usageError } from "../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../core/options.js";
import { isSuccess, type Notice, type Report, reportOf, type StackReport, type Target } from "../core/report.js";
import { findBaseBranch, requireProgramOn } from "../proposal/base-branch.js";
import { Proposals } from "../proposal/proposals.js";
import { ProposedFiles } from "../proposal/proposed-files.js";
import { type RemoteBranch, Repository } from "../proposal/repository.js";
import { heldBack } from "../upgrade/describe-upgrade.js";
import { selectStacks } from "../upgrade/prepare/select-stacks.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";
import { type ChangesetListener, upgrade } from "./upgrade.js";

export interface ProposalSettings {
  /** The branch that stacks are deployed from. By default, the remote's default branch. */
  baseBranch?: string;
  /** Turns a clean rehearsal into the text of its pull request. */
  pullRequestText(rehearsal: Report): Promise<string>;
}

type ProposeOptions = ProjectOptions & ProposalSettings;

/** Makes the dry runs of a proposal, and gives each of them the listener. */
type DryRuns = (onChangeset: ChangesetListener) => Promise<Report[]>;

const NOT_NEEDED = "the program needs no more edits for this upgrade";

/** Proposes one project's upgrade, by default for all of its stacks. It never rejects: a failure is in the report. */
export function proposeProject(given: UpgradeOptions & ProposeOptions): Promise<Report> {
  const options = { ...given, allStacks: given.allStacks ?? !given.stacks?.length };
  return propose(options, async (onChangeset) => {
    if (options.gitCommit) throw usageError("Give --propose or --git-commit, not both.");
    if (options.allow !== undefined) {
      const hint = "Write the allowances with --dry-run and --allow, and get them merged first.";
      throw usageError("--allow does not go with --propose, which edits no file of the checkout.", hint);
    }
    const onEvent: ProjectOptions["onEvent"] = (event) => {
      if (event.type !== "finished") options.onEvent?.(event);
    };
    return [await upgrade({ ...options, dryRun: true, onChangeset, onEvent })];
  });
}

/**
 * Rehearses a project's stacks and, if all are clean, pushes the edits to a branch with a pull request. If they are not,
 * or need no edit, it withdraws the earlier proposal. It writes no state, and no file of the checkout.
 */
export function propose(options: ProposeOptions, dryRuns: DryRuns): Promise<Report> {
  return reporting(options, (reached) =>
    withProject(options, {}, async (opened) => {
      const { checkout } = opened.program;
      const repository = await Repository.open(checkout);
      const base = await baseBranchOf(opened, repository, options);
      const proposedFiles = new ProposedFiles(checkout.project.folder);
      const rehearsal = joined(await dryRuns((changeset, copy) => proposedFiles.add(changeset, copy)));
      reached(rehearsal);
      // A failure, such as a registry that is down, says nothing against the earlier proposal.
      if (rehearsal.status === "failed") return heldBack(rehearsal);

      const { targets } = rehearsal;
      const proposals = new Proposals(checkout, repository);
      const existing = await proposals.branchesFor(targets);
      if (!isSuccess(rehearsal.status)) {
        const notices = await proposals.withdraw(base, existing, "the upgrade no longer rehearses cleanly");
        return withNotices(heldBack(rehearsal), notices);
      }
      const files = await repository.withoutIgnored(proposedFiles.all());
      if (files.length === 0) return withNotices(rehearsal, await proposals.withdraw(base, existing, NOT_NEEDED));

      const proposal = await opened.events.task({ name: "propose", label: "Propose the edits" }, async () => {
        const tree = await repository.writeTree(files, await opened.scratch.newFolder("proposal"));
        return proposals.publish(base, existing, { targets, tree, body: await options.pullRequestText(rehearsal) });
      });
      const superseded = existing.filter(({ name }) => name !== proposal.branch);
      const notices = await proposals.withdraw(base, superseded, `${proposal.branch} takes its place`);
      if (proposal.forgeFailure) notices.push({ kind: "proposal", message: proposal.forgeFailure });
      const stacks = rehearsal.stacks.map(asProposed);
      return withNotices({ ...rehearsal, status: "proposed", stacks, proposal }, notices);
    }),
  );
}

/**
 * Whether an upgrade that writes these files would take a state ahead of the base branch. It fails if the checkout
 * itself is ahead of that branch.
 */
export function needsProposal(options: ProposeOptions, files: readonly string[]): Promise<boolean> {
  return withProject(options, {}, async (opened) => {
    const { checkout } = opened.program;
    const repository = await Repository.open(checkout);
    await baseBranchOf(opened, repository, options);
    const paths = files.map((file) => ({ path: resolve(checkout.project.folder, file) }));
    return (await repository.withoutIgnored(paths)).length > 0;
  });
}

/** Withdraws the proposals for these providers, for a project whose program has reached the targets. */
export function withdrawProposals(options: ProposeOptions, targets: readonly Target[]): Promise<Notice[]> {
  return withProject(options, {}, async (opened) => {
    const { checkout } = opened.program;
    const repository = await Repository.open(checkout);
    const proposals = new Proposals(checkout, repository);
    const branches = await proposals.branchesFor(targets);
    if (branches.length === 0) return [];
    return proposals.withdraw(await baseBranchOf(opened, repository, options), branches, NOT_NEEDED);
  });
}

/** Finds the base branch, and makes sure that the checkout has that branch's program. */
async function baseBranchOf(
  { program, backend }: OpenProject,
  repository: Repository,
  options: ProposeOptions,
): Promise<RemoteBranch> {
  const base = await findBaseBranch(repository, options.baseBranch);
  await requireProgramOn(base, repository, program, await selectStacks(backend, options));
  return base;
}

/** One report for the dry runs of a project's stacks. */
export function joined(reports: readonly Report[]): Report {
  const stacks = reports.flatMap((report) => report.stacks);
  const targets = reports.flatMap((report) => report.targets);
  // Each dry run warns that it leaves the stacks of the others behind.
  const isAboutRehearsedStack = (notice: Notice): boolean => stacks.some(({ name }) => name === notice.stack);
  const notices = reports.flatMap((report) => report.notices).filter((notice) => !isAboutRehearsedStack(notice));
  return reportOf(stacks, {
    targets: distinctBy(targets, ({ provider }) => provider),
    notices: distinctBy(notices, ({ message }) => message),
    files: [...new Set(reports.flatMap((report) => report.files))],
    rewrite: reports.find((report) => report.rewrite)?.rewrite,
    error: reports.find((report) => report.error)?.error,
  });
}

function asProposed(stack: StackReport): StackReport {
  return stack.status === "rehearsed" ? { ...stack, status: "proposed" } : stack;
}

function withNotices(report: Report, notices: readonly Notice[]): Report {
  return { ...report, notices: [...report.notices, ...notices] };
}
