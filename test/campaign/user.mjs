// The user of a case, who knows nothing but what the tool prints.
import { commandsIn } from "../support/shims.mjs";

/** The commands that a report asks for, in its order. An offer to undo is no request, and restoring by hand is a last resort. */
export function commandsAskedFor(output) {
  const asking = output.replace(
    /Trying again: .*|To undo this, run `[^`]*`|To restore by hand.*(\n\s+(pulumi|cp|rm|upgrade-stack) .*)*/g,
    "",
  );
  const wanted = /^(upgrade-stack (rollback|status|--)|pulumi (cancel|stack import)|cp -- |rm -f -- )/;
  return [...new Set(commandsIn(asking, "").filter((line) => wanted.test(line)))];
}

/** A command that was killed has said nothing, so the user gives it again. */
export function nextCommands(line, { signal, output }, waiting, upgrade) {
  // Where the tool names the upgrade, it asks for the flags that the user gave before.
  const asked = commandsAskedFor(output).map((each) => (isUpgrade(each) ? upgrade : each));
  // An upgrade that has failed has ended as it began, so only some cases repeat it.
  const again = isRollback(line) && /run the command again/.test(output) ? [line] : [];
  return signal ? [line, ...waiting] : [...new Set([...asked, ...again, ...waiting])];
}

export const isTool = (line) => line.startsWith("upgrade-stack");
export const isUpgrade = (line) => line.startsWith("upgrade-stack --");
export const isRollback = (line) => line.startsWith("upgrade-stack rollback");
