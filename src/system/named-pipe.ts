import { randomUUID } from "node:crypto";
import { closeSync, constants, openSync, write } from "node:fs";
import { rm } from "node:fs/promises";
import { Socket } from "node:net";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { Processes } from "./processes.js";

/**
 * Makes `path` a named pipe while `work` runs, so that what a child writes there never reaches the disk. `onLine` has
 * been given every line by the time that this settles.
 */
export async function throughPipe<T>(
  processes: Processes,
  path: string,
  onLine: (line: string) => void,
  work: () => Promise<T>,
): Promise<T> {
  await processes.run({ file: "mkfifo", args: ["-m", "600", path], cwd: dirname(path) });
  const input = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  // macOS never reports the end of a named pipe (nodejs/node#45210), so this process writes a line to mark the end.
  const writer = openSync(path, constants.O_WRONLY);
  const endMark = randomUUID();

  let failure: unknown;
  const readLines = async (): Promise<void> => {
    for await (const line of createInterface({ input })) {
      if (line === endMark) return;
      try {
        if (line) onLine(line);
      } catch (error) {
        // The remaining lines must still be read, or the child would block for ever on a full pipe.
        failure ??= error;
      }
    }
  };
  const reading = readLines().catch((error) => {
    failure ??= error;
  });
  const drainAndClose = async (): Promise<void> => {
    try {
      await promisify(write)(writer, `\n${endMark}\n`);
      await reading;
    } finally {
      input.destroy();
      closeSync(writer);
      await rm(path, { force: true });
    }
  };
  const result = await work().finally(drainAndClose);
  if (failure) throw failure;
  return result;
}
