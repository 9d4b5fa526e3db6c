import { isAbsolute, join, normalize, relative, resolve } from "node:path";
import { unlessInterrupted } from "../../core/errors.js";
import type { Environment, Processes } from "../../system/processes.js";
import { checkContained } from "./bounds.js";

type RunGit = (args: readonly string[], input?: string) => Promise<string>;

interface RepositoryInCopy {
  processes: Processes;
  copyRoot: string;
  /** The path of the original repository. */
  repository: string;
}

/** Returns a function that runs git in the copy, without hooks. Fails if git would write anywhere outside the copy. */
async function gitInCopy({ processes, copyRoot, repository }: RepositoryInCopy): Promise<RunGit> {
  const cwd = join(copyRoot, repository);
  const git: RunGit = async (args, input) => {
    const output = await processes.run({ file: "git", args: ["-c", "core.hooksPath=/dev/null", ...args], cwd, input });
    return output.stdout;
  };
  const places = await git(["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "index"]);
  const lines = places.trimEnd().split("\n");
  const paths = lines.map((path) => resolve(cwd, path));
  await checkContained(copyRoot, paths);
  return git;
}

/** Ignores a failure, because a program need not use git at all. */
async function tryGit(copy: RepositoryInCopy, work: (git: RunGit) => Promise<void>): Promise<void> {
  await gitInCopy(copy)
    .then(work)
    .catch(unlessInterrupted(() => {}));
}

/** Keeps the tracked files that only the copy has changed out of `git status`. */
export function hideChangesOfCopy(copy: RepositoryInCopy, isChanged: (path: string) => boolean): Promise<void> {
  return tryGit(copy, async (git) => {
    const tracked = (await git(["ls-files", "-z"])).split("\0");
    const changed = tracked.filter((path) => path && isChanged(join(copy.repository, path)));
    if (changed.length > 0) await git(["update-index", "-z", "--skip-worktree", "--stdin"], changed.join("\0"));
  });
}

/** Keeps a file that the rehearsal is going to edit out of `git status`, unless the user has changed it too. */
export function hideIfUnchanged(copy: RepositoryInCopy, file: string): Promise<void> {
  return tryGit(copy, async (git) => {
    const path = relative(copy.repository, file);
    const changed = await git(["--literal-pathspecs", "ls-files", "--modified", "--", path]);
    if (!changed) await git(["update-index", "--skip-worktree", "--", path]);
  });
}

/** Puts the copy's HEAD and tracked files on a commit. Its ignored and untracked files stay. */
export async function resetTo(copy: RepositoryInCopy, commit: string): Promise<void> {
  const git = await gitInCopy(copy);
  // Without this, git would write every file again, and lose its mode and time.
  await git(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
  await git(["reset", "--quiet", "--hard", "--recurse-submodules", commit]);
}

/** The variables that name parts of a repository. Git sets them for its hooks, so a run from a hook inherits them. */
const GIT_PATHS = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];

/** The variables in which shells and package managers name the folder that they were started in. */
const WORKING_FOLDERS = ["PWD", "INIT_CWD"];

/** The variables among `names` whose value is an absolute path. */
function absolutePaths(env: Readonly<NodeJS.ProcessEnv>, names: readonly string[]): Map<string, string> {
  const paths = new Map<string, string>();
  for (const name of names) {
    const value = env[name];
    if (value && isAbsolute(value)) paths.set(name, value);
  }
  return paths;
}

/** The parts of a repository that git's variables name. They need not lie above the project. */
export function gitPathsIn(env: Readonly<NodeJS.ProcessEnv>): string[] {
  return [...absolutePaths(env, GIT_PATHS).values()];
}

/** New values, for commands that run in a copy, of the variables that would lead them back to the original. */
export function variablesInCopy(env: Readonly<NodeJS.ProcessEnv>, copyRoot: string): Environment {
  const variables: Record<string, string> = {};
  for (const [name, path] of absolutePaths(env, [...GIT_PATHS, ...WORKING_FOLDERS])) {
    variables[name] = copyRoot + normalize(path);
  }
  // The temporary folder may itself lie in a repository, which git must not find.
  return { ...variables, GIT_CEILING_DIRECTORIES: copyRoot };
}
