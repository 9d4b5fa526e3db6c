import { resolve } from "node:path";
import semver from "semver";
import { isInterruption, messageOf, UpgradeError, usageError } from "../../core/errors.js";
import type { ProjectOptions } from "../../core/options.js";
import { heldResources, setHeldAside } from "../../core/path/held.js";
import type { Notice, Target } from "../../core/report.js";
import { useOf } from "../../core/state/providers.js";
import type { State } from "../../core/state/state.js";
import type { Backend, ExportedStack } from "../../pulumi/backend.js";
import { CommandLines } from "../../system/command-lines.js";
import { exists } from "../../system/files.js";

export async function selectStacks(
  backend: Backend,
  { stacks = [], allStacks, configFile }: ProjectOptions,
): Promise<string[]> {
  if (allStacks && stacks.length > 0) throw usageError("Give --stack or --all-stacks, not both.");
  if (stacks.some((name) => !name.trim())) throw usageError("A stack's name is empty.");
  const named = [...new Set(stacks)];
  const fullNames = named.length > 1 ? await backend.fullNames(named) : [];
  const repeated = fullNames.find((name, index) => fullNames.indexOf(name) < index);
  if (repeated) throw usageError(`${repeated} is named twice.`, "Name each stack once.");
  const names = named.length > 0 ? named : await allOrSelected(backend, allStacks);
  if (configFile && names.length > 1) throw usageError("--config-file goes with one stack only.");
  return names;
}

async function allOrSelected(backend: Backend, all: boolean | undefined): Promise<string[]> {
  const fromEnvironment = backend.pulumi.env.PULUMI_STACK;
  if (fromEnvironment && !all) return [fromEnvironment];
  const stacks = await backend.list();
  const names = stacks.filter((stack) => all || stack.current).map((stack) => stack.name);
  if (names.length > 0) return names;
  if (stacks.length === 0) {
    throw new UpgradeError("no-such-stack", `The project ${backend.project.name} has no stack on this backend.`);
  }
  throw new UpgradeError(
    "no-such-stack",
    "No stack is selected.",
    `Name one with --stack: ${stacks.map(({ name }) => name).join(", ")}.`,
  );
}

export async function exportStack(
  backend: Backend,
  name: string,
  { cwd = ".", configFile }: ProjectOptions,
): Promise<ExportedStack> {
  if (!configFile) return backend.export(name);
  const path = resolve(cwd, configFile);
  if (await exists(path)) return backend.export(name, path);
  throw new UpgradeError("bad-input", `${configFile}: no such file`);
}

/** Warns of the project's other stacks. They share its program, so their next `up` would go to the target with no hops. */
export async function leftBehind(
  backend: Backend,
  names: readonly string[],
  targets: readonly Target[],
  options: ProjectOptions,
): Promise<Notice[]> {
  try {
    const otherStacks = await backend.otherStacks(names);
    return otherStacks.flatMap(({ name, state }) => noticesIfBehind(name, state, targets, options));
  } catch (error) {
    if (isInterruption(error)) throw error;
    return [{ kind: "not-checked", message: `Not checked: whether other stacks are left behind. ${messageOf(error)}` }];
  }
}

function noticesIfBehind(
  stack: string,
  state: State | undefined,
  targets: readonly Target[],
  options: ProjectOptions,
): Notice[] {
  if (!state) {
    const message = `Not checked: whether ${stack} is left behind, since it could not be read.`;
    return [{ kind: "not-checked", message }];
  }
  // This run's config file belongs to this run's stack, so the printed command leaves it out.
  const commands = new CommandLines({ ...options, configFile: undefined });
  const usedTargets = targets.filter(({ provider }) => useOf(state, provider));
  const configClause = options.configFile ? ", with its own --config-file if it has one" : "";
  const advice = `Upgrade it first${configClause}: \`${commands.upgrade([stack], usedTargets)}\``;

  const notices: Notice[] = [];
  for (const { provider, to } of targets) {
    const held = heldResources(state, provider, to);
    const moving = setHeldAside(state, { plugin: { name: provider }, held });
    const from = useOf(moving, provider)?.versions[0];
    if (!from || semver.gte(from, to)) continue;
    const message = `${stack} stays on ${provider} ${from}, and its next \`up\` would jump straight to ${to}. ${advice}`;
    notices.push({ kind: "left-behind", stack, message });
  }
  return notices;
}
