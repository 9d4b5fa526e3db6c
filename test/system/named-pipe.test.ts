import { closeSync, existsSync, openSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Redactor } from "../../src/core/state/redactor.js";
import { throughPipe } from "../../src/system/named-pipe.js";
import { Processes } from "../../src/system/processes.js";
import { folderWith } from "../support/program.js";

test("every line is read, though the pipe's end is never reported", async () => {
  const cwd = folderWith();
  const pipe = join(cwd, "pipe");
  const processes = new Processes({ env: {}, timeoutMs: 60_000, redactor: new Redactor(), emit: () => {} });
  const lines = [];
  let otherWriter;

  await throughPipe(
    processes,
    pipe,
    (line) => lines.push(line),
    () => {
      // While this is open, Linux reports no end either.
      otherWriter = openSync(pipe, "w");
      return processes.run({ file: "sh", args: ["-c", "(seq 100000; printf unfinished) > pipe"], cwd });
    },
  );

  closeSync(otherWriter);
  expect([lines.length, lines.at(-1), existsSync(pipe)]).toEqual([100_001, "unfinished", false]);
});
