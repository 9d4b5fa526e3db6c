import { resolve } from "node:path";
import semver from "semver";
import { checkLearnFile } from "../../catalogue/learn.js";
import { UpgradeError, usageError } from "../../core/errors.js";
import type { ProjectOptions, UpgradeOptions } from "../../core/options.js";
import type { ProviderPath } from "../../core/path/hops.js";
import { counted } from "../../core/text.js";
import { resolveRef } from "../../project/git.js";
import type { Program } from "../../project/program.js";
import { localPlugin, type Project } from "../../project/project.js";
import type { ExportedStack } from "../../pulumi/backend.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { CommandLines } from "../../system/command-lines.js";
import { requireValidConcurrency } from "../../system/concurrently.js";

/** From this release on, a refresh that runs the program also takes its providers from it. */
const RUN_PROGRAM_CLI = "3.175.0";

/** Refuses options that cannot work with this program or this Pulumi CLI. */
export async function checkOptions(
  { inline, checkout }: Program,
  { runProgram, baseline, rewrite, learn, concurrency = 1, cwd = "." }: UpgradeOptions & ProjectOptions,
): Promise<void> {
  requireValidConcurrency(concurrency);
  if (inline && (runProgram || baseline || rewrite)) {
    throw usageError("runProgram, baseline and rewrite need a program in files, not an inline one.");
  }
  if (baseline !== undefined) await resolveRef(checkout, baseline);
  if (learn) await checkLearnFile(resolve(cwd, learn));
  const version = runProgram ? await checkout.pulumi.version() : undefined;
  if (version && semver.lt(version, RUN_PROGRAM_CLI)) {
    throw usageError(`--run-program needs Pulumi CLI ${RUN_PROGRAM_CLI} or later; this is ${version}.`);
  }
}

export function requireNoPendingOperations({ name, state }: ExportedStack, commands: CommandLines): void {
  const operations = state.deployment?.pending_operations ?? [];
  const [first] = operations;
  if (!first) return;
  throw new UpgradeError(
    "unsafe-start",
    `${name} has ${counted(operations.length, "pending operation")}, which an import would erase: ${first.type} ${first.resource.urn}.`,
    `If an update is running, wait for it. Otherwise settle them with \`${commands.pulumi(["refresh"], name)}\`.`,
  );
}

/** Makes sure that each hop will run the very release that it names. */
export async function checkPlugins(project: Project, plugins: Plugins, paths: readonly ProviderPath[]): Promise<void> {
  for (const { bump, hops } of paths) {
    const { plugin } = bump;
    const local = localPlugin(project, plugin.name);
    if (local) {
      throw new UpgradeError(
        "unsafe-start",
        `The project runs ${plugin.name} from ${local}, whatever version a hop asks for.`,
        "Take that entry out of Pulumi.yaml for the upgrade.",
      );
    }
    const ambient = await plugins.ambientCopy(plugin);
    if (ambient) {
      throw new UpgradeError(
        "unsafe-start",
        `${ambient} is on PATH, and would run whatever version a hop asks for.`,
        "Remove it, or set PULUMI_IGNORE_AMBIENT_PLUGINS=true.",
      );
    }
    // The target is installed first, because its version is the likeliest to be mistyped.
    for (const { version } of hops.toReversed()) await plugins.ensure(plugin, version);
  }
}
