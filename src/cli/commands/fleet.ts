import type { CommandGroup } from "../command.js";
import { fleetApprove } from "./fleet-approve.js";
import { fleetSchedule } from "./fleet-schedule.js";
import { fleetStatus } from "./fleet-status.js";
import { fleetUpgrade } from "./fleet-upgrade.js";
import { fleetWorker } from "./fleet-worker.js";

export const fleetCommands: CommandGroup = {
  usage: "fleet",
  summary: "Upgrade the stacks of many projects, in waves",
  commands: [fleetStatus, fleetUpgrade, fleetApprove, fleetSchedule, fleetWorker],
};
