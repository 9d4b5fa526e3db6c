import { realpath } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { cancellation, usageError } from "../core/errors.js";
import type { PathOptions, ProjectOptions } from "../core/options.js";
import { normalizeRequests } from "../core/path/requests.js";
import { type Reached, type Report, reportOf, type Status } from "../core/report.js";
import { sha256 } from "../core/text.js";
import type { SourceEdit } from "../project/program.js";
import { folderAsProject } from "../project/programs-below.js";
import { findProject, type Project } from "../project/project.js";
import { findProjectFile } from "../project/project-file.js";
import { componentNotices, planRewrite, type RewritePlan } from "../rewrite/plan-rewrite.js";
import { describeRewrite, rewriteInPasses } from "../rewrite/rewrite-program.js";
import { requireUnedited, textChange } from "../runs/changeset.js";
import { RunStore } from "../runs/run-store.js";
import { digestOf, requireReplaceable, unlessMissing } from "../system/files.js";
import { exclusively } from "../system/folder-lock.js";
import { writeTogether, writeWhole } from "../system/write-whole.js";
import { type OpenProject, withProject } from "./open-project.js";
import { reporting } from "./reporting.js";

export interface RewriteOptions extends ProjectOptions, Pick<PathOptions, "targets" | "from"> {
  dryRun?: boolean;
  /** Asked if there are edits, before they are written. By default, yes. */
  approve?: (proposal: Report) => Promise<boolean>;
}

/**
 * Edits source for other versions of its providers, and nothing else. It runs no Pulumi. Outside any project, it covers
 * all the projects and libraries below the folder.
 */
export function rewrite(options: RewriteOptions): Promise<Report> {
  return reporting(options, async (reached) => {
    const requests = normalizeRequests({ targets: options.targets });
    if (requests.length === 0) throw usageError("Name the provider to rewrite for.", "Give --provider and --to.");
    const project = await projectOrFolder(options.cwd ?? ".");
    return withProject(options, { project }, async (opened) => {
      await opened.runs.requireAllFinished();
      const plan = await planRewrite(opened.program, requests, options);
      const workspaces = new Set(plan.programs.map(({ checkout }) => checkout.workspaceRoot));
      return inAll([...workspaces], options.dryRun ? "read" : "write", () =>
        rewriteAll(opened, plan, options, reached),
      );
    });
  });
}

async function projectOrFolder(start: string): Promise<Project> {
  const folder = await unlessMissing(realpath(start));
  return folder && !(await findProjectFile(folder)) ? folderAsProject(folder) : findProject(resolve(start));
}

/** Holds the lock of each folder while `work` runs. */
function inAll<T>([first, ...others]: readonly string[], access: "read" | "write", work: () => Promise<T>): Promise<T> {
  return first ? exclusively(first, access, () => inAll(others, access, work)) : work();
}

async function rewriteAll(
  opened: OpenProject,
  plan: RewritePlan,
  options: RewriteOptions,
  reached: Reached,
): Promise<Report> {
  const { program, processes } = opened;
  const below = plan.programs.filter((each) => each !== program);
  for (const { project } of below) await new RunStore(project, options).requireAllFinished();
  const { targets } = plan;
  reached(reportOf([], { targets }));

  const [rewritten, ofComponents] = await processes.all([rewriteInPasses(opened, plan.passes), componentNotices(plan)]);
  const { edits, remaining, filesRead } = rewritten;
  const notices = [...plan.notices, ...rewritten.notices, ...rewritten.remarks, ...ofComponents];
  const folders = below.map(({ project }) => relative(program.project.folder, project.folder) || ".");
  const scope = { filesRead, ...(folders.length > 0 && { projects: [...new Set(folders)].sort() }) };
  const reportAs = (statusIfNothingRemains: Status): Report => {
    const written = statusIfNothingRemains === "upgraded";
    return {
      ...reportOf([], { targets, notices, files: edits.map(({ path }) => path) }),
      status: remaining.length > 0 ? "blocked" : statusIfNothingRemains,
      rewrite: { ...describeRewrite(rewritten, written), written, ...scope },
    };
  };
  if (edits.length === 0) return reportAs("up-to-date");
  if (options.dryRun) return reportAs("rehearsed");
  if (options.approve && !(await options.approve(reportAs("rehearsed")))) throw cancellation();
  processes.throwIfStopped();

  const changes = edits.map(({ path, before, text }) => textChange(path, "source", before, text));
  await requireUnedited(program, changes);
  await writeEdits(program.project.folder, edits);
  return reportAs("upgraded");
}

/** Writes all of the edits or none, because half of them would suit neither version. */
async function writeEdits(folder: string, edits: readonly SourceEdit[]): Promise<void> {
  const files = edits.map(({ path, before, text }) => ({ path: resolve(folder, path), before, content: text }));
  for (const { path } of files) await requireReplaceable(path);
  try {
    writeTogether(files);
  } catch (error) {
    // A rename can still be refused, as for an immutable file or one that is mounted into a container.
    for (const { path, before, content } of files) {
      const wasWritten = (await digestOf(path)) === sha256(content);
      if (wasWritten) writeWhole(path, before);
    }
    throw error;
  }
}
