// What component packages mean for a run's targets, by their metadata in the registry.
import { messageOf, unlessInterrupted } from "../../core/errors.js";
import {
  type ComponentRelease,
  heldByPackage,
  onePerProvider,
  type PinnedProvider,
  providersPinnedBy,
  resourcesMadeBy,
} from "../../core/path/component-packages.js";
import type { Notice, Target } from "../../core/report.js";
import type { State } from "../../core/state/state.js";
import { counted, firstLine } from "../../core/text.js";
import type { Program } from "../../project/program.js";
import type { CommandLines } from "../../system/command-lines.js";

export interface ComponentTargets {
  /** With the providers that the whole program has to move for. */
  targets: Target[];
  /** The providers that move only for the resources of those packages that are among the targets. */
  pinned: Target[];
  notices: Notice[];
}

/** Moving a component package moves the providers that it pins, unless the run moves the whole program on those anyway. */
export async function withPinnedProviders(
  program: Program,
  states: readonly State[],
  targets: readonly Target[],
): Promise<ComponentTargets> {
  const declared = await program.declaredVersions();
  const isNotCovered = ({ provider, isComponentsOnly }: PinnedProvider): boolean => {
    const target = targets.find((each) => each.provider === provider);
    return !target || (isComponentsOnly && target.to === declared.get(provider));
  };
  const found: PinnedProvider[] = [];
  const notices: Notice[] = [];
  for (const { provider: name, to } of targets.filter(({ provider }) => makesResources(states, provider))) {
    const [release] = await program.componentReleases(name, to).catch(noteFailure(name, notices));
    const pins = release ? providersPinnedBy(name, release, states, declared) : [];
    for (const pin of pins.filter(isNotCovered)) {
      found.push(pin);
      notices.push({ kind: "version", message: `${name} ${to} needs another ${pin.provider}, so that moves too.` });
    }
  }
  const pins = onePerProvider(found);
  const asTargets = (isComponentsOnly: boolean): Target[] =>
    pins.filter((pin) => pin.isComponentsOnly === isComponentsOnly).map(({ provider, to }) => ({ provider, to }));
  return { targets: [...targets, ...asTargets(false)], pinned: asTargets(true), notices };
}

/** Names each package that keeps resources on an earlier major than a target, and its release for that target. */
export async function heldBackNotices(
  { program, commands }: { program: Program; commands: CommandLines },
  stacks: readonly { name: string; state: State }[],
  targets: readonly Target[],
): Promise<Notice[]> {
  // Most runs in a pipeline move nothing, and need not ask the registry.
  if (targets.length === 0) return [];
  const states = stacks.map(({ state }) => state);
  const notices: Notice[] = [];
  for (const [name, current] of await program.declaredVersions()) {
    if (targets.some(({ provider }) => provider === name) || !makesResources(states, name)) continue;
    const releases = await program.componentReleases(name, `>=${current}`).catch(noteFailure(name, notices));
    for (const target of targets) {
      const held = states.flatMap((state) => heldByPackage(state, name, releases, target) ?? []);
      const [first] = held;
      if (!first) continue;
      const count = counted(
        held.reduce((sum, each) => sum + each.count, 0),
        "resource",
      );
      const wanted = `${target.provider} ${target.to}`;
      const stackNames = stacks.map((stack) => stack.name);
      const remedy = first.release
        ? `${name} ${first.release} goes with ${wanted}. To move both, run \`${commands.upgrade(stackNames, [...targets, { provider: name, to: first.release }])}\`.`
        : `No release of it goes with ${wanted} yet.`;
      notices.push({
        kind: "held-back",
        message: `${name} ${current} holds ${count} on ${target.provider} ${first.version}. ${remedy}`,
      });
    }
  }
  return notices;
}

function makesResources(states: readonly State[], name: string): boolean {
  return states.some((state) => resourcesMadeBy(state, name).length > 0);
}

/** The run can go on without the metadata, since the preview shows which version each resource ends on. */
function noteFailure(name: string, notices: Notice[]): (error: unknown) => ComponentRelease[] {
  return unlessInterrupted((error) => {
    const message = `Not checked: which providers ${name} pins, since the registry did not say. ${firstLine(messageOf(error))}`;
    notices.push({ kind: "not-checked", message });
    return [];
  });
}
