import type { Command, CommandGroup } from "../command.js";
import { completionCommand } from "./completion.js";
import { fleetCommands } from "./fleet/index.js";
import { historyCommand } from "./history.js";
import { patchCommand } from "./patch.js";
import { pathCommand } from "./path.js";
import { plansCommands } from "./plans.js";
import { rollbackCommand } from "./rollback.js";
import { statusCommand } from "./status.js";
import { upgradeCommand } from "./upgrade.js";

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
