import { basename, resolve } from "node:path";
import { ownPlanFiles } from "../../catalogue/plan-files.js";
import { type HopReport, type Notice, nameFiles, nameStack, type Report } from "../../core/report.js";
import type { Checkout } from "../../project/runtimes/interface.js";
import { Journal } from "../../runs/journal.js";
import type { FileRecord, RunRecord } from "../../runs/record.js";
import type { RunStore, StoredRun } from "../../runs/run-store.js";
import type { Events } from "../../system/event-sender.js";
import { digestOf } from "../../system/files.js";
import { commitToGit, type GitResult, uncommitted } from "./git-commit.js";

export type GitCommits = GitResult & Pick<Report, "files">;

interface UpgradedStack {
  name: string;
  hops: readonly Pick<HopReport, "provider" | "from" | "version">[];
}

/** Keeps track of the runs whose git commit was asked for and is not made yet, as after a kill or git's refusal. */
export class UncommittedRuns {
  constructor(
    private readonly runs: RunStore,
    private readonly checkout: Checkout,
    private readonly events: Events,
  ) {}

  /** Commits the files of the run that has just been confirmed. */
  async commitNew(id: string, files: readonly string[], stacks: readonly UpgradedStack[]): Promise<GitResult> {
    const runs = await uncommittedRuns(this.runs);
    const run = runs.find(({ record }) => record.id === id);
    return run ? this.#commit(run, files, stacks) : { notices: [] };
  }

  /** Commits the files that earlier runs have left uncommitted, and stops at the first commit that fails. */
  async commitAll(): Promise<GitCommits> {
    const result: GitCommits = { files: [], notices: [] };
    for (const run of await uncommittedRuns(this.runs)) {
      const { files, notices, gitCommit } = await this.#commitEarlier(run);
      result.files.push(...files);
      result.notices.push(...notices);
      result.gitCommit = gitCommit ?? result.gitCommit;
      if (gitCommit?.error) break;
    }
    return result;
  }

  async #commitEarlier(run: StoredRun): Promise<GitCommits> {
    const { id } = run.record;
    const pending = await this.#uncommittedFilesOf(run.record);
    if (pending.length === 0) {
      this.#close(run);
      return { files: [], notices: [] };
    }
    const files = pending.map(({ path }) => path);
    const edited = await this.#editedSinceRun(pending);
    if (edited.length > 0) {
      this.#close(run);
      // A commit takes whole files, so it would take someone's own edits with it.
      const message = `Run ${id} left ${nameFiles(files).join(", ")} uncommitted, and ${nameFiles(edited).join(", ")} changed since. Commit them yourself.`;
      return { files: [], notices: [{ kind: "project", message }], gitCommit: { error: { code: "usage", message } } };
    }

    const { notices, gitCommit } = await this.#commit(run, files, upgradedStacksIn(run.record));
    const done: Notice = {
      kind: "recovery",
      message: `Run ${id} had left ${nameFiles(files).join(", ")} uncommitted. That is committed now.`,
    };
    return { files, notices: gitCommit?.id ? [done, ...notices] : notices, gitCommit };
  }

  async #uncommittedFilesOf({ files }: RunRecord): Promise<FileRecord[]> {
    const changed = files.filter(({ before, after }) => before !== after);
    const changedPaths = changed.map(({ path }) => path);
    const pending = await uncommitted(this.checkout, changedPaths);
    return changed.filter((file) => pending.some(({ path }) => path === file.path));
  }

  async #editedSinceRun(files: readonly FileRecord[]): Promise<string[]> {
    const { project } = this.checkout;
    const edited: string[] = [];
    for (const { path, after } of files) {
      if ((await digestOf(resolve(project.folder, path))) !== after) edited.push(path);
    }
    return edited;
  }

  async #commit(run: StoredRun, files: readonly string[], stacks: readonly UpgradedStack[]): Promise<GitResult> {
    // The project's plan file is committed too, because the verdict relies on allowances that `--allow` may just have
    // added.
    const plans = files.length > 0 ? await ownPlanFiles(this.checkout.project.folder) : [];
    const editedPlans = await uncommitted(this.checkout, plans).catch(() => []);
    const allFiles = [...files, ...editedPlans.map(({ path }) => basename(path))];
    const result = await commitToGit(this.checkout, this.events, allFiles, messageFor(run.record, stacks));
    if (!result.gitCommit?.error) this.#close(run);
    return result;
  }

  #close(run: StoredRun): void {
    new Journal(run, this.runs, this.checkout.processes, this.events).apply({ name: "git-commit-settled" });
  }
}

/** Oldest first. */
export async function uncommittedRuns(runs: RunStore): Promise<StoredRun[]> {
  const newestFirst = await runs.list();
  return newestFirst.filter(({ record }) => record.outcome === "upgraded" && record.uncommitted).reverse();
}

/** A record has no hops, so each bump is given as one hop from the stack's first version to the target. */
function upgradedStacksIn({ stacks, targets }: RunRecord): UpgradedStack[] {
  return stacks.map(({ name, from }) => {
    const bumps = targets.map(({ provider, to }) => ({ provider, from: from[provider] ?? to, version: to }));
    return { name, hops: bumps.filter((bump) => bump.from !== bump.version) };
  });
}

function messageFor({ id, project, targets }: RunRecord, stacks: readonly UpgradedStack[]): string {
  const bumps = targets.map(({ provider, to }) => `${provider} to ${to}`);
  const subject = `Upgrade ${bumps.join(" and ")}`;
  const lines = stacks.map(({ name, hops }) => {
    const steps = hops.map(({ provider, from, version }) => `${provider} ${from} to ${version}`);
    return `- ${nameStack({ project, name })}: ${steps.join(", ") || "already there"}`;
  });
  return [subject, "", `upgrade-stack moved the state in run ${id}:`, "", ...lines, ""].join("\n");
}
