import { basename, resolve } from "node:path";
import { ownPlanFiles } from "../../catalogue/plan-files.js";
import { type HopReport, type Notice, nameFiles, nameStack, type Report } from "../../core/report.js";
import type { Checkout } from "../../project/runtimes/interface.js";
import { Journal } from "../../runs/journal.js";
import type { RunRecord } from "../../runs/record.js";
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
    const run = (await uncommittedRuns(this.runs)).find(({ record }) => record.id === id);
    return run ? this.#commit(run, files, stacks) : { notices: [] };
  }

  /** Commits what earlier runs have left. It stops at the first that git refuses. */
  async commitAll(): Promise<GitCommits> {
    const result: GitCommits = { files: [], notices: [] };
    for (const run of await uncommittedRuns(this.runs)) {
      const { files, notices, gitCommit = result.gitCommit } = await this.#commitEarlier(run);
      result.files.push(...files);
      result.notices.push(...notices);
      result.gitCommit = gitCommit;
      if (gitCommit?.error) break;
    }
    return result;
  }

  async #commitEarlier(run: StoredRun): Promise<GitCommits> {
    const { id, targets } = run.record;
    const changed = run.record.files.filter(({ before, after }) => before !== after);
    const paths = changed.map(({ path }) => path);
    const files = (await uncommitted(this.checkout, paths)).map(({ path }) => path);
    const edited: string[] = [];
    for (const { path, after } of changed.filter(({ path }) => files.includes(path)))
      if ((await digestOf(resolve(this.checkout.project.folder, path))) !== after) edited.push(path);
    if (files.length === 0 || edited.length > 0) this.#close(run);
    if (files.length === 0) return { files, notices: [] };
    if (edited.length > 0) {
      // A commit takes whole files, so it would take someone's own edits with it.
      const message = `Run ${id} left ${nameFiles(files).join(", ")} uncommitted, and ${nameFiles(edited).join(", ")} changed since. Commit them yourself.`;
      return { files: [], notices: [{ kind: "project", message }], gitCommit: { error: { code: "usage", message } } };
    }

    // A record has no hops, only where each stack began.
    const stacks = run.record.stacks.map(({ name, from }) => {
      const bumps = targets.map(({ provider, to }) => ({ provider, from: from[provider] ?? to, version: to }));
      return { name, hops: bumps.filter((bump) => bump.from !== bump.version) };
    });
    const { notices, gitCommit } = await this.#commit(run, files, stacks);
    const done: Notice = {
      kind: "recovery",
      message: `Run ${id} had left ${nameFiles(files).join(", ")} uncommitted. That is committed now.`,
    };
    return { files, notices: gitCommit?.id ? [done, ...notices] : notices, gitCommit };
  }

  async #commit(run: StoredRun, files: readonly string[], stacks: readonly UpgradedStack[]): Promise<GitResult> {
    // The verdict rests on the project's allowances, which `--allow` may just have written.
    const plans = files.length > 0 ? await ownPlanFiles(this.checkout.project.folder) : [];
    const edited = await uncommitted(this.checkout, plans).catch(() => []);
    const all = [...files, ...edited.map(({ path }) => basename(path))];
    const result = await commitToGit(this.checkout, this.events, all, messageFor(run.record, stacks));
    if (!result.gitCommit?.error) this.#close(run);
    return result;
  }

  #close(run: StoredRun): void {
    new Journal(run, this.runs, this.checkout.processes, this.events).apply({ name: "git-commit-settled" });
  }
}

/** Oldest first. */
export async function uncommittedRuns(runs: RunStore): Promise<StoredRun[]> {
  return (await runs.list()).filter(({ record }) => record.outcome === "upgraded" && record.uncommitted).reverse();
}

function messageFor({ id, project, targets }: RunRecord, stacks: readonly UpgradedStack[]): string {
  const subject = `Upgrade ${targets.map(({ provider, to }) => `${provider} to ${to}`).join(" and ")}`;
  const lines = stacks.map(({ name, hops }) => {
    const steps = hops.map(({ provider, from, version }) => `${provider} ${from} to ${version}`);
    return `- ${nameStack({ project, name })}: ${steps.join(", ") || "already there"}`;
  });
  return [subject, "", `upgrade-stack moved the state in run ${id}:`, "", ...lines, ""].join("\n");
}
