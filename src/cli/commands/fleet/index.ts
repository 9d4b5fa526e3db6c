import type { CommandGroup } from "../../command.js";
import { fleetApproveCommand } from "./approve.js";
import { fleetScheduleCommand } from "./schedule.js";
import { fleetStatusCommand } from "./status.js";
import { fleetUpgradeCommand } from "./upgrade.js";
import { fleetWorkerCommand } from "./worker.js";

export const fleetCommands: CommandGroup = {
  usage: "fleet",
  summary: "Upgrade the stacks of many projects, in waves",
  commands: [fleetStatusCommand, fleetUpgradeCommand, fleetApproveCommand, fleetScheduleCommand, fleetWorkerCommand],
};
