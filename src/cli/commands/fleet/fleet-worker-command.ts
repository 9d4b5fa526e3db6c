import { usageError } from "../../../core/errors.js";
import { command } from "../../command.js";
import { EXIT } from "../../exit-codes.js";
import { text, wholeNumber } from "../../flags.js";
import { fleetFlags, fleetOptions, temporalFlags } from "./fleet-flags.js";

export const fleetWorkerCommand = command({
  usage: "worker",
  summary: "Run the fleet's upgrades for a Temporal server, until stopped",
  flags: {
    ...temporalFlags,
    concurrency: { ...text, describe: "How many runs this worker takes at once (default 1)" },
    ...fleetFlags,
  },
  async run(flags, terminal) {
    const { temporal: address, namespace } = flags;
    if (!address) throw usageError("A worker needs a server.", "Name one with --temporal HOST:PORT.");
    const slots = wholeNumber("concurrency", flags.concurrency, 1) ?? 1;
    const { signal, onEvent } = await terminal.startProgress();
    const [{ runWorker }, { announce }] = await Promise.all([
      import("../../../fleet/temporal/load.js").then(({ loadWorker }) => loadWorker()),
      import("./fleet-output.js"),
    ]);
    await runWorker(
      { address, namespace },
      {
        ...fleetOptions(flags),
        slots,
        signal,
        // The live display is for one run at a time.
        onEvent: slots === 1 || flags["log-level"] || !process.stderr.isTTY ? onEvent : undefined,
        onReady: (queue) => terminal.warn([`Waiting for work on the task queue ${queue}.`]),
        announce: (webhook, report) => announce(webhook, report, terminal),
      },
    );
    return EXIT.ok;
  },
});
