import { usageError } from "../../../core/errors.js";
import { command } from "../../command.js";
import { EXIT } from "../../exit-codes.js";
import { stringFlag, wholeNumber } from "../../flags.js";
import { fleetFlags, fleetOptions, temporalFlags } from "./fleet-flags.js";

export const fleetWorkerCommand = command({
  usage: "worker",
  summary: "Run the fleet's upgrades for a Temporal server, until stopped",
  flags: {
    ...temporalFlags,
    concurrency: { ...stringFlag, describe: "How many runs this worker takes at once (default 1)" },
    ...fleetFlags,
  },
  async run(flags, terminal) {
    const { temporal: address, namespace } = flags;
    if (!address) throw usageError("A worker needs a server.", "Name one with --temporal HOST:PORT.");
    const slots = wholeNumber("concurrency", flags.concurrency, 1) ?? 1;
    const { signal, onEvent } = await terminal.startProgress();
    const { loadWorker } = await import("../../../fleet/temporal/load.js");
    const { runWorker } = await loadWorker();
    const { announce } = await import("./fleet-output.js");
    // The live display on a terminal can follow only one run at a time. Logs and plain lines can take several.
    const canShowEvents = slots === 1 || flags["log-level"] !== undefined || !process.stderr.isTTY;
    await runWorker(
      { address, namespace },
      {
        ...fleetOptions(flags),
        slots,
        signal,
        onEvent: canShowEvents ? onEvent : undefined,
        onReady: (queue) => terminal.warn([`Waiting for work on the task queue ${queue}.`]),
        announce: (webhook, report) => announce(webhook, report, terminal),
      },
    );
    return EXIT.ok;
  },
});
