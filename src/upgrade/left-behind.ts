import semver from "semver";
import type { Session } from "../actions/open-project.js";
import { isInterruption, messageOf } from "../core/errors.js";
import type { Notice, Target } from "../core/report.js";
import { useOf } from "../core/state/providers.js";
import { otherStacks } from "./prepare/select-stacks.js";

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
