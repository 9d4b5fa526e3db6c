import { isAbsolute, normalize } from "node:path";
import type { Environment } from "../../system/processes.js";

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
