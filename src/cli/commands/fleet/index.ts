import type { CommandGroup } from "../../command.js";
import { fleetApproveCommand } from "./fleet-approve-command.js";
import { fleetScheduleCommand } from "./fleet-schedule-command.js";
import { fleetStatusCommand } from "./fleet-status-command.js";
import { fleetUpgradeCommand } from "./fleet-upgrade-command.js";
import { fleetWorkerCommand } from "./fleet-worker-command.js";

export const fleetCommands: CommandGroup = {
  usage: "fleet",
  summary: "Upgrade the stacks of many projects, in waves",
  commands: [fleetStatusCommand, fleetUpgradeCommand, fleetApproveCommand, fleetScheduleCommand, fleetWorkerCommand],
};
