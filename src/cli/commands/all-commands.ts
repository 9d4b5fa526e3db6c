import type { Command, CommandGroup } from "../command.js";
import { completionCommand } from "./completion-command.js";
import { fleetCommands } from "./fleet/index.js";
import { historyCommand } from "./history-command.js";
import { patchCommand } from "./patch-command.js";
import { pathCommand } from "./path-command.js";
import { plansCommands } from "./plans-command.js";
import { rollbackCommand } from "./rollback-command.js";
import { statusCommand } from "./status-command.js";
import { upgradeCommand } from "./upgrade-command.js";

export const COMMANDS: readonly (Command | CommandGroup)[] = [
  upgradeCommand,
  pathCommand,
  patchCommand,
  statusCommand,
  historyCommand,
  rollbackCommand,
  plansCommands,
  fleetCommands,
  completionCommand(() => COMMANDS),
];
