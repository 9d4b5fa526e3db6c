// The variables that steer the type check which Pulumi's Node SDK makes, through ts-node, before it runs a program.
import type { Environment } from "../system/processes.js";

export const WITHOUT_TYPE_CHECK: Environment = { PULUMI_NODEJS_TRANSPILE_ONLY: "true" };

/**
 * ts-node caches a compiled file by its path and text, and does not check a cached file again. So a cache hides the
 * errors that come from a change to the SDK or to another file, and must not outlive such a change.
 */
export function withCompilerCacheIn(folder: string): Environment {
  return { TS_NODE_CACHE_DIRECTORY: folder };
}

export const WITHOUT_COMPILER_CACHE: Environment = { TS_NODE_CACHE: "false" };
