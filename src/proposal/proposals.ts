import { relative } from "node:path";
import type { Notice, Proposal, Target } from "../core/report.js";
import { sha256 } from "../core/text.js";
import type { Checkout } from "../project/runtimes/interface.js";
import { Forge, type PullRequest } from "./forge.js";
import type { RemoteBranch, Repository } from "./repository.js";

/** Joins the providers in a branch's name. No provider's own name has this character. */
const PROVIDER_SEPARATOR = "+";

export interface ProposalContent {
  targets: readonly Target[];
  /** The id of the git tree that the branch is to have. */
  tree: string;
  /** The text of the pull request. */
  body: string;
}

/** The remote's branches that propose upgrades of one project, and their pull requests. */
export class Proposals {
  readonly #forge: Forge;
  readonly #prefix: string;

  constructor(
    private readonly checkout: Checkout,
    private readonly repository: Repository,
  ) {
    this.#forge = new Forge(checkout);
    const { folder, name } = checkout.project;
    this.#prefix = `upgrade-stack/${branchSegment(relative(repository.root, folder), name)}`;
  }

  /** The branches that propose to move any of these providers. */
  async branchesFor(targets: readonly Target[]): Promise<RemoteBranch[]> {
    const branches = await this.repository.branchesAt(this.#prefix);
    return branches.filter(({ name }) => {
      const providers = name.slice(`${this.#prefix}/`.length).split(PROVIDER_SEPARATOR);
      return targets.some(({ provider }) => providers.includes(provider));
    });
  }

  /** Creates or updates the branch and its pull request. `existing` has the result of `branchesFor`. */
  async publish(base: RemoteBranch, existing: readonly RemoteBranch[], content: ProposalContent): Promise<Proposal> {
    const { targets, tree, body } = content;
    const providers = targets.map(({ provider }) => provider).sort();
    const branch = `${this.#prefix}/${providers.join(PROVIDER_SEPARATOR)}`;
    const bumps = targets.map(({ provider, to }) => `${provider} to ${to}`).sort();
    const title = `Upgrade ${bumps.join(" and ")} in ${this.checkout.project.name}`;

    const requests = await this.#forge.pullRequestsFrom(branch);
    const open = requests.find(({ state }) => state === "OPEN");
    const declined = requests.find((request) => request.state === "CLOSED" && request.title === title);
    if (declined && !open) return { branch, outcome: "declined", url: declined.url };
    const earlier = existing.find(({ name }) => name === branch);
    if (earlier && !(await this.#mayDiscard(earlier, base, requests))) {
      return { branch, outcome: "edited-by-hand", url: open?.url };
    }

    const outcome = await this.#push(branch, earlier, tree, title);
    if (open) await this.#forge.update(open, { title, body });
    const url = open?.url ?? (await this.#forge.open(branch, base.name, { title, body }));
    return { branch, outcome, url, forgeFailure: this.#forge.failure };
  }

  /** Deletes the branches, which closes their pull requests. `why` completes the sentence "It is withdrawn, because". */
  async withdraw(base: RemoteBranch, branches: readonly RemoteBranch[], why: string): Promise<Notice[]> {
    const notices: Notice[] = [];
    for (const branch of branches) {
      const requests = await this.#forge.pullRequestsFrom(branch.name);
      if (!(await this.#mayDiscard(branch, base, requests))) {
        const message = `The branch ${branch.name} is out of date, because ${why}. It stays, since it has someone's own commits.`;
        notices.push({ kind: "proposal", message });
        continue;
      }
      // Under its old title, the closed pull request would count as declined, and never be opened again.
      for (const request of requests.filter(({ state }) => state === "OPEN")) {
        const body = `upgrade-stack has withdrawn this proposal, because ${why}.\n`;
        await this.#forge.update(request, { title: `Withdrawn: ${request.title}`, body });
      }
      await this.repository.moveBranch(branch.name, { from: branch.commit });
      notices.push({ kind: "proposal", message: `The branch ${branch.name} is deleted, because ${why}.` });
    }
    return notices;
  }

  /** A branch that has the right files already is not pushed again, so that its checks and approvals stand. */
  async #push(
    branch: string,
    earlier: RemoteBranch | undefined,
    tree: string,
    title: string,
  ): Promise<Proposal["outcome"]> {
    const { repository } = this;
    if (earlier && (await repository.readCommit(earlier.commit)).tree === tree) return "unchanged";
    const explanation = "upgrade-stack has rehearsed this, and has written no state. Move the state after the merge.";
    const commit = await repository.writeCommit(tree, `${title}\n\n${explanation}\n\n${seal(tree, repository.head)}\n`);
    await repository.moveBranch(branch, { from: earlier?.commit, to: commit });
    return earlier ? "updated" : "created";
  }

  /** True if nobody's work would be lost with the branch: it is as the tool pushed it, or it has been merged. */
  async #mayDiscard(branch: RemoteBranch, base: RemoteBranch, requests: readonly PullRequest[]): Promise<boolean> {
    const { repository } = this;
    await repository.fetch(branch);
    const { tree, parents, message } = await repository.readCommit(branch.commit);
    if (message.split("\n").includes(seal(tree, parents))) return true;
    // Only the forge knows of a merge that has squashed or rebased the commits.
    const isSquashed = requests.some(({ state, headRefOid }) => state === "MERGED" && headRefOid === branch.commit);
    return isSquashed || repository.contains(base, branch.commit);
  }
}

/**
 * The trailer that marks a commit as the tool's own. It names the commit's tree and parent, so it no longer fits once
 * someone has amended or rebased the commit. The author would not tell, since the tool may run under a person's name.
 */
function seal(tree: string, parent: string): string {
  return `Upgrade-Stack-Proposal: ${tree} ${parent}`;
}

/** A project's folder as one part of a branch's name. A digest keeps apart the folders that would be spelt the same. */
function branchSegment(folder: string, project: string): string {
  if (/^\w[\w-]*$/.test(folder)) return folder;
  return `${(folder || project).replace(/\W+/g, "-")}-${sha256(folder).slice(0, 6)}`;
}

/** What has become of a proposal, and what a person can do about it. */
export function describeProposal({ branch, outcome, url, forgeFailure }: Proposal): string {
  if (outcome === "declined") {
    return `${url} was closed without a merge, so these versions are not proposed again. To undo that, reopen it.`;
  }
  if (outcome === "edited-by-hand") {
    return `The branch ${branch} has someone's own commits, so it is not updated, and what it holds was not rehearsed. Merge it, or delete it to have it made anew.`;
  }
  const proposed = `The edits are on the branch ${branch}`;
  if (!forgeFailure) return `${proposed}: ${url}`;
  return `${proposed}. Its pull request is left to you, since GitHub's command line could not be used.`;
}
