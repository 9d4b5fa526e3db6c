import { relative } from "node:path";
import { ownPlanFile } from "../catalogue/plan-files.js";
import { usageError } from "../core/errors.js";
import { nameFiles } from "../core/report.js";
import { atMost } from "../core/text.js";
import type { Program } from "../project/program.js";
import { configFileOf } from "../project/project.js";
import { uncommittedInProgram } from "../upgrade/commit/edits-under-verdict.js";
import type { RemoteBranch, Repository } from "./repository.js";

const MAX_NAMED_FILES = 10;

/** The branch that stacks are deployed from, and that proposals are merged into. By default, the remote's own. */
export async function findBaseBranch(repository: Repository, named: string | undefined): Promise<RemoteBranch> {
  const name = named ?? (await repository.defaultBranch());
  const branches = name ? await repository.branchesAt(name) : [];
  const base = branches.find((branch) => branch.name === name);
  if (!base) {
    throw usageError(
      `The remote ${repository.remote} has no ${named ? `branch ${named}` : "default branch"}.`,
      "Name the branch that stacks are deployed from with --base-branch, or with `baseBranch` in a fleet file.",
    );
  }
  await repository.fetch(base);
  return base;
}

/**
 * Refuses unless the program is the one on the base branch. Otherwise a proposal would publish work that nobody has
 * pushed, or vouch for files that it lacks, and an upgrade would take a state ahead of that branch.
 */
export async function requireProgramOn(
  base: RemoteBranch,
  repository: Repository,
  program: Program,
  stacks: readonly string[],
): Promise<void> {
  const { project } = program;
  const baseName = `${repository.remote}/${base.name}`;
  const listed = (paths: readonly string[]): string => {
    const names = nameFiles(paths.map((path) => relative(project.folder, path)));
    return atMost(MAX_NAMED_FILES, names, "file").join(", ");
  };

  if (!(await repository.contains(base, repository.head))) {
    throw usageError(
      `The checkout has commits that ${baseName} lacks.`,
      `Get them merged first, or run in a checkout of ${base.name}.`,
    );
  }
  const manifests = await program.files();
  const outdated = (await repository.changedOn(base)).filter((path) => manifests.includes(path));
  if (outdated.length > 0) {
    throw usageError(
      `${baseName} has changed ${listed(outdated)} since the commit that is checked out.`,
      "Pull first.",
    );
  }
  const configFiles = await Promise.all(stacks.map((stack) => configFileOf(project, stack)));
  const edited = await uncommittedInProgram(program, [...configFiles, await ownPlanFile(project.folder)]);
  if (edited.length > 0) {
    throw usageError(
      `The program has uncommitted changes to ${listed(edited)}.`,
      `Get them merged into ${base.name} first, or stash them.`,
    );
  }
}
