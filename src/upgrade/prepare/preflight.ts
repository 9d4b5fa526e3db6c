import semver from "semver";
import type { Session } from "../../actions/open-project.js";
import { UpgradeError } from "../../core/errors.js";
import type { UpgradeOptions } from "../../core/options.js";
import type { ProviderPath } from "../../core/path/hops.js";
import { resolveRef } from "../../project/git.js";
import { localPlugin } from "../../project/project.js";
import { checkLearnFile } from "../rehearse/learn.js";

/** From this release on, a refresh that runs the program also takes its providers from it. */
const RUN_PROGRAM_CLI = "3.175.0";

/** Refuses options that cannot work here. */
export async function checkOptions(session: Session, { runProgram, baseline, learn }: UpgradeOptions): Promise<void> {
  if (session.program.inline && (runProgram || baseline)) {
    throw new UpgradeError("usage", "runProgram and baseline need a program in files, not an inline one.");
  }
  if (baseline !== undefined) await resolveRef(session.program.checkout, baseline);
  if (learn) await checkLearnFile(session.resolve(learn));
  const version = runProgram && (await session.pulumi.version());
  if (version && semver.lt(version, RUN_PROGRAM_CLI)) {
    throw new UpgradeError("usage", `--run-program needs Pulumi CLI ${RUN_PROGRAM_CLI} or later; this is ${version}.`);
  }
}

/** Makes sure that each hop will run the very release that it names. */
export async function checkPlugins(
  { project, plugins }: Session,
  stacks: readonly { paths: ProviderPath[] }[],
): Promise<void> {
  for (const { bump, hops } of stacks.flatMap(({ paths }) => paths)) {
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
    // The target first: it is the one most likely to be mistyped.
    for (const version of [bump.to, ...hops.map((hop) => hop.version)]) await plugins.ensure(plugin, version);
  }
}
