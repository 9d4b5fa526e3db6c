import type { CommandLines } from "../../system/command-lines.js";
import type { Hold } from "../agenda/agenda.js";

/** Why a wave cannot start yet. */
export function describeHold(hold: Hold, commands: CommandLines): string {
  if (hold.kind === "approval") return `The wave ${hold.wave} needs \`${commands.fleet("approve", hold.wave)}\`.`;
  return `The wave ${hold.wave} waits for a soak that ends at ${new Date(hold.until).toISOString()}.`;
}

/** Gives a held stack its reason. The dispatcher cannot, because the approve command needs the reader's own flags. */
export function withHoldDescribed<T extends { hold?: Hold; reason?: string }>(stack: T, commands: CommandLines): T {
  return stack.hold ? { ...stack, reason: describeHold(stack.hold, commands) } : stack;
}
