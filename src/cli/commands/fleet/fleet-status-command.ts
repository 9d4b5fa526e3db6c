import { command } from "../../command.js";
import { EXIT } from "../../exit-codes.js";
import { fleetFlags, fleetOptions } from "./fleet-flags.js";

export const fleetStatusCommand = command({
  usage: "status",
  summary: "Show each stack's provider versions, how far behind they are, and known faults",
  flags: fleetFlags,
  async run(flags, terminal) {
    const progress = await terminal.startProgress();
    const { fleetStatus } = await import("../../../fleet/fleet-status.js");
    const { renderFleetStatus } = await import("../../../report/fleet/status-listing.js");
    const status = await fleetStatus({ ...fleetOptions(flags), ...progress });
    terminal.result(status, (colors) => renderFleetStatus(status, colors));
    return status.stacks.some(({ error }) => error) ? EXIT.failed : EXIT.ok;
  },
});
