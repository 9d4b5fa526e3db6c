// How a Node project takes in an SDK that Pulumi has generated into `sdks/`.
import { join } from "node:path";
import { dig, parseJson } from "../../../core/json.js";
import { isWithin } from "../../../system/files.js";
import { type Checkout, runManager } from "../interface.js";
import type { SdkLanguage } from "../local-sdks.js";
import { lockfileOf } from "./dependencies.js";
import { managerOf, npm, npmInstall } from "./managers.js";
import { MANIFEST } from "./manifest.js";
import { nodeRuntime } from "./runtime.js";
import { hasInstallScripts } from "./set-versions.js";

const COMPILED_FOLDER = "bin";

async function refresh(checkout: Checkout, names: readonly string[]): Promise<void> {
  const manager = await managerOf(checkout);
  if (manager && (await lockfileOf(checkout))) await manager.refresh(checkout, names);
  else await nodeRuntime.install(checkout);
}

/**
 * npm links an SDK, so it uses what is compiled in the SDK's own folder. It can skip only all install scripts together,
 * so the project must have no others.
 */
async function canReuse(checkout: Checkout): Promise<boolean> {
  const sdks = join(checkout.project.folder, "sdks");
  const hasOnlySdks = checkout.localPackages.every((folder) => isWithin(sdks, folder));
  if (!hasOnlySdks || (await hasInstallScripts(checkout))) return false;
  return (await managerOf(checkout)) === npm && (await lockfileOf(checkout)) !== undefined;
}

/** If the new SDK brings other packages with it, those need their scripts after all. */
async function refreshWithoutCompiling(checkout: Checkout): Promise<void> {
  const summary = parseJson(await npmInstall(checkout, "--ignore-scripts", "--json"));
  if (dig(summary, "added") === 0 && dig(summary, "changed") === 0) return;
  await runManager(checkout, { file: "npm", args: ["rebuild"], cwd: checkout.workspaceRoot });
}

export const nodeSdks: SdkLanguage = {
  language: "nodejs",
  descriptorFile: () => MANIFEST,
  builtFolders: () => [COMPILED_FOLDER, "node_modules"],
  refresh,
  compiled: { folder: COMPILED_FOLDER, canReuse, refresh: refreshWithoutCompiling },
};
