// Names the plugins that must outlast a run. Other downloads, such as a path's stops and a search's releases, do not.

import type { Report } from "../../core/report.js";
import { providerResources, providersIn, recordedVersion } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Plugins } from "../../pulumi/plugins.js";
import type { Prepared } from "./prepare.js";

/**
 * Keeps the releases that the stacks are on, which a rollback needs, and those that they move to. This comes before
 * any download, so that it also holds for a run that is killed.
 */
export async function keepEndsOfPaths(plugins: Plugins, { due }: Prepared): Promise<void> {
  for (const { stack, paths } of due) {
    await keepPluginsOf(plugins, stack.state);
    for (const { bump } of paths) {
      await plugins.keep(bump.plugin.name, bump.from);
      await plugins.keep(bump.plugin.name, bump.to);
    }
  }
}

/** Keeps the releases of the states that are to be written, and the clean ones that `--bisect` recommends. */
export async function keepResultOfRehearsal(
  plugins: Plugins,
  { stacks }: Report,
  stackChanges: readonly { state?: State }[] = [],
): Promise<void> {
  for (const { state } of stackChanges) {
    if (state) await keepPluginsOf(plugins, state);
  }
  for (const { bisection } of stacks) {
    if (bisection?.before) await plugins.keep(bisection.provider, bisection.before);
    if (bisection?.after) await plugins.keep(bisection.provider, bisection.after);
  }
}

async function keepPluginsOf(plugins: Plugins, state: State): Promise<void> {
  for (const provider of providersIn(state)) {
    const versions = providerResources(state, provider).flatMap((resource) => recordedVersion(resource) ?? []);
    for (const version of new Set(versions)) await plugins.keep(provider, version);
  }
}
