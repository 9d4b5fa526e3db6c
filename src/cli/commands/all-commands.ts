import type { CommandGroup, CommandOrGroup } from "../command.js";
import { completionCommand } from "./completion-command.js";
import { fleetApproveCommand } from "./fleet/fleet-approve-command.js";
import { fleetScheduleCommand } from "./fleet/fleet-schedule-command.js";
import { fleetStatusCommand } from "./fleet/fleet-status-command.js";
import { fleetUpgradeCommand } from "./fleet/fleet-upgrade-command.js";
import { fleetWorkerCommand } from "./fleet/fleet-worker-command.js";
import { historyCommand } from "./history-command.js";
import { patchCommand } from "./patch-command.js";
import { pathCommand } from "./path-command.js";
import { plansCommands } from "./plans-command.js";
import { rewriteCommand } from "./rewrite-command.js";
import { rollbackCommand } from "./rollback-command.js";
import { statusCommand } from "./status-command.js";
import { upgradeCommand } from "./upgrade-command.js";

const fleetCommands: CommandGroup = {
  usage: "fleet",
  summary: "Upgrade the stacks of many projects, in waves",
  commands: [fleetStatusCommand, fleetUpgradeCommand, fleetApproveCommand, fleetScheduleCommand, fleetWorkerCommand],
};

export const COMMANDS: readonly CommandOrGroup[] = [
  upgradeCommand,
  pathCommand,
  patchCommand,
  rewriteCommand,
  statusCommand,
  historyCommand,
  rollbackCommand,
  plansCommands,
  fleetCommands,
  completionCommand(() => COMMANDS),
];
