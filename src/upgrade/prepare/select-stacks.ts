import pLimit from "p-limit";
import semver from "semver";
import type { Session } from "../../actions/open-project.js";
import { isInterruption, messageOf, UpgradeError, unlessInterrupted } from "../../core/errors.js";
import type { Notice, Target } from "../../core/report.js";
import { useOf } from "../../core/state/providers.js";
import { isSameStack, meantBy } from "../../core/state/stack-references.js";
import type { State } from "../../core/state/state.js";

/** Each read is a CLI process that mostly computes. */
const STACKS_READ_AT_ONCE = 4;

export async function selectStacks(session: Session): Promise<string[]> {
  const { stacks = [], allStacks, configFile } = session.options;
  if (allStacks && stacks.length > 0) throw new UpgradeError("usage", "Give --stack or --all-stacks, not both.");
  if (stacks.some((name) => !name.trim())) throw new UpgradeError("usage", "A stack's name is empty.");
  const named = [...new Set(stacks)];
  const [twin] = named.filter((name) => named.some((other) => other !== name && isSameStack(name, other)));
  if (twin) throw new UpgradeError("usage", `${twin} may be named twice.`, "Name each stack once, or all in full.");
  const names = named.length > 0 ? named : await listed(session, allStacks);
  if (configFile && names.length > 1) throw new UpgradeError("usage", "--config-file goes with one stack only.");
  return names;
}

async function listed(session: Session, all: boolean | undefined): Promise<string[]> {
  const fromEnvironment = session.processes.env.PULUMI_STACK;
  if (fromEnvironment && !all) return [fromEnvironment];
  const stacks = await session.stacks();
  const names = stacks.filter((stack) => all || stack.current).map((stack) => stack.name);
  if (names.length > 0) return names;
  if (stacks.length === 0)
    throw new UpgradeError("no-such-stack", `The project ${session.project.name} has no stack on this backend.`);
  throw new UpgradeError(
    "no-such-stack",
    "No stack is selected.",
    `Name one with --stack: ${stacks.map(({ name }) => name).join(", ")}.`,
  );
}

export function forEachStack<T>(
  session: Session,
  names: readonly string[],
  read: (name: string) => Promise<T>,
): Promise<T[]> {
  const limit = pLimit(STACKS_READ_AT_ONCE);
  return session.all(names.map((name) => limit(read, name)));
}

/** The project's stacks apart from `names`. `state` is still encrypted, and absent if it could not be read. */
export async function otherStacks(
  session: Session,
  names: readonly string[],
): Promise<{ name: string; state?: State }[]> {
  const all = (await session.stacks()).map(({ name }) => name);
  const own = names.map((name) => meantBy(name, all));
  const others = all.filter((name) => !own.includes(name));
  return forEachStack(session, others, async (name) => {
    const state = await session
      .store(name)
      .exportEncrypted()
      .catch(unlessInterrupted(() => undefined));
    return { name, state };
  });
}

/** The project's other stacks share its program, so their next `up` would make the direct jump. */
export async function leftBehind(
  session: Session,
  names: readonly string[],
  targets: readonly Target[],
): Promise<Notice[]> {
  // A config file belongs to one stack.
  const commands = session.commands.with({ configFile: undefined });
  const own = session.options.configFile ? ", with its own --config-file if it has one" : "";
  try {
    return (await otherStacks(session, names)).flatMap(({ name, state }): Notice[] => {
      if (!state)
        return [
          { kind: "not-checked", message: `Not checked: whether ${name} is left behind, since it could not be read.` },
        ];
      return targets.flatMap(({ provider, to }) => {
        const [from] = useOf(state, provider)?.versions ?? [];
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
