import { nameTargets } from "../../../core/report.js";
import { printable } from "../../../report/printable.js";
import { command } from "../../command.js";
import { EXIT } from "../../exit-codes.js";
import { fileFlags, fleetOptions, temporalFlags } from "./fleet-flags.js";

export const fleetApproveCommand = command({
  usage: "approve <wave>",
  summary: "Let a wave of the rollout under way go ahead",
  flags: {
    wave: { type: "string", describe: "The wave's name" },
    "dry-run": { type: "boolean", alias: "preview-only", describe: "Check the wave's name, and approve nothing" },
    ...fileFlags,
    ...temporalFlags,
  },
  async run(flags, terminal) {
    const { wave = "", temporal: address, namespace } = flags;
    const { openFleet } = await import("../../../fleet/config/open-fleet.js");
    const { approveWave, requireGatedWave } = await import("../../../fleet/agenda/rollout.js");
    const fleet = await openFleet(fleetOptions(flags));
    if (flags["dry-run"]) {
      requireGatedWave(fleet, wave);
      terminal.result({ formatVersion: 1, wave, dryRun: true }, () => [
        printable(`A dry run does not approve ${wave}.`),
      ]);
      return EXIT.ok;
    }
    if (address) {
      const { loadClient } = await import("../../../fleet/temporal/load.js");
      const { approveOnTemporal } = await loadClient();
      const workflow = await approveOnTemporal({ address, namespace }, fleet, wave);
      terminal.result({ formatVersion: 1, wave, workflow }, () => [`Approved ${wave} in the workflow ${workflow}.`]);
      return EXIT.ok;
    }
    const { id, targets } = await approveWave(fleet, wave);
    const versions = nameTargets(targets);
    terminal.result({ formatVersion: 1, wave, rollout: id, targets }, () => [
      printable(`Approved ${wave} for ${versions}. The next pass takes it up.`),
    ]);
    return EXIT.ok;
  },
});
