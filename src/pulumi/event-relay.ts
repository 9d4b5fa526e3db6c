import { appendFileSync, closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { isProviderLog } from "../core/gate/engine-errors.js";
import { isObject, parseJson } from "../core/json.js";
import type { Redactor } from "../core/state/redactor.js";
import type { Processes } from "../system/processes.js";

/**
 * Before 3.206 the Automation API reads the engine's events from a file, and a program's debug messages quote its
 * secrets in clear. So the engine is given a named pipe, and only what is safe goes on to the file.
 */
export async function relayingEvents<T>(
  processes: Processes,
  logFile: string,
  runEngine: (pipe: string) => Promise<T>,
): Promise<T> {
  const pipe = `${logFile}.pipe`;
  await processes.run({ file: "mkfifo", args: ["-m", "600", pipe], cwd: dirname(pipe) });
  const input = new Socket({ fd: openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  // Until this is closed the pipe has no end, whether or not the engine ever opens it.
  const writer = openSync(pipe, constants.O_WRONLY);

  let failure: unknown;
  const relay = async (): Promise<void> => {
    for await (const line of createInterface({ input })) {
      try {
        appendFileSync(logFile, scrubbed(line, processes.redactor));
      } catch (error) {
        // The rest must still be read, or the engine would wait for ever.
        failure ??= error;
      }
    }
  };
  const relayed = relay().catch((error) => {
    failure ??= error;
  });
  const result = await runEngine(pipe).finally(() => {
    closeSync(writer);
    return relayed;
  });
  if (failure) throw failure;
  return result;
}

/** A debug message is emptied, not dropped: a gap in the numbering would read as a lost event. */
function scrubbed(line: string, redactor: Redactor): string {
  const event = parseJson(line);
  if (!isObject(event)) return "";
  for (const said of [event.diagnosticEvent, event.stdoutEvent].filter(isObject)) {
    const message = String(said.message);
    said.message = said.severity === "debug" && !isProviderLog(message) ? "" : redactor.redact(message);
  }
  return `${JSON.stringify(event)}\n`;
}
