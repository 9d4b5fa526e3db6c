import { isAbsolute, join, normalize, relative, resolve } from "node:path";
import { unlessInterrupted } from "../../core/errors.js";
import type { Environment, Processes } from "../../system/processes.js";
import { checkContained } from "./bounds.js";

type Git = (args: readonly string[], input?: string) => Promise<string>;

/** A repository, by the path of its original, within a copy. */
interface CopiedRepository {
  processes: Processes;
  copyRoot: string;
  repository: string;
}

/** Git in the copy of a repository, once it has shown that all it would write is in the copy. It runs no hooks. */
async function gitInCopy({ processes, copyRoot, repository }: CopiedRepository): Promise<Git> {
  const cwd = join(copyRoot, repository);
  const git: Git = async (args, input) =>
    (await processes.run({ file: "git", args: ["-c", "core.hooksPath=/dev/null", ...args], cwd, input })).stdout;
  const places = await git(["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "index"]);
  const paths = places
    .trimEnd()
    .split("\n")
    .map((path) => resolve(cwd, path));
  await checkContained(copyRoot, paths);
  return git;
}

/** A program need not use git at all, so a failure is passed over. */
async function tryGit(copy: CopiedRepository, work: (git: Git) => Promise<void>): Promise<void> {
  await gitInCopy(copy)
    .then(work)
    .catch(unlessInterrupted(() => {}));
}

/** Keeps the tracked files that only the copy has changed out of `git status`. */
export function hideChangesOfCopy(copy: CopiedRepository, isChanged: (path: string) => boolean): Promise<void> {
  return tryGit(copy, async (git) => {
    const tracked = (await git(["ls-files", "-z"])).split("\0");
    const changed = tracked.filter((path) => path && isChanged(join(copy.repository, path)));
    if (changed.length > 0) await git(["update-index", "-z", "--skip-worktree", "--stdin"], changed.join("\0"));
  });
}

/** For a file that the rehearsal is going to edit for its own ends. One that has changes of the user's stays in view. */
export function hideIfUnchanged(copy: CopiedRepository, file: string): Promise<void> {
  return tryGit(copy, async (git) => {
    const path = relative(copy.repository, file);
    const changed = await git(["--literal-pathspecs", "ls-files", "--modified", "--", path]);
    if (!changed) await git(["update-index", "--skip-worktree", "--", path]);
  });
}

/** Puts the copy's HEAD and tracked files on a commit. Its ignored and untracked files stay. */
export async function resetTo(copy: CopiedRepository, commit: string): Promise<void> {
  const git = await gitInCopy(copy);
  // Without this, git would write every file again, and lose its mode and time.
  await git(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
  await git(["reset", "--quiet", "--hard", "--recurse-submodules", commit]);
}

/** Git sets these for its hooks. */
const GIT_PATHS = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];

/** Shells and package managers name the folder that they were started in. */
const WORKING_FOLDERS = ["PWD", "INIT_CWD"];

function absolutePaths(env: Readonly<NodeJS.ProcessEnv>, names: readonly string[]): [string, string][] {
  return names.flatMap((name): [string, string][] => (env[name] && isAbsolute(env[name]) ? [[name, env[name]]] : []));
}

/** The parts of a repository that git is told of, and need not find above the project. */
export function gitPathsIn(env: Readonly<NodeJS.ProcessEnv>): string[] {
  return absolutePaths(env, GIT_PATHS).map(([, path]) => path);
}

/** What the commands that run in a copy see, in place of variables that would lead them back to the original. */
export function variablesInCopy(env: Readonly<NodeJS.ProcessEnv>, copyRoot: string): Environment {
  const moved = absolutePaths(env, [...GIT_PATHS, ...WORKING_FOLDERS]).map(([name, path]) => [
    name,
    copyRoot + normalize(path),
  ]);
  // The temporary folder may itself lie in a repository.
  return { ...Object.fromEntries(moved), GIT_CEILING_DIRECTORIES: copyRoot };
}
