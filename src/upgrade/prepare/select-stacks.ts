import { resolve } from "node:path";
import semver from "semver";
import { isInterruption, messageOf, UpgradeError, usageError } from "../../core/errors.js";
import type { ProjectOptions } from "../../core/options.js";
import { heldResources, setHeldAside } from "../../core/path/held.js";
import type { Notice, Target } from "../../core/report.js";
import { useOf } from "../../core/state/providers.js";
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
  const inFull = named.length > 1 ? await backend.fullNames(named) : [];
  const repeated = inFull.find((name, index) => inFull.indexOf(name) < index);
  if (repeated) throw usageError(`${repeated} is named twice.`, "Name each stack once.");
  const names = named.length > 0 ? named : await listed(backend, allStacks);
  if (configFile && names.length > 1) throw usageError("--config-file goes with one stack only.");
  return names;
}

async function listed(backend: Backend, all: boolean | undefined): Promise<string[]> {
  const fromEnvironment = backend.pulumi.env.PULUMI_STACK;
  if (fromEnvironment && !all) return [fromEnvironment];
  const stacks = await backend.list();
  const names = stacks.filter((stack) => all || stack.current).map((stack) => stack.name);
  if (names.length > 0) return names;
  if (stacks.length === 0)
    throw new UpgradeError("no-such-stack", `The project ${backend.project.name} has no stack on this backend.`);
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
  if (await exists(resolve(cwd, configFile))) return backend.export(name, resolve(cwd, configFile));
  throw new UpgradeError("bad-input", `${configFile}: no such file`);
}

/** The project's other stacks share its program, so their next `up` would make the direct jump. */
export async function leftBehind(
  backend: Backend,
  names: readonly string[],
  targets: readonly Target[],
  options: ProjectOptions,
): Promise<Notice[]> {
  // A config file belongs to one stack.
  const commands = new CommandLines({ ...options, configFile: undefined });
  const own = options.configFile ? ", with its own --config-file if it has one" : "";
  try {
    return (await backend.otherStacks(names)).flatMap(({ name, state }): Notice[] => {
      if (!state)
        return [
          { kind: "not-checked", message: `Not checked: whether ${name} is left behind, since it could not be read.` },
        ];
      return targets.flatMap(({ provider, to }) => {
        const holding = { plugin: { name: provider }, held: heldResources(state, provider, to) };
        const [from] = useOf(setHeldAside(state, holding), provider)?.versions ?? [];
        const message = `${name} stays on ${provider} ${from}, and its next \`up\` would jump straight to ${to}. Upgrade it first${own}: \`${commands.upgrade(
          [name],
          targets.filter((target) => useOf(state, target.provider)),
        )}\``;
        return from && semver.lt(from, to) ? [{ kind: "left-behind", stack: name, message }] : [];
      });
    });
  } catch (error) {
    if (isInterruption(error)) throw error;
    return [{ kind: "not-checked", message: `Not checked: whether other stacks are left behind. ${messageOf(error)}` }];
  }
}
