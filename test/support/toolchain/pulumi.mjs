// Each function returns the folder that holds a `pulumi` binary.
import { join } from "node:path";
import semver from "semver";
import { cached, folderOnPath } from "./cache.mjs";
import { condaPackage, goProgram } from "./sources.mjs";

export const OLDEST_CLI = "3.125.0";
export const NEWEST_CLI = "3.277.0";

/** The quick tier prefers the oldest supported CLI, and settles for the machine's own. */
export async function quickCli() {
  if (folderOnPath("micromamba")) return join(await condaPackage("pulumi-core", OLDEST_CLI, "bin"), "bin");
  return folderOnPath("pulumi") ?? (await installedBySdk());
}

/** The demo prefers the CLI that the user already has. */
export async function demoCli() {
  return folderOnPath("pulumi") ?? (await quickCli());
}

export async function newestCli() {
  const entry = await goProgram({
    binary: "pulumi",
    version: NEWEST_CLI,
    path: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
    versionSymbol: "github.com/pulumi/pulumi/sdk/v3/go/common/version.Version",
  });
  return join(entry, "bin");
}

export function cliOfVersion(version) {
  if (version === OLDEST_CLI) return quickCli();
  if (version === NEWEST_CLI) return newestCli();
  throw new Error(`The toolchain has Pulumi ${OLDEST_CLI} and ${NEWEST_CLI}, not ${version}.`);
}

async function installedBySdk() {
  const entry = await cached(`pulumi-release-${OLDEST_CLI}`, async (root) => {
    const { PulumiCommand } = await import("@pulumi/pulumi/automation/index.js");
    await PulumiCommand.install({ root, version: semver.parse(OLDEST_CLI) }).catch((cause) => {
      throw new Error("Pulumi's installer failed. Put `pulumi` or `micromamba` on PATH.", { cause });
    });
  });
  return join(entry, "bin");
}
